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

#' The standard errors of an estimate's parameters, infinite if it has none
#' @param estimate An estimate.
#' @noRd
parameter_errors <- function(estimate) {
  if (length(estimate$covariance) == 0) {
    return(rep(Inf, estimate$model$size))
  }
  sqrt(pmax(diag(estimate$covariance), 0))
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

#' Whether the search ended on a proper maximum, and not on a ridge
#' @param estimate An estimate with a covariance.
#' @noRd
is_identified <- function(estimate) {
  at <- estimate$model$at
  of_order_one <- c(at$rate, at$factor, at$noise, at$loading)
  errors <- parameter_errors(estimate)
  # A logistic curve's far end drifts when no score comes near it.
  scales <- if (estimate$model$curve == "logistic") at$shape[1, ]
  estimate$confirmed &&
    all(errors[of_order_one] < 10, errors[scales] < abs(estimate$parameters[scales]))
}

#' How the search failed, if it did, and what to try
#' @param estimate The result of `search_progression()`.
#' @noRd
progression_problems <- function(estimate) {
  model <- estimate$model
  advice <- if (!estimate$curved) {
    "The likelihood has no clear peak without curvature."
  } else if (model$curve == "logistic" && anyNA(model$asymptotes)) {
    "If scores do not reach a plateau, fix it with `asymptotes` or use the exponential curve."
  } else if (!estimate$converged) {
    "Try fewer covariates, or a larger `control$max_iterations`."
  } else {
    paste(
      "Try fewer covariates, a simpler curve, or `brownian = FALSE`.",
      "A group whose scores have not begun to change cannot be given a stage."
    )
  }
  c(
    if (!estimate$converged) {
      paste("The search stopped before the likelihood did.", advice)
    } else if (!is_identified(estimate)) {
      paste("The data do not determine every parameter, so there are no standard errors.", advice)
    },
    if (!estimate$resolved) {
      "Some people's likelihoods could not be integrated accurately. Look for extreme scores."
    }
  )
}

#' For each parameter, its nearest boundary, or `NA` if it has none
#' @param estimate An estimate.
#' @noRd
nearest_boundaries <- function(estimate) {
  model <- estimate$model
  at <- model$at
  nearest <- rep(NA_real_, model$size)
  nearest[c(
    at$shift, at$factor[cumsum(seq_along(model$outcomes))], if (model$brownian) at$brownian,
    at$noise, if (model$curve == "spline") at$shape
  )] <- 0
  if (model$curve == "logistic") {
    nearest[at$shape[2, ]] <- round(estimate$parameters[at$shape[2, ]] / (pi / 2)) * pi / 2
  }
  nearest
}

#' For each parameter, the boundary that it is on, or `NA`
#' @param estimate An estimate with a covariance.
#' @noRd
progression_boundaries <- function(estimate) {
  nearest <- nearest_boundaries(estimate)
  # Moving a fiftieth of a standard error costs 0.0002 in log-likelihood.
  reach <- if (is_identified(estimate)) parameter_errors(estimate) / 50 else 1e-4
  boundaries <- ifelse(abs(estimate$parameters - nearest) < reach, nearest, NA_real_)
  straight <- estimate$model$at$rate[1, is_straight(estimate)]
  replace(boundaries, straight, estimate$parameters[straight])
}

#' A factor of the parameters' covariance, or `NULL` if they have none that can be trusted
#' @param estimate An estimate with a covariance.
#' @param edges The positions of the parameters that are on their boundary.
#' @noRd
progression_errors <- function(estimate, edges) {
  if (!is_identified(estimate)) {
    return(NULL)
  }
  spectrum <- eigen(estimate$covariance, symmetric = TRUE)
  kept <- seq_len(ncol(progression_freedom(estimate$model)))
  errors <- t(t(spectrum$vectors[, kept]) * sqrt(pmax(spectrum$values[kept], 0)))
  errors[c(edges, which(diag(estimate$covariance) == 0)), ] <- 0
  errors
}

#' A sentence on each kind of boundary that the fit is on
#' @param model A model.
#' @param edges The positions of the parameters that are on their boundary.
#' @param report The result of `progression_report()`.
#' @noRd
boundary_notes <- function(model, edges, report) {
  values <- report$coefficients
  correlation <- report$links == "atanh"
  is_scale <- report$links == "log" & endsWith(names(values), "scale")
  extreme <- !is.finite(values) | (is_scale & abs(log10(abs(values))) > 140)
  on_edge <- !extreme & (
    (report$links == "log" & values == 0) | (correlation & abs(values) > 1 - 1e-12) |
      (endsWith(names(values), "asymmetry") & values == most_asymmetry)
  )
  c(
    sprintf(
      "%s is too extreme to report, because zero is far from the data. Centre time and covariates.",
      names(values)[extreme]
    ),
    sprintf(
      "%s is on its boundary of %g, and has no standard error.",
      names(values)[on_edge], round(values[on_edge])
    ),
    sprintf(
      "The curve of %s is a straight line, so its scale, rate and level mean nothing separately.",
      model$outcomes[model$at$rate[1, ] %in% edges]
    ),
    if (any(edges %in% model$at$factor) && !any(on_edge & correlation)) {
      paste(
        "The correlations of the shift and levels are on their boundary:",
        "one of these effects is an exact combination of the others."
      )
    }
  )
}
