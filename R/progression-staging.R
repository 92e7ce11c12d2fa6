#' Place people on the disease timeline
#'
#' Gives each person's disease time at time zero, which is their baseline when time counts from it.
#' That is their stage effect plus their shift, given their scores. Add a visit's time to get its
#' disease time, or see [augment()][augment.disease_progression], which does. A stage covariate that
#' changes between visits is taken from the person's first row.
#'
#' New people can be staged from their stage covariates alone, from one score, or from a history.
#' The interval holds quantiles of the exact posterior, which is skewed for people on the flat part
#' of the curve. It includes the uncertainty of the parameters.
#'
#' A fit with `survival` also uses a scored person's events. If `newdata` lacks those, they count as
#' having had none by their last score.
#'
#' @param fit A fit from [disease_progression()].
#' @param newdata New people's visits, or `NULL` for the people in the fit. Without scores it needs
#'   only the stage covariates.
#' @param level The interval's coverage.
#' @param threads The number of threads.
#' @return A data frame with a row per person: `id`, `estimate` (the posterior mean), `sd`, `lower`,
#'   `upper`, and `scores`, the number of scores used. If the fit found no curvature, the estimates
#'   are `NA`, with a warning. If it has no standard errors, the intervals are.
#' @examples
#' fit <- disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status)
#' head(disease_time(fit))
#'
#' disease_time(fit, data.frame(status = "LMCI"))
#' disease_time(fit, data.frame(id = "new", status = "LMCI", month = c(0, 12), adas = c(19, 24)))
#'
#' # Reported age at onset against age at disease time zero
#' lm(onset_age ~ I(age - .disease_time / 12), augment(fit), subset = month == 0)
#' @family progression
#' @concept progression
#' @export
disease_time <- function(fit, newdata = NULL, level = 0.95,
                         threads = getOption("cogtraj.threads", 2)) {
  fit <- check_fit(fit, "disease_progression")
  check_level(level)
  cohort <- staging_rows(fit, newdata, resolve_threads(threads))
  columns <- forecast_stages(fit, cohort, level, threads)
  person_table(cohort, c(columns, list(scores = count_scores(cohort))), id = "id")
}

#' The cohort to stage
#' @inheritParams disease_time
#' @noRd
staging_rows <- function(fit, newdata, threads) {
  blueprint <- fit$cohort$blueprint
  if (is.null(newdata)) {
    return(check_people(fit)$cohort)
  }
  scores <- intersect(blueprint$parts$outcome$columns, names(check_data(newdata)))
  if (!all(vapply(scores, function(name) all(is.na(newdata[[name]])), logical(1)))) {
    further <- list(needed = "hazard", optional = fate_parts)
    cohort <- progression_rows(fit, newdata, with_scores = TRUE, threads, further)
    return(if (has_events(fit)) known_follow_up(fit, cohort) else cohort)
  }
  # Time still decides which of a person's rows is the first.
  timed <- all(blueprint$parts$time$columns %in% names(newdata))
  needed <- c(if (timed) "time", "stage")
  cohort <- read_newdata(blueprint, newdata, needed, need_id = FALSE, threads = threads)
  complete_cohort(fit$model, cohort)
}

#' People's stages as a list of vectors, with `NA` and a warning for those who cannot be staged
#' @param fit A fit.
#' @param cohort A cohort.
#' @param ... Passed to `forecast_cohort()`.
#' @noRd
forecast_stages <- function(fit, cohort, ...) {
  if (!fit$curved) warn_no_curvature()
  staged <- can_be_staged(fit, cohort)
  if (fit$curved && !all(staged)) {
    warn_cogtraj(
      "{sum(!staged)} {?person gets/people get} no disease time. {fit$problems[1]}",
      "cogtraj_warning_curvature"
    )
  }
  lapply(forecast_cohort(fit, cohort, "stage", ...), function(x) replace(x[, 1], !staged, NA))
}

#' The stage covariates' effect at each visit, in units of time
#' @param fit A fit.
#' @param cohort A cohort.
#' @noRd
stage_effects <- function(fit, cohort) {
  as.vector(cohort$values$stage %*% fit$estimates[fit$model$at$stage])
}

#' The posterior mean of each person's shift
#' @inheritParams stage_effects
#' @noRd
person_shifts <- function(fit, cohort) {
  stages <- forecast_stages(fit, cohort)$estimate
  stages - stage_effects(fit, cohort)[first_visits(cohort)]
}

#' Each visit's disease time
#' @inheritParams stage_effects
#' @noRd
visit_disease_times <- function(fit, cohort) {
  shifts <- person_shifts(fit, cohort)[cohort$person]
  as.vector(cohort$values$time) + stage_effects(fit, cohort) + shifts
}
