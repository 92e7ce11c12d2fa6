no_curvature_text <- paste(
  "The data show no clear curvature, so a later stage cannot be told from a different level.",
  "Stage effects and shifts are not interpretable, and no disease times are given.",
  "A linear mixed model suits these data; longer follow-up may show a curve."
)

#' Warn that people cannot be staged
#' @noRd
warn_no_curvature <- function() {
  warn_cogtraj("{no_curvature_text}", "cogtraj_warning_curvature")
}

#' Whether any outcome's exponential curve is distinct from a straight line
#'
#' The curvature is exp(-g), so it lies 1 / SE(g) standard errors from zero. That is too generous
#' near a straight line, so between three and ten of them the likelihood ratio must agree. The ratio
#' gets a further degree of freedom for the shift, which a straight line leaves undetermined.
#'
#' @param estimate An estimate with a covariance.
#' @inheritParams search_progression
#' @noRd
has_curvature <- function(estimate, visits, running) {
  rates <- estimate$model$at$rate[1, ]
  error <- min(parameter_errors(estimate)[rates[!is_straight(estimate)]], Inf)
  if (error > 1 / 3 || (error < 1 / 10 && estimate$confirmed)) {
    return(error <= 1 / 3)
  }
  start <- c(estimate[c("model", "parameters")], list(held = rates, straighten = TRUE))
  straight <- climb_progression(visits, list(start), running)[[1]]
  ratio <- 2 * (estimate$log_likelihood - straight$log_likelihood)
  isTRUE(ratio > stats::qchisq(0.99, length(rates) + 1))
}

#' For each outcome, whether its exponential curve is as straight as the search allows
#' @param estimate An estimate.
#' @noRd
is_straight <- function(estimate) {
  rates <- estimate$parameters[estimate$model$at$rate[1, ]]
  estimate$model$curve == "exponential" & exp(-rates) < 2 * least_curvature
}

#' Whether a logistic or spline curve bends: the exponential does, or else fits far worse
#' @param estimate,exponential Estimates under that curve and under the exponential one.
#' @noRd
outbends <- function(estimate, exponential) {
  gain <- 2 * (estimate$log_likelihood - exponential$log_likelihood)
  exponential$curved || gain > stats::qchisq(0.999, length(estimate$model$at$shape))
}
