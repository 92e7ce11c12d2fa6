#' The cohort to predict for
#' @param fit A fit.
#' @param newdata A data frame, or `NULL` for the fit's own visits.
#' @param with_scores Whether to use the scores.
#' @param threads A thread count.
#' @noRd
progression_rows <- function(fit, newdata, with_scores, threads = resolve_threads()) {
  cohort <- fit$cohort
  if (is.null(newdata)) {
    check_people(fit)
  } else {
    cohort <- read_newdata(
      cohort$blueprint, newdata, c("time", progression_designs),
      optional = if (with_scores) "outcome", need_id = with_scores && NROW(newdata) > 1,
      threads = resolve_threads(threads)
    )
  }
  if (!with_scores) cohort$values$outcome <- NULL
  complete_cohort(fit$model, cohort)
}

#' A cohort with stand-ins for the parts that it lacks: no scores, and average values for the rest
#' @param model A model.
#' @param cohort A cohort, of which only `visits` and `values` are used.
#' @noRd
complete_cohort <- function(model, cohort) {
  for (name in setdiff(names(model$scaling), names(cohort$values))) {
    usual <- model$scaling[[name]]$centre
    if (name == "outcome") usual[] <- NA
    if (name %in% c("rate", "level")) usual[1] <- 1
    if (name == "outcome") names(usual) <- model$outcomes
    cohort$values[[name]] <- outer(rep(1, sum(cohort$visits)), usual)
  }
  cohort
}

#' The number of scores that each person has
#' @param cohort A cohort.
#' @noRd
count_scores <- function(cohort) {
  scored <- !is.na(cohort$values$outcome)
  tabulate(rep.int(cohort$person, ncol(scored))[scored], length(cohort$visits))
}

#' Posterior summaries on the scaled data
#' @param estimate An estimate, or the result of `working_parameters()`.
#' @param visits Visits.
#' @param target What to summarise, as Target in C++ describes.
#' @param running The result of `execution()`.
#' @param z The normal quantile of the intervals, or zero for none.
#' @noRd
forecast_scaled <- function(estimate, visits, target, running, z = 0) {
  code <- match(target, c("stage", "level", "curve", "path", "score")) - 1L
  root <- if (z > 0) estimate$root else numeric(estimate$model$size)
  progression_forecast(visits, estimate$model, estimate$parameters, root, code, z, running)
}

#' Posterior summaries in the user's units
#' @param fit A fit.
#' @param cohort A cohort with all of the model's parts.
#' @param target As for `forecast_scaled()`.
#' @param level The coverage of the intervals, or `NULL` for none.
#' @param threads A thread count.
#' @return A list of matrices: `estimate` and, with a level, `sd`, `lower` and `upper`.
#' @noRd
forecast_cohort <- function(fit, cohort, target, level = NULL, threads = resolve_threads()) {
  model <- fit$model
  z <- if (is.null(level) || is.null(fit$root)) 0 else interval_reach(fit, level, target == "curve")
  running <- execution(resolve_threads(threads))
  estimate <- working_parameters(fit, z > 0)
  found <- forecast_scaled(estimate, progression_visits(model, cohort), target, running, z)
  if (z == 0) found[-1] <- list(found$estimate * NA)
  if (is.null(level)) found <- found["estimate"]

  scaling <- model$scaling[[if (target == "stage") "time" else "outcome"]]
  origins <- scaling$centre * !target %in% c("stage", "level")
  rows <- nrow(found$estimate)
  Map(function(values, name) {
    if (target != "stage") colnames(values) <- model$outcomes
    values * rep(scaling$sd, each = rows) + rep(origins * (name != "sd"), each = rows)
  }, found, names(found))
}
