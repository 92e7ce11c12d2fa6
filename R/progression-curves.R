# Each guess_*() fits one outcome's curve to scaled scores at known disease times. It returns the
# curve's `direction`, its `location`, `shape`, `rate` and `level` parameters, and the `residuals`.

#' Starting values for one curve
#' @param time,score Vectors by scored visit.
#' @param model A model.
#' @param k The outcome's position.
#' @noRd
guess_exponential <- function(time, score, model, k) {
  closest_curve(lapply(time_spread(time) * c(0.5, 1, 2, 4), function(span) {
    fit <- least_squares(cbind(rep(1, length(time)), exp(pmin(time / span, 30))), score)
    scale <- fit$coefficients[2]
    list(
      direction = if (scale < 0) -1 else 1, location = log(abs(scale) + 1e-6), rate = log(span),
      level = fit$coefficients[1], residuals = fit$residuals
    )
  }))
}

#' @describeIn guess_exponential A symmetric logistic curve, with any fixed asymptotes.
#' @noRd
guess_logistic <- function(time, score, model, k) {
  scaling <- model$scaling$outcome
  ends <- (model$asymptotes[, k] - scaling$centre[k]) / scaling$spread[k]
  free <- is.na(ends)
  spread <- time_spread(time)
  closest_curve(Map(function(span, middle) {
    share <- stats::plogis((time - middle) / span)
    basis <- cbind(1 - share, share)
    rest <- as.vector(score - basis[, !free, drop = FALSE] %*% ends[!free])
    fit <- least_squares(basis[, free, drop = FALSE], rest)
    ends[free] <- fit$coefficients
    list(
      direction = 1, location = -middle / span, rate = log(span), level = ends[1],
      shape = c(ends[2] - ends[1], asin(sqrt(1 / most_asymmetry))), residuals = fit$residuals
    )
  }, spread * rep(c(0.25, 0.5, 1), each = 5), spread * rep(-1:3, 3)))
}

#' @describeIn guess_exponential A spline on the model's knots, with no slope near zero.
#' @noRd
guess_spline <- function(time, score, model, k) {
  range <- model$knot_ranges[, k]
  # The last slope belongs halfway between the last two knots, which is put at the end of the range.
  spacing <- diff(range) / (model$slopes + 0.5)
  location <- -range[1] / spacing - 1
  # Corners are left sharp, which is near enough for a start.
  past <- pmax(outer(time / spacing + location, seq_len(model$slopes) - 1, "-"), 0)
  basis <- past - cbind(past[, -1, drop = FALSE], numeric(length(time)))
  ones <- rep(1, length(time))
  overall <- least_squares(cbind(ones, past[, 1]), score)$coefficients[2]
  direction <- if (overall < 0) -1 else 1
  slopes <- direction * least_squares(cbind(ones, basis), score)$coefficients[-1]
  slopes <- pmin(pmax(slopes, 0.1 * abs(overall)), 10 * abs(overall)) + 1e-4
  rest <- score - direction * as.vector(basis %*% slopes)
  level <- sum(rest) / max(length(rest), 1)
  list(
    direction = direction, location = location, shape = sqrt(slopes), rate = log(spacing),
    level = level, residuals = rest - level
  )
}

#' The guess with the smallest residuals
#' @param curves A list of guesses.
#' @noRd
closest_curve <- function(curves) {
  curves[[which.min(vapply(curves, function(curve) sum(curve$residuals^2), numeric(1)))]]
}

#' The spread of disease times, kept above zero
#' @param time Scaled disease times.
#' @noRd
time_spread <- function(time) {
  max(stats::sd(time), 0.1, na.rm = TRUE)
}
