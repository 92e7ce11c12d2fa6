#' @export
draw_scores.disease_progression <- function(fit, cohort, nsim, seed) { # nolint: object_name_linter.
  unused <- is.na(cohort$values$outcome)
  cohort <- complete_cohort(fit$model, cohort)
  with_fixed_seed(seed, lapply(seq_len(nsim), function(i) {
    structure(replace(draw_progression_scores(fit, cohort), unused, NA), disease_time = NULL)
  }))
}

#' One draw of the scores, with a row per visit and a column per outcome
#' @param fit A fit.
#' @param cohort The cohort to draw for. Its values may have each visit's `speed`, which multiplies
#'   the pace.
#' @param shifts `NULL`, or each person's shift in units of its standard deviation.
#' @return The matrix, with each visit's `disease_time` as an attribute.
#' @noRd
draw_progression_scores <- function(fit, cohort, shifts = NULL) {
  model <- fit$model
  person <- cohort$person
  effects <- random_effects(fit)
  factor <- effects$sds * t(chol(effects$correlation + diag(1e-10, length(effects$sds))))
  normals <- matrix(stats::rnorm(length(cohort$ids) * ncol(factor)), ncol = ncol(factor))
  if (!is.null(shifts)) normals[, 1] <- shifts
  effects <- tcrossprod(normals, factor)[person, , drop = FALSE]
  first <- match(person, person)
  time <- as.vector(cohort$values$time)
  elapsed <- pmax(c(0, diff(time)), 0)

  if (has_pace(model) || !is.null(cohort$values$speed)) {
    covariates <- t(t(cohort$values$pace) - model$scaling$pace$centre)
    logs <- covariates %*% fit$estimates[model$at$pace] +
      model$random_pace * effects[, ncol(effects)]
    run <- cumsum(elapsed * c(0, utils::head(exp(logs) * cohort$values$speed %||% 1, -1)))
    time <- time[first] + run - run[first]
    # The curve is then read at these times as they stand.
    cohort$values$pace <- cohort$values$pace - covariates
  }
  cohort$values$time <- time + effects[, 1]
  scores <- draw_curves(fit, cohort) + effects[, 1 + seq_along(model$outcomes)]
  sds <- lapply(model$at[c("brownian", "noise")], function(rows) fit$estimates[rows])
  for (k in seq_len(ncol(scores))) {
    walk <- cumsum(stats::rnorm(length(person), sd = sds$brownian[k] * sqrt(elapsed)))
    noise <- stats::rnorm(length(person), sd = sds$noise[k])
    scores[, k] <- scores[, k] + walk - walk[first] + noise
  }
  structure(scores, disease_time = cohort$values$time + stage_effects(fit, cohort))
}

#' @describeIn draw_progression_scores The curves of subtypes that are drawn for each person.
#' @noRd
draw_curves <- function(fit, cohort) {
  curves <- function(k) forecast_latent(as_subtype(fit, k), cohort, "curve")$estimate
  found <- curves(1)
  if (fit$model$subtypes == 1) {
    return(found)
  }
  subtype <- sample.int(fit$model$subtypes, length(cohort$ids), TRUE, subtype_shares(fit))
  for (k in 2:fit$model$subtypes) {
    rows <- subtype[cohort$person] == k
    found[rows, ] <- curves(k)[rows, ]
  }
  found
}
