#' For each parameter, its nearest boundary, or `NA` if it has none
#' @param estimate An estimate.
#' @noRd
nearest_boundaries <- function(estimate) {
  model <- estimate$model
  at <- model$at
  nearest <- rep(NA_real_, model$size)
  nearest[c(at$shift, at$factor, if (model$brownian) at$brownian, at$noise, at$pace_sd)] <- 0
  if (model$curve == "change_point") {
    long <- exp(estimate$parameters[at$rate[1, ]]) > model$least_width + width_range / 2
    nearest[at$rate[1, ]] <- log(model$least_width + width_range * long)
  }
  nearest[at$shape] <- ask_curve(model, "boundaries", shape_parameters(estimate), NA)
  replace(nearest, !is.na(model$table$fixed), NA)
}

#' @describeIn nearest_boundaries Its parameters, just inside any boundary that they are on. One
#'   that stayed there would have no gradient, and could not leave if a larger model called for it.
#' @noRd
leave_boundaries <- function(estimate) {
  boundaries <- nearest_boundaries(estimate)
  boundaries[estimate$model$table$block == "hazard_weight"] <- 0
  near <- which(abs(estimate$parameters - boundaries) < 0.02)
  upper <- estimate$model$table$block == "rate" & exp(boundaries) > width_range
  replace(estimate$parameters, near, boundaries[near] + ifelse(upper[near], -0.02, 0.02))
}

#' @describeIn nearest_boundaries Its curves' shape parameters, with a column per outcome.
#' @noRd
shape_parameters <- function(estimate) {
  array(estimate$parameters[estimate$model$at$shape], dim(estimate$model$at$shape))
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
#' @param values The reported values of all its table's rows.
#' @noRd
boundary_notes <- function(model, edges, values) {
  table <- model$table
  names(values) <- table$name
  free <- table$reported & is.na(table$fixed)
  correlation <- table$link == "atanh"
  extreme <- free & (!is.finite(values) | (table$label == "scale" & abs(log10(abs(values))) > 140))
  on_edge <- free & !extreme &
    ((table$link == "log" & values == 0) | abs(values) > table$upper * (1 - 1e-12))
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
      curve_names(model)[model$at$rate[1, ] %in% edges & model$curve == "exponential"]
    ),
    sprintf(
      "The bend of %s is as sharp or as long as it may be, so its rate has no standard error.",
      curve_names(model)[model$at$rate[1, ] %in% edges & model$curve == "change_point"]
    ),
    if (any(edges %in% c(model$at$factor, model$at$shift[model$random_pace])) &&
          !any(on_edge & correlation)) {
      paste(
        "The correlations of the random effects are on their boundary:",
        "one of these effects is an exact combination of the others."
      )
    }
  )
}
