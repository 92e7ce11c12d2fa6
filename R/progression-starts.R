# A start is made in two steps: guess everybody's disease time, which is a "timeline", and then fit
# each outcome's curve along it by least squares. All of it is on the scaled data.

#' Guesses at the timeline, from the outcomes that change most clearly
#'
#' Under an exponential curve, a person's mean score shows how far along they are once the level
#' before the disease is known. Each guess puts that level a different distance from the mean.
#'
#' @param visits The result of `pilot_visits()`.
#' @noRd
crude_timelines <- function(visits) {
  person <- visits$person
  trends <- lapply(seq_len(ncol(visits$scores)), function(k) {
    person_trend(visits$scores[, k], visits$time, person)
  })
  clarity <- vapply(trends, `[[`, numeric(1), "clarity")
  anchors <- trends[utils::head(order(-clarity), 3)]
  guess <- function(trend, gap, direction = trend$direction) {
    heights <- pmax(direction * trend$score + gap, 0.15 * gap)
    offsets <- gap / max(trend$speed, 0.02) * log(heights) - trend$time
    new_timeline(offsets[person] - mean(offsets[person]), visits, shrink = 0.8)
  }
  c(
    lapply(c(0.4, 1, 2.5), guess, trend = anchors[[1]]),
    lapply(anchors[-1], guess, gap = 1),
    if (max(clarity) < 5) lapply(c(0.4, 2.5), guess, trend = anchors[[1]], -anchors[[1]]$direction)
  )
}

#' Each person's mean score and time, and the common slope within people
#' @param score,time,person Vectors by visit. Scores may be missing.
#' @return Besides those, the slope's `clarity`, which is the size of its t statistic.
#' @noRd
person_trend <- function(score, time, person) {
  scored <- !is.na(score)
  score[!scored] <- 0
  sums <- rowsum(cbind(scored, score, time * scored), person, reorder = FALSE)
  means <- unname(sums[, 2:3, drop = FALSE] / pmax(sums[, 1], 1))
  change <- (score - means[person, 1])[scored]
  elapsed <- (time - means[person, 2])[scored]
  slope <- sum(change * elapsed) / (sum(elapsed^2) + 1e-12)
  list(
    score = means[, 1], time = means[, 2], speed = abs(slope), direction = if (slope < 0) -1 else 1,
    clarity = abs(slope) * sqrt(sum(elapsed^2) / (mean((change - slope * elapsed)^2) + 1e-12))
  )
}

#' A timeline, with its offsets split into stage effects and random shifts
#' @param offsets Each visit's disease time less its time, centred.
#' @param visits The result of `pilot_visits()`.
#' @param shrink The share of each shift to keep, since part of a crude one is really a level.
#' @noRd
new_timeline <- function(offsets, visits, shrink) {
  regression <- least_squares(cbind(1, visits$stage), offsets)
  stage <- regression$coefficients[-1]
  shifts <- shrink * regression$residuals
  list(
    stage = stage, shift = max(sqrt(mean(shifts^2)), 0.05),
    time = visits$time + as.vector(visits$stage %*% stage) + shifts
  )
}

#' @describeIn new_timeline One on which people keep their times, but may be so far apart.
#' @noRd
unshifted_timeline <- function(shift, visits) {
  list(stage = numeric(ncol(visits$stage)), shift = shift, time = visits$time)
}

#' The timeline of an estimate
#' @param estimate An estimate.
#' @param visits The result of `pilot_visits()`.
#' @param running The result of `execution()`.
#' @noRd
fitted_timeline <- function(estimate, visits, running) {
  stages <- forecast_scaled(estimate, as_gaussian(visits), "stage", running)$estimate[, 1]
  centre <- sum(estimate$model$mean_stage * estimate$parameters[estimate$model$at$stage])
  new_timeline(rep.int(stages - centre, visits$counts), visits, shrink = 1)
}

#' Least squares that gives a redundant column a coefficient of zero
#' @param x A matrix.
#' @param y A vector.
#' @noRd
least_squares <- function(x, y) {
  fit <- stats::.lm.fit(x, y)
  kept <- seq_len(fit$rank)
  list(
    coefficients = replace(numeric(ncol(x)), fit$pivot[kept], fit$coefficients[kept]),
    residuals = fit$residuals
  )
}

#' A start for the search
#' @param timeline A timeline.
#' @param model A model.
#' @param visits The visits of the timeline.
#' @return The `model`, with each curve's direction, and its `parameters`.
#' @noRd
start_on_timeline <- function(timeline, model, visits) {
  at <- model$at
  parameters <- numeric(model$size)
  parameters[c(at$stage, at$shift)] <- c(timeline$stage, timeline$shift)
  parameters[at$factor] <- 0.3
  parameters[at$link] <- unlist(lapply(model$families, function(family) family$link$start))
  person <- visits$person
  guess_curve <- progression_curves[[model$curve]]$guess
  for (k in seq_along(model$outcomes)) {
    rows <- which(!is.na(visits$scores[, k]))
    curve <- guess_curve(timeline$time[rows], visits$scores[rows, k], model, k)
    # A constraint on its scale or slopes says which way a curve goes.
    signs <- setdiff(sign(model$table$fixed[c(at$location[k], at$shape[, k])]), c(0, NA))
    model$direction[k] <- c(signs, curve$direction)[1]
    parameters[c(at$location[k], at$shape[, k], at$rate[1, k], at$level[1, k])] <-
      c(curve$location, curve$shape, curve$rate, curve$level)

    # Changes between visits are split evenly between the noise and the Brownian motion.
    within <- diff(person[rows]) == 0
    jump <- sqrt((sum(diff(curve$residuals)[within]^2) + 0.01) / (sum(within) + 1))
    interval <- (sum(diff(visits$time[rows])[within]) + 0.01) / (sum(within) + 1)
    parameters[at$noise[k]] <- 0.6 * jump
    parameters[at$brownian[k]] <- model$brownian * 0.5 * jump / sqrt(interval)
  }
  list(model = model, parameters = parameters)
}

#' Starts near a spline's maximum, with other patterns of slopes and other widths of the shift
#'
#' A spline has a maximum for each way to put plateaus in it, and a slope of zero cannot leave zero.
#'
#' @param maximum An estimate.
#' @noRd
vary_spline <- function(maximum) {
  model <- maximum$model
  at <- model$at
  usual <- colMeans(matrix(maximum$parameters[at$shape], model$slopes)^2)
  Map(function(turns, widening) {
    pattern <- exp(-cos(pi * turns * (seq_len(model$slopes) - 0.5) / model$slopes))
    parameters <- replace(maximum$parameters, at$shape, sqrt(outer(pattern, usual)))
    parameters[at$shift] <- widening * parameters[at$shift]
    parameters[at$factor] <- 0.3
    list(model = model, parameters = parameters)
  }, turns = c(1, 2, 2, 3), widening = c(0.6, 0.6, 1.6, 1.6))
}

#' Starts that are moved at random, in the same way for any seed
#'
#' The covariates' coefficients stay, so that their order and coding cannot matter.
#' @param starts A list of starts or estimates.
#' @param round A number that picks the moves.
#' @noRd
scatter_starts <- function(starts, round) {
  with_fixed_seed(round, lapply(starts, function(start) {
    model <- start$model
    at <- model$at
    parameters <- start$parameters
    noise <- function(positions, sd) stats::rnorm(length(positions), sd = sd)
    moved <- c(at$loading, if (model$table$reported[at$location[1]]) c(at$location, at$rate[1, ]))
    parameters[moved] <- parameters[moved] + noise(moved, 0.6)
    # A bend that is as sharp as can be could not widen.
    if (model$curve == "change_point") {
      parameters[at$rate[1, ]] <- pmax(parameters[at$rate[1, ]], log(1.2 * model$least_width))
    }
    # A standard deviation or a slope that is at zero could not leave it.
    lifted <- c(at$shift, at$factor, if (model$brownian) at$brownian)
    parameters[lifted] <- pmax(abs(parameters[lifted]), 0.2) * exp(noise(lifted, 0.5))
    shape <- shape_parameters(start)
    parameters[at$shape] <- ask_curve(model, "scatter", shape, shape)
    list(model = model, parameters = parameters)
  }))
}
