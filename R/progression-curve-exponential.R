# As kLeastCurvature in C++.
least_curvature <- 1e-3

#' Starting values for an exponential curve
#' @param time,score Vectors by scored visit.
#' @param model A model.
#' @param k The outcome's position.
#' @noRd
guess_exponential <- function(time, score, model, k) {
  closest_curve(lapply(time_sd(time) * c(0.5, 1, 2, 4), function(span) {
    fit <- least_squares(cbind(rep(1, length(time)), exp(pmin(time / span, 30))), score)
    scale <- fit$coefficients[2]
    list(
      direction = if (scale < 0) -1 else 1, location = log(abs(scale) + 1e-6), rate = log(span),
      level = fit$coefficients[1], residuals = fit$residuals
    )
  }))
}

# See progression-curves.R.
exponential_curve <- list(
  blocks = function(model, block) list(block("location", "scale", link = "log", lower = -Inf)),
  guess = guess_exponential
)
