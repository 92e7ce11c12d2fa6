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

#' The distinct summits that some starts lead to, found to within about 0.001
#' @inheritParams climb_progression
#' @noRd
climb_roughly <- function(starts, visits, running) {
  distinct_summits(climb_progression(visits, starts, running, rough = TRUE))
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

#' Climb the likelihood from each of several starts, on threads
#' @param visits Visits.
#' @param starts A list whose elements have a `model`, its `parameters` and, optionally, the
#'   positions of those to be `held`, and whether to `straighten` its curves.
#' @param running The result of `execution()`.
#' @param rough Whether to stop early.
#' @param with_covariance Whether to confirm the maximum and find the parameters' covariance.
#' @return For each start, the fields of Estimate in C++, and the `model`.
#' @noRd
climb_progression <- function(visits, starts, running, rough = FALSE, with_covariance = FALSE) {
  searches <- lapply(starts, function(start) {
    control <- start$model$control
    list(
      model = start$model, start = start$parameters,
      freedom = progression_freedom(start$model, start$held),
      max_iterations = if (rough) min(control$max_iterations, 60) else control$max_iterations,
      tolerance = if (rough) 1e-3 else control$tolerance, with_covariance = with_covariance,
      straighten = isTRUE(start$straighten)
    )
  })
  found <- progression_maximise(visits, searches, running)
  Map(function(estimate, start) c(estimate, list(model = start$model)), found, starts)
}

#' The estimates that are worth pursuing, best first and without repeats
#' @param estimates A list of estimates.
#' @noRd
distinct_summits <- function(estimates) {
  heights <- vapply(estimates, `[[`, numeric(1), "log_likelihood")
  ranked <- order(heights, decreasing = TRUE)[seq_len(sum(is.finite(heights)))]
  if (length(ranked) == 0) stop_no_likelihood()
  heights <- heights[ranked]
  estimates[ranked[c(TRUE, diff(heights) < -0.05) & heights > heights[1] - 10]]
}

#' Say that no start could be evaluated
#' @noRd
stop_no_likelihood <- function() {
  stop_fit(c(
    "The likelihood could not be computed for these data.",
    i = "Look for extreme scores or times, and for scores that are an exact function of time."
  ))
}

#' Some people's visits
#' @param visits Visits.
#' @param people Their positions, ascending.
#' @return Visits that also hold each row's `person`, and its scaled `time`, `scores` and `stage`.
#' @noRd
pilot_visits <- function(visits, people) {
  values <- lapply(visits$values, take_rows, rows_of_people(visits$counts, people))
  scaled <- function(name) {
    t((t(values[[name]]) - visits$scaling[[name]]$centre) / visits$scaling[[name]]$spread)
  }
  counts <- visits$counts[people]
  c(replace(visits, c("counts", "values"), list(counts, values)), list(
    person = rep.int(seq_along(counts), counts), time = as.vector(scaled("time")),
    scores = scaled("outcome"), stage = scaled("stage")
  ))
}
