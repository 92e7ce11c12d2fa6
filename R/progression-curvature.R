no_curvature_text <- paste(
  "This curve finds no clear curvature, so a later stage cannot be told from a different level.",
  "Stage effects and shifts are not interpretable, and no disease times are given."
)

#' Warn that people cannot be staged
#' @param advice Further plain sentences.
#' @noRd
warn_no_curvature <- function(advice = NULL) {
  warn_cogtraj("{paste(c(no_curvature_text, advice), collapse = ' ')}", "cogtraj_warning_curvature")
}

#' A sentence that advises another curve, if one does far better than an exponential that failed
#' @param estimate The result of `search_progression()`.
#' @inheritParams search_progression
#' @noRd
curve_advice <- function(estimate, visits, running) {
  # Stand-ins level off at a scale's ends whatever the latent curve does.
  advisable <- estimate$model$curve == "exponential" && is_plain_model(estimate$model) &&
    !has_latent_scale(estimate$model$families)
  if (!advisable || (estimate$curved && is_identified(estimate))) {
    return(NULL)
  }
  model <- with_curve(estimate$model, "logistic")
  pilot <- search_pilot(model, visits)
  starts <- c(list(estimate), lapply(crude_timelines(pilot)[1:3], start_on_timeline, model, pilot))
  found <- maximise_progression(pilot, starts, running, rough = TRUE)
  values <- vapply(found, `[[`, numeric(1), "log_likelihood")
  if (!isTRUE(2 * (max(values[-1]) - values[1]) > stats::qchisq(0.999, length(model$at$shape)))) {
    return(NULL)
  }
  succeeds <- function(curve) {
    other <- search_progression(with_curve(model, curve), pilot, running)
    all(other$curved, other$converged, other$accurate) && is_identified(other)
  }
  curve <- Find(succeeds, c("logistic", "spline"))
  sprintf("A curve that can level off fits these data far better: use `curve = \"%s\"`.", curve)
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
  # The curves are straightest where those coordinates are zero.
  start <- list(model = estimate$model, parameters = leave_boundaries(estimate), held = rates)
  straight <- maximise_progression(visits, list(start), running)[[1]]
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
bends_given_exponential <- function(estimate, exponential) {
  gain <- 2 * (estimate$log_likelihood - exponential$log_likelihood)
  exponential$curved || gain > stats::qchisq(0.999, length(estimate$model$at$shape))
}
