#' Find the maximum of a model with a random pace, from that of one without
#' @inheritParams search_progression
#' @noRd
search_with_pace <- function(model, visits, running) {
  steady <- search_progression(revise_model(model, random_pace = FALSE), visits, running)
  start <- start_with_pace(steady, model)
  pilot <- search_pilot(model, visits)
  found <- maximise_progression(pilot, list(start), running, rough = TRUE)[[1]]
  best <- conclude_extension(found, steady, visits, running)
  if (is_identified(best) && best$log_likelihood > steady$log_likelihood - 1e-3) {
    return(best)
  }
  # A pace can change the whole timeline, so the next starts are made afresh.
  plain <- lapply(crude_timelines(pilot)[1:3], start_on_timeline, steady$model, pilot)
  starts <- lapply(c(plain, list(steady)), function(x) start_with_pace(x, model, 0.2))
  other <-
    conclude_extension(maximise_roughly(starts, pilot, running)[[1]], steady, visits, running)
  if (other$log_likelihood > best$log_likelihood) other else best
}

#' @describeIn search_with_pace An `estimate` without a random pace, as a start with one of this
#'   `sd`.
#' @noRd
start_with_pace <- function(estimate, model, sd = 0.4) {
  start <- extend_start(replace(estimate, "parameters", list(leave_boundaries(estimate))), model)
  start$parameters[model$at$pace_sd] <- sd
  start
}

#' Go on from a `start` to the maximum of a model that extends a `simpler` estimate's
#' @inheritParams conclude_search
#' @noRd
conclude_extension <- function(start, simpler, visits, running) {
  # Stand-ins leave a link where it starts.
  start$parameters[start$model$at$link] <- simpler$parameters[simpler$model$at$link]
  if (!simpler$curved) {
    return(conclude_search(start, visits, running))
  }
  best <- confirm_start(start, visits, running)
  c(best, curved = !all(is_straight(best)))
}

#' A sentence, if a random pace would fit clearly better
#'
#' Both models get a few steps on a sample of people, so the gain is less than the whole.
#' @param fit A fit.
#' @noRd
pace_advice <- function(fit) {
  model <- fit$model
  if (!is_plain_model(model) || !fit$converged || is.null(fit$data) || is_survey(fit$arguments)) {
    return(NULL)
  }
  steady <- extend_start(working_parameters(fit), without_events(model))
  steady$model$control[c("max_iterations", "tolerance")] <- list(5L, 0.1)
  starts <- list(steady, start_with_pace(steady, revise_model(steady$model, random_pace = TRUE)))
  visits <- scores_alone(progression_visits(model, fit$cohort))
  quick <- model$curve == "exponential" && !has_latent_scale(model$families)
  wanted <- (if (quick) 1600 else 400) / length(model$outcomes) / mean(visits$counts)
  pilot <- sample_visits(visits, max(wanted, 24))
  found <- maximise_progression(pilot, starts, execution(resolve_threads()))
  if (isTRUE(found[[2]]$log_likelihood - found[[1]]$log_likelihood > 10)) {
    "People clearly differ in how fast they progress. Try `random_pace = TRUE`."
  }
}
