#' The rows of some draws that are the hazards' parameters
#' @param fit A mixed membership fit with events.
#' @param draws The result of `model_draws()`.
#' @noRd
hazard_draws <- function(fit, draws) {
  take_rows(draws, fit$model$table$block == "hazard")
}

# nolint start: object_name_linter, object_length_linter. Methods of generics in survival-*.R.

#' @export
read_risk_people.mixed_membership <- function(fit, newdata) {
  read_new_people(warn_if_modes_differ(fit), newdata, c("time", "membership", "hazard"))
}

#' @export
possibilities.mixed_membership <- function(fit, cohort, starts, uncertain) {
  draws <- model_draws(fit, if (uncertain) 1000 else 200)
  cohort$values[c("entry", fate_parts)] <- NULL
  data <- history_data(fit, cohort)
  weights <- weight_posterior(fit, data, seq_along(starts), draws, sample = FALSE)$expected
  list(parameters = hazard_draws(fit, draws), weights = weights)
}

#' @export
refit_cohort.mixed_membership <- function(fit, cohort) {
  arguments <- fit$arguments
  knots <- fit$model$events$basis$knots
  if (!is.null(knots)) arguments$hazard_knots <- knots + arguments$origin
  inputs <- membership_inputs(cohort, arguments, fit$model$persistent)
  run <- sample_membership(inputs, membership_settings(inputs, arguments), resolve_threads())
  warn_sentences(
    "A fold's fit did not converge.", sampling_problems(run), "cogtraj_warning_convergence"
  )
  replace(fit, c("draws", "model"), list(run$draws, inputs$model))
}

# nolint end
