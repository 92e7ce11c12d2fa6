#' Simulate scores from a progression model
#'
#' Draws new people, with new shifts, levels, Brownian paths and noise, at the fit's own visits and
#' covariates. Follow-up is not shortened for those who decline fast, as it is in most cohorts.
#'
#' @param object A fit from [disease_progression()].
#' @param nsim The number of cohorts.
#' @param seed A whole number, or `NULL` for one draw from R's generator.
#' @param ... Not used.
#' @return A data frame with the rows of the fit's data and a column per cohort: `sim_1`, `sim_2`
#'   and so on. For several outcomes each column is a matrix. Scores that the fit did not use are
#'   `NA`.
#' @examples
#' fit <- disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status)
#' head(simulate(fit, nsim = 2, seed = 1))
#' @family progression
#' @concept progression
#' @importFrom stats simulate
#' @export
simulate.disease_progression <- function(object, nsim = 1, seed = NULL, ...) {
  check_dots(...)
  object <- check_people(check_fit(object))
  rows <- object$cohort$n_rows
  check_count(nsim)
  check_memory(as.double(nsim) * rows * length(object$model$outcomes), "The simulation")
  seed <- resolve_seed(seed)
  cohorts <- with_fixed_seed(seed, lapply(seq_len(nsim), function(i) {
    visit_results(object$cohort, draw_progression_scores(object))
  }))
  names(cohorts) <- paste0("sim_", seq_len(nsim))
  structure(cohorts, class = "data.frame", row.names = .set_row_names(rows), seed = seed)
}

#' One draw of the scores, with a row per used visit and a column per outcome
#' @param fit A fit.
#' @noRd
draw_progression_scores <- function(fit) {
  cohort <- fit$cohort
  person <- cohort$person
  factor <- random_effect_factor(fit$model, fit$parameters)
  normals <- matrix(stats::rnorm(length(cohort$ids) * ncol(factor)), ncol = ncol(factor))
  effects <- tcrossprod(normals, factor)[person, ]
  first <- match(person, person)
  elapsed <- pmax(c(0, diff(cohort$values$time)), 0)

  cohort$values$time <- cohort$values$time + effects[, 1]
  scores <- forecast_cohort(fit, cohort, "curve")$estimate + effects[, -1]
  sds <- deviation_sds(fit$model, fit$parameters)
  for (k in seq_len(ncol(scores))) {
    walk <- cumsum(stats::rnorm(length(person), sd = sds$brownian[k] * sqrt(elapsed)))
    noise <- stats::rnorm(length(person), sd = sds$noise[k])
    scores[, k] <- scores[, k] + walk - walk[first] + noise
  }
  replace(scores, is.na(cohort$values$outcome), NA)
}
