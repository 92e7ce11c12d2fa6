# A step along a root of the covariance, in standard errors, for the delta method.
delta_step <- 1e-4

#' Estimates, and a further column for a short step along each column of their root
#' @param object A list of `estimates`, their `root` and a `model` with its table.
#' @noRd
nearby_estimates <- function(object) {
  here <- object$estimates
  steps <- delta_step * cbind(0, object$root)
  moved <- here + steps
  # A baseline at covariates of zero can be so far from the data that only its log is linear.
  rows <- object$model$table$block %in% baseline_blocks & here > 0
  moved[rows, ] <- (here * exp(steps / here))[rows, ]
  moved
}

#' Probabilities and their intervals, by the delta method on the logit scale
#' @param values A row for each column of `nearby_estimates()`.
#' @param z The result of `interval_reach()`.
#' @noRd
probability_intervals <- function(values, z) {
  estimate <- values[1, ]
  reach <- z * delta_errors(values) / pmax(estimate * (1 - estimate), 1e-10)
  if (nrow(values) == 1) reach <- NA_real_
  logit <- stats::qlogis(estimate)
  cbind(estimate, lower = stats::plogis(logit - reach), upper = stats::plogis(logit + reach))
}

#' @describeIn probability_intervals The standard errors of any such `values`.
#' @noRd
delta_errors <- function(values) {
  sqrt(rowSums((t(values) - values[1, ])^2)) / delta_step
}
