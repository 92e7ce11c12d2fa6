#' Find the maximum of the likelihood from the data alone
#'
#' Several starts are run on a pilot sample of people, and the distinct maxima that they reach
#' are then run on everybody. Unless the result is plainly the only maximum, the search goes on
#' from points scattered around it, and from the best fit without the Brownian motion.
#'
#' @param model A model.
#' @param visits Its visits.
#' @param running The result of `execution()`.
#' @return An estimate, as from `maximise_progression()`, and whether the data are `curved`.
#' @noRd
search_progression <- function(model, visits, running) {
  if (!is.null(model$events)) {
    return(search_with_events(model, visits, running))
  }
  if (!is_plain_model(model)) {
    search <- if (model$subtypes > 1) search_subtypes else search_with_pace
    return(search(model, visits, running))
  }
  pilot <- search_pilot(model, visits)
  opening <- open_search(model, visits, pilot, running)
  best <- close_search(opening, model$brownian, visits, pilot, running)
  if (!may_lose_to_no_brownian(best)) {
    return(best)
  }
  if (model$curve != "spline") {
    opening <- open_search(replace(model, "brownian", FALSE), visits, pilot, running)
  }
  nested <- close_search(opening, FALSE, visits, pilot, running)
  if (nested$log_likelihood < best$log_likelihood + 1e-3) {
    return(best)
  }
  nested$model$brownian <- TRUE
  conclude_search(nested, visits, running)
}

#' @describeIn search_progression Whether a model has neither subtypes nor a random pace.
#' @noRd
is_plain_model <- function(model) {
  model$subtypes == 1 && !model$random_pace
}

#' @describeIn search_progression The pilot sample.
#' @noRd
search_pilot <- function(model, visits) {
  sample_visits(visits, 300 + 8 * model$size)
}

#' The first maxima of a search, on the pilot sample
#' @inheritParams search_progression
#' @param pilot The result of `pilot_visits()`.
#' @return A list: the `maxima`, the `timelines` that led to them and, for another curve, the
#'   estimate under the `exponential` one.
#' @noRd
open_search <- function(model, visits, pilot, running) {
  timelines <- crude_timelines(pilot)
  exponential <- NULL
  # Knots are laid with the Brownian motion, so that a spline without it is nested in one with it.
  if (model$curve == "spline") model$brownian <- TRUE
  if (model$curve == "change_point") {
    # With time counted to death or diagnosis, people are nearly in line already.
    timelines <- c(lapply(c(0.2, 0.6), unshifted_timeline, pilot), timelines[2])
  } else if (model$curve != "exponential") {
    exponential <- search_progression(with_curve(model, "exponential"), visits, running)
    timelines <- c(list(fitted_timeline(exponential, pilot, running)), timelines)
  }
  maxima <- if (model$curve == "spline") {
    spline_maxima(model, timelines, exponential, pilot, running)
  } else {
    maximise_roughly(lapply(timelines, start_on_timeline, model, pilot), pilot, running)
  }
  list(maxima = maxima, timelines = timelines, exponential = exponential)
}

#' The end of a search
#' @param opening The result of `open_search()`.
#' @param brownian Whether the model has the Brownian motion.
#' @inheritParams open_search
#' @noRd
close_search <- function(opening, brownian, visits, pilot, running) {
  maxima <- opening$maxima
  exponential <- opening$exponential
  if (maxima[[1]]$model$brownian && !brownian) {
    maxima <- maximise_roughly(list(without_brownian(maxima[[1]])), pilot, running)
    exponential <- NULL
  }
  conclude <- function(maxima) {
    if (length(maxima) > 1) {
      maxima <- distinct_maxima(maximise_progression(visits, maxima, running))
    }
    conclude_search(maxima[[1]], visits, running, exponential)
  }
  best <- if (all(length(maxima) == 1, maxima[[1]]$model$curve != "spline")) conclude(maxima)
  if (!is.null(best) && is_plain(best)) {
    return(best)
  }
  explored <- explore_maxima(maxima, opening$timelines, pilot, running)
  gained <- explored[[1]]$log_likelihood > maxima[[1]]$log_likelihood + 0.05
  if (any(is.null(best), gained, length(explored) > 1)) conclude(explored) else best
}

#' An estimate as a start for the same model without the Brownian motion
#' @param estimate An estimate.
#' @noRd
without_brownian <- function(estimate) {
  list(
    model = replace(estimate$model, "brownian", FALSE),
    parameters = replace(estimate$parameters, estimate$model$at$brownian, 0)
  )
}

#' Whether an estimate is a well-determined maximum, with its random effects on no boundary
#' @param estimate The result of `conclude_search()`.
#' @noRd
is_plain <- function(estimate) {
  at <- estimate$model$at
  estimate$curved && is_identified(estimate) &&
    all(is.na(progression_boundaries(estimate)[-c(at$shape, at$rate, at$brownian)])) &&
    !any(is_straight(estimate))
}

#' @describeIn is_plain Whether it has a Brownian motion that the data do not clearly need.
#' @noRd
may_lose_to_no_brownian <- function(estimate) {
  at <- estimate$model$at$brownian
  needed <- abs(estimate$parameters[at]) > 5 * parameter_errors(estimate)[at]
  held <- any(estimate$model$table$fixed[at] > 0, na.rm = TRUE)
  estimate$model$brownian && !held && !(is_plain(estimate) && any(needed))
}

#' Search from points scattered around the best maximum, for as long as that finds a higher one
#' @param maxima The result of `distinct_maxima()`.
#' @param timelines The guesses at the timeline.
#' @param pilot The result of `pilot_visits()`.
#' @inheritParams maximise_progression
#' @noRd
explore_maxima <- function(maxima, timelines, pilot, running) {
  for (round in 1:4) {
    best <- maxima[[1]]
    starts <- if (best$model$curve == "spline") vary_spline(best)
    fresh <- lapply(rep_len(timelines, 4 - length(starts)), start_on_timeline, best$model, pilot)
    starts <- c(starts, scatter_starts(c(fresh, rep(list(best), 4)), round))
    found <- maximise_progression(pilot, starts, running, rough = TRUE)
    maxima <- distinct_maxima(c(maxima, found))
    if (maxima[[1]]$log_likelihood < best$log_likelihood + 0.05) break
  }
  maxima
}

#' Go on to the maximum from a good start, and find its covariance and whether the data are curved
#' @inheritParams search_progression
#' @param start A start.
#' @param exponential The result of the search under the exponential curve, if there has been one.
#' @noRd
conclude_search <- function(start, visits, running, exponential = NULL) {
  best <- confirm_start(start, visits, running)
  if (best$model$curve == "exponential") {
    return(c(best, curved = has_curvature(best, visits, running)))
  }
  bends <- ask_curve(best$model, "bends", best)
  if (is.null(bends)) {
    plain <- revise_model(best$model, subtypes = 1L, random_pace = FALSE)
    exponential <-
      exponential %||% search_progression(with_curve(plain, "exponential"), visits, running)
    bends <- bends_given_exponential(best, exponential)
  }
  c(best, curved = bends)
}
