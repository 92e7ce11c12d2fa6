#' For each parameter, its nearest boundary, or `NA` if it has none
#' @param estimate An estimate.
#' @noRd
nearest_boundaries <- function(estimate) {
  model <- estimate$model
  at <- model$at
  nearest <- rep(NA_real_, model$size)
  nearest[c(
    at$shift, factor_diagonal(model), if (model$brownian) at$brownian,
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
      names(values)[on_edge], round(values[on_edge]) + 0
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
