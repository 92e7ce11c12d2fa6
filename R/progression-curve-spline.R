#' Starting values for a spline on the model's knots, with no slope near zero
#' @inheritParams guess_exponential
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

# See progression-curves.R. Its location and rate lay the knots, which stay where they start.
spline_curve <- list(
  blocks = function(model, block) {
    list(
      block("location", "first knot", reported = FALSE),
      block("shape", paste0("slope:", seq_len(model$slopes)), link = "log", lower = -Inf)
    )
  },
  guess = guess_spline,
  hides_rate = TRUE,
  equations = function(model) {
    hold_coordinates(model$size, c(model$at$location, model$at$rate[1, ]), NA)
  },
  boundaries = function(shape) 0 * shape,
  scatter = function(shape) {
    pmax(abs(shape), 0.3 * mean(abs(shape))) * exp(stats::rnorm(length(shape), sd = 0.5))
  }
)
