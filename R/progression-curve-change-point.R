# How far the half length of a bend may pass its least, in SDs of time. See change_point.h.
width_range <- 2

#' Starting values for a change point: the best of several places for a sharp one
#' @inheritParams guess_exponential
#' @noRd
guess_change_point <- function(time, score, model, k) {
  width <- min(2 * model$least_width, model$least_width + width_range / 2)
  closest_curve(lapply(stats::quantile(time, 2:9 / 10, names = FALSE), function(bend) {
    past <- (time - bend) / width
    fit <- least_squares(cbind(rep(1, length(time)), pmin(past, 0), pmax(past, 0)), score)
    list(
      direction = 1, location = -bend / width, rate = log(width), level = fit$coefficients[1],
      shape = fit$coefficients[-1], residuals = fit$residuals
    )
  }))
}

#' `TRUE` if any outcome's two slopes clearly differ, and otherwise `NULL`
#'
#' A long bend leaves its slopes uncertain however clear it is, so `NULL` calls for another test.
#' The bend was put where they differ most, so the usual two standard errors would be too few.
#' @param estimate An estimate with a covariance.
#' @noRd
has_change_point <- function(estimate) {
  if (length(estimate$covariance) == 0) {
    return(FALSE)
  }
  at <- estimate$model$at
  bends <- diff(shape_parameters(estimate))
  differ <- vapply(seq_along(bends), function(k) {
    rows <- c(at$shape[, k], at$rate[1, k])
    slopes <- c(-1, 1, -bends[k])
    bends[k]^2 > 16 * sum(slopes * estimate$covariance[rows, rows] %*% slopes)
  }, logical(1))
  if (any(differ)) TRUE
}

# See progression-curves.R. The rate is the log of the time that the bend takes on each side.
change_point_curve <- list(
  blocks = function(model, block) {
    list(
      block("location", "change_point", linear = FALSE),
      block("shape", c("slope:before", "slope:after"), linear = FALSE)
    )
  },
  guess = guess_change_point,
  bends = has_change_point
)
