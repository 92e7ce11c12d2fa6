#' Maximise the likelihood from each of several starts, on threads
#' @param visits Visits.
#' @param starts A list whose elements have a `model`, its `parameters` and, optionally, the
#'   positions of coordinates to be `held` at zero.
#' @param running The result of `execution()`.
#' @param rough Whether to stop early, and take the scores as Gaussian.
#' @param with_covariance Whether to confirm the maximum and find the parameters' covariance, in
#'   which a direction with no information gets a very large variance.
#' @return For each start, an estimate: the driver's fields (see src/likelihood/driver.h), with its
#'   `model`, `parameters` and `covariance`.
#' @noRd
maximise_progression <- function(visits, starts, running, rough = FALSE, with_covariance = FALSE) {
  starts <- lapply(starts, function(start) {
    constraints <- progression_constraints(start$model, start$held)
    list(model = start$model, parameters = start$parameters, constraints = constraints)
  })
  model <- starts[[1]]$model
  control <- model$control
  found <- progression_maximise(
    if (rough) as_gaussian(visits) else visits, starts, min(control$max_iterations, if (rough) 60),
    if (rough) 1e-3 else control$tolerance, with_covariance, wants_sandwich(model), running
  )
  Map(function(estimate, start) {
    variances <- 1 / pmax(abs(estimate$curvatures), least_information)
    covariance <- estimate$directions %*% (t(estimate$directions) * variances)
    c(estimate, list(model = start$model, parameters = estimate$point, covariance = covariance))
  }, found, starts)
}

#' The distinct maxima that some starts lead to, found to within about 0.001
#' @inheritParams maximise_progression
#' @noRd
maximise_roughly <- function(starts, visits, running) {
  distinct_maxima(maximise_progression(visits, starts, running, rough = TRUE))
}

#' The estimates that are worth pursuing, best first and without repeats
#' @param estimates A list of estimates.
#' @noRd
distinct_maxima <- function(estimates) {
  values <- vapply(estimates, `[[`, numeric(1), "log_likelihood")
  ranked <- order(values, decreasing = TRUE)[seq_len(sum(is.finite(values)))]
  if (length(ranked) == 0) stop_no_likelihood(estimates[[1]]$model)
  values <- values[ranked]
  estimates[ranked[c(TRUE, diff(values) < -0.05) & values > values[1] - 10]]
}

#' Say that no start could be evaluated
#' @param model A model.
#' @noRd
stop_no_likelihood <- function(model) {
  stop_fit(c(
    "The likelihood could not be computed for these data.",
    i = unmet_constraints(model),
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
    t((t(values[[name]]) - visits$scaling[[name]]$centre) / visits$scaling[[name]]$sd)
  }
  counts <- visits$counts[people]
  sample <- list(
    counts = counts, values = values, weights = visits$weights[people],
    person = rep.int(seq_along(counts), counts), time = as.vector(scaled("time")),
    scores = scaled("outcome"), stage = scaled("stage")
  )
  replace(visits, names(sample), sample)
}

#' @describeIn pilot_visits Those of an even sample of at `most` so many people.
#' @noRd
sample_visits <- function(visits, most) {
  pilot_visits(visits, thin_evenly(seq_along(visits$counts), most))
}

#' Whether a model's standard errors are the sandwich's
#'
#' Groups are compared on their pace. If people differ in it and the model says that they do not,
#' the information overstates the evidence.
#' @param model A model.
#' @noRd
wants_sandwich <- function(model) {
  model$robust || (length(model$at$pace) > 0 && overstates_any_pace(model))
}

#' @describeIn wants_sandwich Whether it leaves out people's own paces, and the user has not said
#'   that there are none.
#' @noRd
overstates_any_pace <- function(model) {
  !model$random_pace && (model$robust || isTRUE(model$free_errors))
}

#' The maximum that a good `start` leads to, with its covariance
#' @inheritParams conclude_search
#' @noRd
confirm_start <- function(start, visits, running) {
  best <- maximise_progression(visits, list(start), running, with_covariance = TRUE)[[1]]
  if (!is.finite(best$log_likelihood)) stop_no_likelihood(best$model)
  best
}
