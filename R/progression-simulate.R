#' Simulate scores from a progression model
#'
#' Draws new people, with new shifts, levels, Brownian paths and noise, at the visits and covariates of
#' the fit or of `newdata`. Follow-up is not shortened for those who decline fast, as it is in most
#' cohorts.
#'
#' @param object A fit from [disease_progression()].
#' @param nsim The number of cohorts.
#' @param seed A whole number, or `NULL` for one draw from R's generator.
#' @param newdata People's visits, with the id, time and covariates; or `NULL` for the fit's own.
#' @param ... Not used.
#' @return A data frame with the rows of the data and a column per cohort: `sim_1`, `sim_2` and so
#'   on. For several outcomes each column is a matrix. Without `newdata`, scores that the fit did not
#'   use are `NA`.
#' @examples
#' fit <- disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status)
#' head(simulate(fit, nsim = 2, seed = 1))
#' @family progression
#' @concept progression
#' @importFrom stats simulate
#' @export
simulate.disease_progression <- function(object, nsim = 1, seed = NULL, newdata = NULL, ...) {
  check_dots(...)
  object <- check_fit(object)
  cohort <- if (is.null(newdata)) {
    check_people(object)$cohort
  } else {
    rows <- read_newdata(object$cohort$blueprint, newdata, c("time", progression_designs))
    complete_cohort(object$model, rows)
  }
  unused <- is.null(newdata) & is.na(cohort$values$outcome)
  draw <- function(i) replace(draw_progression_scores(object, cohort), unused, NA)
  simulation_table(cohort, nsim, seed, function(nsim, seed) {
    with_fixed_seed(seed, lapply(seq_len(nsim), draw))
  })
}

#' One draw of the scores, with a row per visit and a column per outcome
#' @param fit A fit.
#' @param cohort The cohort to draw for.
#' @noRd
draw_progression_scores <- function(fit, cohort) {
  person <- cohort$person
  effects <- random_effects(fit)
  factor <- effects$sds * t(chol(effects$correlation + diag(1e-10, length(effects$sds))))
  normals <- matrix(stats::rnorm(length(cohort$ids) * ncol(factor)), ncol = ncol(factor))
  effects <- tcrossprod(normals, factor)[person, ]
  first <- match(person, person)
  elapsed <- pmax(c(0, diff(cohort$values$time)), 0)

  cohort$values$time <- cohort$values$time + effects[, 1]
  scores <- forecast_cohort(fit, cohort, "curve")$estimate + effects[, -1]
  sds <- lapply(fit$model$at[c("brownian", "noise")], function(rows) fit$estimates[rows])
  for (k in seq_len(ncol(scores))) {
    walk <- cumsum(stats::rnorm(length(person), sd = sds$brownian[k] * sqrt(elapsed)))
    noise <- stats::rnorm(length(person), sd = sds$noise[k])
    scores[, k] <- scores[, k] + walk - walk[first] + noise
  }
  scores
}
