# As kMost in src/progression/curves/logistic.h.
most_asymmetry <- 10

#' Starting values for a symmetric logistic curve, with any fixed asymptotes
#' @inheritParams guess_exponential
#' @noRd
guess_logistic <- function(time, score, model, k) {
  scaling <- model$scaling$outcome
  ends <- (model$asymptotes[, k] - scaling$centre[k]) / scaling$sd[k]
  free <- is.na(ends)
  sd <- time_sd(time)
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
  }, sd * rep(c(0.25, 0.5, 1), each = 5), sd * rep(-1:3, 3)))
}

#' The equations of the fixed asymptotes
#' @param model A model.
#' @noRd
asymptote_equations <- function(model) {
  scaling <- model$scaling
  # The level covariates are centred, so these are their values where the asymptotes hold.
  zeros <- -(scaling$level$centre / scaling$level$sd)[-1]
  start <- c(1, zeros * (model$control$asymptotes_at == "zero"))
  do.call(rbind, lapply(seq_along(model$at$location), function(k) {
    own <- model$table$outcome[model$at$location[k]]
    ends <- (model$asymptotes[, own] - scaling$outcome$centre[own]) / scaling$outcome$sd[own]
    equations <- cbind(matrix(0, 2, model$size), ends)
    equations[, model$at$level[, k]] <- rep(start, each = 2)
    equations[2, model$at$shape[1, k]] <- 1
    take_rows(equations, !is.na(ends))
  }))
}

# See progression-curves.R.
logistic_curve <- list(
  blocks = function(model, block) {
    list(
      block("shape", "scale", link = "log", lower = -Inf, linear = TRUE),
      block("location", "inflection", linear = FALSE),
      block("shape", "asymmetry", link = "log", upper = most_asymmetry)
    )
  },
  guess = guess_logistic,
  equations = asymptote_equations,
  boundaries = function(shape) rbind(NA, round(shape[2, ] / (pi / 2)) * pi / 2),
  scatter = function(shape) rbind(shape[1, ], stats::runif(ncol(shape), 0.05, 1.4))
)
