#' Find the maximum of the likelihood from the data alone
#'
#' Several starts are climbed on a pilot sample of people, and the distinct summits that they reach
#' are then climbed on everybody. Unless the result is plainly the only maximum, the search goes on
#' from points scattered around it, and from the best fit without the Brownian motion.
#'
#' @param model A model.
#' @param visits Its visits.
#' @param running The result of `execution()`.
#' @return An estimate, as from `climb_progression()`, and whether the data are `curved`.
#' @noRd
search_progression <- function(model, visits, running) {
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

#' @describeIn search_progression The pilot sample.
#' @noRd
search_pilot <- function(model, visits) {
  pilot_visits(visits, thin_evenly(seq_along(visits$counts), 300 + 8 * model$size))
}

#' The first summits of a search, on the pilot sample
#' @inheritParams search_progression
#' @param pilot The result of `pilot_visits()`.
#' @return A list: the `summits`, the `timelines` that led to them and, for another curve, the
#'   estimate under the `exponential` one.
#' @noRd
open_search <- function(model, visits, pilot, running) {
  timelines <- crude_timelines(pilot)
  exponential <- NULL
  # Knots are laid with the Brownian motion, so that a spline without it is nested in one with it.
  if (model$curve == "spline") model$brownian <- TRUE
  if (model$curve != "exponential") {
    exponential <- search_progression(with_curve(model, "exponential"), visits, running)
    timelines <- c(list(fitted_timeline(exponential, pilot, running)), timelines)
  }
  summits <- if (model$curve == "spline") {
    spline_summits(model, timelines, exponential, pilot, running)
  } else {
    climb_roughly(lapply(timelines, start_on_timeline, model, pilot), pilot, running)
  }
  list(summits = summits, timelines = timelines, exponential = exponential)
}

#' The end of a search
#' @param opening The result of `open_search()`.
#' @param brownian Whether the model has the Brownian motion.
#' @inheritParams open_search
#' @noRd
close_search <- function(opening, brownian, visits, pilot, running) {
  summits <- opening$summits
  exponential <- opening$exponential
  if (summits[[1]]$model$brownian && !brownian) {
    summits <- climb_roughly(list(without_brownian(summits[[1]])), pilot, running)
    exponential <- NULL
  }
  conclude <- function(summits) {
    if (length(summits) > 1) {
      summits <- distinct_summits(climb_progression(visits, summits, running))
    }
    conclude_search(summits[[1]], visits, running, exponential)
  }
  best <- if (all(length(summits) == 1, summits[[1]]$model$curve != "spline")) conclude(summits)
  if (!is.null(best) && is_plain(best)) {
    return(best)
  }
  explored <- explore_summits(summits, opening$timelines, pilot, running)
  gained <- explored[[1]]$log_likelihood > summits[[1]]$log_likelihood + 0.05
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
    all(is.na(progression_boundaries(estimate)[-c(at$shape, at$brownian)]))
}

#' @describeIn is_plain Whether it has a Brownian motion that the data do not clearly need.
#' @noRd
may_lose_to_no_brownian <- function(estimate) {
  at <- estimate$model$at$brownian
  needed <- abs(estimate$parameters[at]) > 5 * parameter_errors(estimate)[at]
  estimate$model$brownian && !(is_plain(estimate) && any(needed))
}

#' Climb from points scattered around the best summit, for as long as that finds a higher one
#' @param summits The result of `distinct_summits()`.
#' @param timelines The guesses at the timeline.
#' @param pilot The result of `pilot_visits()`.
#' @inheritParams climb_progression
#' @noRd
explore_summits <- function(summits, timelines, pilot, running) {
  for (round in 1:4) {
    best <- summits[[1]]
    starts <- if (best$model$curve == "spline") vary_spline(best)
    fresh <- lapply(rep_len(timelines, 4 - length(starts)), start_on_timeline, best$model, pilot)
    starts <- c(starts, scatter_starts(c(fresh, rep(list(best), 4)), round))
    found <- climb_progression(pilot, starts, running, rough = TRUE)
    summits <- distinct_summits(c(summits, found))
    if (summits[[1]]$log_likelihood < best$log_likelihood + 0.05) break
  }
  summits
}

#' Climb to the maximum from a good start, and find its covariance and whether the data are curved
#' @inheritParams search_progression
#' @param start A start.
#' @param exponential The result of the search under the exponential curve, if there has been one.
#' @noRd
conclude_search <- function(start, visits, running, exponential = NULL) {
  best <- climb_progression(visits, list(start), running, with_covariance = TRUE)[[1]]
  if (!is.finite(best$log_likelihood)) stop_no_likelihood()
  if (best$model$curve == "exponential") {
    return(c(best, curved = has_curvature(best, visits, running)))
  }
  exponential <- exponential %||%
    search_progression(with_curve(best$model, "exponential"), visits, running)
  c(best, curved = outbends(best, exponential))
}
