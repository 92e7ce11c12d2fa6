#' @export
draw_scores.disease_progression <- function(fit, cohort, nsim, seed) { # nolint: object_name_linter.
  unused <- is.na(cohort$values$outcome)
  cohort <- complete_cohort(fit$model, cohort)
  with_fixed_seed(seed, lapply(seq_len(nsim), function(i) {
    replace(draw_progression_scores(fit, cohort), unused, NA)
  }))
}

#' One draw of the scores, with a row per visit and a column per outcome
#' @param fit A fit.
#' @param cohort The cohort to draw for.
#' @param shifts `NULL`, or each person's shift in units of its standard deviation.
#' @noRd
draw_progression_scores <- function(fit, cohort, shifts = NULL) {
  person <- cohort$person
  effects <- random_effects(fit)
  factor <- effects$sds * t(chol(effects$correlation + diag(1e-10, length(effects$sds))))
  normals <- matrix(stats::rnorm(length(cohort$ids) * ncol(factor)), ncol = ncol(factor))
  if (!is.null(shifts)) normals[, 1] <- shifts
  effects <- tcrossprod(normals, factor)[person, , drop = FALSE]
  first <- match(person, person)
  elapsed <- pmax(c(0, diff(cohort$values$time)), 0)

  cohort$values$time <- cohort$values$time + effects[, 1]
  scores <- forecast_latent(fit, cohort, "curve")$estimate + effects[, -1]
  sds <- lapply(fit$model$at[c("brownian", "noise")], function(rows) fit$estimates[rows])
  for (k in seq_len(ncol(scores))) {
    walk <- cumsum(stats::rnorm(length(person), sd = sds$brownian[k] * sqrt(elapsed)))
    noise <- stats::rnorm(length(person), sd = sds$noise[k])
    scores[, k] <- scores[, k] + walk - walk[first] + noise
  }
  scores
}
