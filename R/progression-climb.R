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

#' The distinct summits that some starts lead to, found to within about 0.001
#' @inheritParams climb_progression
#' @noRd
climb_roughly <- function(starts, visits, running) {
  distinct_summits(climb_progression(visits, starts, running, rough = TRUE))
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
