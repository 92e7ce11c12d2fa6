# The number of nodes on which a person's lead is held, for their risks.
lead_nodes <- 65L

#' Find the maximum of a model with events, from that of its scores alone
#' @inheritParams search_progression
#' @return As from `search_progression()`, with the estimate `of_scores` alone.
#' @noRd
search_with_events <- function(model, visits, running) {
  of_scores <- search_progression(without_events(model), scores_alone(visits), running)
  model$direction <- of_scores$model$direction
  parameters <-
    c(of_scores$parameters, as.double(model$table$block == "hazard_weight")[model$at$hazards])
  # With no association the hazards are fitted quickly, and do not disturb the curves.
  held <- block_rows(model$table, "association")
  unlinked <-
    list(model = model, parameters = parameters, held = held[is.na(model$table$fixed[held])])
  unlinked <- maximise_progression(visits, list(unlinked), running, rough = TRUE)[[1]]
  start <- list(model = model, parameters = leave_boundaries(unlinked))
  start$parameters[model$at$link] <- parameters[model$at$link]
  conclude_with_events(start, visits, running, of_scores)
}

#' @describeIn search_with_events Go on from a good `start`. The scores alone say whether they bend.
#' @noRd
conclude_with_events <- function(start, visits, running, of_scores = NULL) {
  best <- confirm_start(start, visits, running)
  of_scores <- of_scores %||% conclude_search(
    list(model = without_events(best$model), parameters = best$parameters[-best$model$at$hazards]),
    scores_alone(visits), running
  )
  c(best, list(curved = of_scores$curved, of_scores = of_scores, runs = of_scores$runs))
}

#' @describeIn search_with_events The model of the scores alone.
#' @noRd
without_events <- function(model) {
  model$events <- NULL
  with_curve(model, model$curve)
}

#' @describeIn search_with_events The visits without their follow-up.
#' @noRd
scores_alone <- function(visits) {
  replace(visits, c("events", "follow_up"), list(NULL))
}

#' Forecasts for people who are known only to have had no event
#'
#' Each row that lies further ahead than a person's scores gets a copy of that person, who is free
#' of the event until then.
#' @inheritParams forecast_cohort
#' @param ... For `forecast_as_given()`.
#' @noRd
forecast_event_free <- function(fit, cohort, target, ...) {
  events <- fit$model$events
  count <- length(cohort$visits)
  cohort$values$hazard <- cohort$values$hazard %||% outer(rep(1, count), events$centre)
  if (!is_score_target(target)) {
    return(
      forecast_as_given(fit, censor_cohort(cohort, event_free_until(fit, cohort)), target, ...)
    )
  }
  until <- forecast_conditions(fit, cohort)
  copy <- cumsum(c(TRUE, diff(cohort$person) != 0 | diff(until) != 0))
  owner <- cohort$person[!duplicated(copy)]
  # A copy needs the person's scores, and the rows at which their pace changes.
  changes <- !duplicated(vctrs::vec_identify_runs(cbind(cohort$person, cohort$values$pace)))
  shared <- which(rowSums(!is.na(cohort$values$outcome)) > 0 | changes)
  counts <- tabulate(cohort$person[shared], count)
  further <- which(duplicated(owner))
  check_memory(30 * sum(counts[owner]) * ncol(cohort$values$outcome), "These forecasts")
  rows <- c(seq_along(copy), shared[rows_of_people(counts, owner[further])])
  copies <- c(copy, rep(further, counts[owner[further]]))
  sorted <- order(copies, rows)
  expanded <- subset_cohort(cohort, rows[sorted], tabulate(copies))
  found <- forecast_as_given(fit, censor_cohort(expanded, until[!duplicated(copy)]), target, ...)
  lapply(found, take_rows, order(sorted)[seq_along(copy)])
}

#' Draw the shifts of people who have had no event by some times, in standard deviations
#' @param fit A progression fit with events.
#' @param stages Each person's stage.
#' @param planned The result of `planned_follow_up()`.
#' @noRd
draw_entering_shifts <- function(fit, stages, planned) {
  shifts <- numeric(length(stages))
  waiting <- seq_along(stages)
  for (round in 1:5000) {
    shifts[waiting] <- stats::rnorm(length(waiting))
    leads <- stages[waiting] + fit$estimates[[fit$model$at$shift]] * shifts[waiting]
    times <- planned$entry[waiting] + fit$model$events$origin
    chances <- log_event_free(fit, times, take_rows(planned$covariates, waiting), leads)
    waiting <- waiting[-stats::rexp(length(waiting)) > chances]
    if (length(waiting) == 0) {
      return(shifts)
    }
  }
  stop_input("By this fit, next to nobody is still free of the event at {max(times)}.")
}

# nolint start: object_name_linter, object_length_linter. Methods of generics in survival-*.R.

#' @export
read_risk_people.disease_progression <- function(fit, newdata) {
  progression_rows(fit, newdata, with_scores = TRUE)
}

#' @export
possibilities.disease_progression <- function(fit, cohort, starts, uncertain) {
  model <- fit$model
  working <- working_parameters(fit, uncertain && !is.null(fit$root))
  points <- working$parameters + delta_step * cbind(numeric(model$size), working$root)
  visits <- progression_visits(model, censor_cohort(cohort, starts))
  found <- progression_leads(visits, model, points, lead_nodes, execution(resolve_threads()))
  list(
    parameters = hazard_parameters(model, progression_to_estimates(model, points)),
    weights = found$weights, leads = found$leads * model$scaling$time$sd
  )
}

#' @export
refit_cohort.disease_progression <- function(fit, cohort) {
  start <- working_parameters(fit)
  start$parameters <- leave_boundaries(start)
  visits <- progression_visits(fit$model, cohort)
  found <- maximise_progression(visits, list(start), execution(resolve_threads()))[[1]]
  if (!found$converged) {
    warn_cogtraj("A fold's fit did not converge.", "cogtraj_warning_convergence")
  }
  replace(fit, "estimates", list(progression_to_estimates(fit$model, found$parameters)))
}

#' @export
draw_with_events.disease_progression <- function(fit, cohort) {
  model <- fit$model
  references <- (model$mean_stage - model$hazard_stage) * model$scaling$stage$sd
  stages <- stage_effects(fit, cohort)[first_visits(cohort)] - sum(
    references * fit$estimates[model$at$stage]
  )
  shifts <- draw_entering_shifts(fit, stages, planned_follow_up(fit, cohort))
  fates <- draw_fates(fit, cohort, leads = stages + fit$estimates[[fit$model$at$shift]] * shifts)
  cohort$values[c("outcome", "exit")] <- NULL
  list(
    scores = draw_progression_scores(fit, complete_cohort(fit$model, cohort), shifts), fates = fates
  )
}

# nolint end
