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
  check_fit(fit, "disease_progression")
  check_level(level)
  cohort <- staging_rows(fit, newdata)
  found <- forecast_cohort(fit, cohort, "person", level, threads)
  columns <- lapply(found, function(values) unless_straight(fit, values[, 1]))
  if (!fit$curved) warn_no_curvature()
  person_table(cohort, c(columns, list(scores = count_scores(cohort))), id = "id")
}

#' The cohort to stage
#' @inheritParams disease_time
#' @noRd
staging_rows <- function(fit, newdata) {
  blueprint <- fit$cohort$blueprint
  if (is.null(newdata)) {
    return(fit$cohort)
  }
  scores <- intersect(blueprint$parts$outcome$columns, names(check_data(newdata)))
  if (!all(vapply(scores, function(name) all(is.na(newdata[[name]])), logical(1)))) {
    return(progression_rows(fit, newdata, with_scores = TRUE))
  }
  # Time still decides which of a person's rows is the first.
  timed <- all(blueprint$parts$time$columns %in% names(newdata))
  cohort <- read_newdata(blueprint, newdata, c(if (timed) "time", "stage"), need_id = FALSE)
  complete_cohort(fit$model, cohort)
}

#' Stages, or `NA` if the fit found no curvature
#' @param fit A fit.
#' @param stages Numbers.
#' @noRd
unless_straight <- function(fit, stages) {
  if (fit$curved) stages else stages * NA
}

#' The stage covariates' effect at each visit, in units of time
#' @param fit A fit.
#' @param cohort A cohort.
#' @noRd
stage_effects <- function(fit, cohort) {
  model <- fit$model
  per_unit <- fit$parameters[model$at$stage] / model$scaling$stage$spread
  as.vector(cohort$values$stage %*% per_unit) * model$scaling$time$spread
}

#' The posterior means of each person's shift, in the first column, and random levels
#' @inheritParams stage_effects
#' @noRd
person_effects <- function(fit, cohort) {
  effects <- forecast_cohort(fit, cohort, "person")$estimate
  first <- first_visits(cohort)
  effects[, 1] <- unless_straight(fit, effects[, 1] - stage_effects(fit, cohort)[first])
  effects
}

#' Each visit's disease time
#' @inheritParams stage_effects
#' @noRd
visit_disease_times <- function(fit, cohort) {
  if (!fit$curved) warn_no_curvature()
  shifts <- person_effects(fit, cohort)[cohort$person, 1]
  as.vector(cohort$values$time) + stage_effects(fit, cohort) + unname(shifts)
}
