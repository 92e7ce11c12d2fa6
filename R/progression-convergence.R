#' The standard errors of an estimate's parameters, infinite if it has none
#' @param estimate An estimate.
#' @noRd
parameter_errors <- function(estimate) {
  if (length(estimate$covariance) == 0) {
    return(rep(Inf, estimate$model$size))
  }
  sqrt(pmax(diag(estimate$covariance), 0))
}

#' Whether the search ended on a proper maximum, and not on a ridge
#' @param estimate An estimate with a covariance.
#' @noRd
is_identified <- function(estimate) {
  at <- estimate$model$at
  of_order_one <- c(at$rate, at$effects[-1, ], at$noise)
  errors <- parameter_errors(estimate)
  # A logistic curve's far end drifts when no score comes near it.
  scales <- if (estimate$model$curve == "logistic") at$shape[1, ]
  estimate$confirmed &&
    all(errors[of_order_one] < 10, errors[scales] < abs(estimate$parameters[scales]))
}

#' How the search failed, if it did, and what to try
#' @param estimate The result of `search_progression()`.
#' @param advice The result of `curve_advice()`.
#' @noRd
progression_failures <- function(estimate, advice) {
  model <- estimate$model
  remedies <- c(
    if (estimate$evaluations >= model$control$max_iterations) "a larger `control$max_iterations`",
    if (model$curve == "logistic" && anyNA(model$asymptotes[2, ])) {
      "`asymptotes` that fix the curve's end"
    },
    if (model$curve == "spline" && model$slopes > 2) "fewer `slopes`",
    if (model$subtypes > 1) "fewer `classes`",
    if (model$random_pace) "no `random_pace`",
    if (model$curve != "spline") "`curve = \"spline\"`" else "another `curve`",
    if (sum(lengths(model$terms)) > 2) "fewer covariates",
    simpler_hazards(model$events)
  )
  advice <- c(advice, sprintf("Try %s.", join_items(remedies)))[1]
  c(
    if (!estimate$converged) {
      paste("The search stopped before the likelihood did.", advice)
    } else if (!is_identified(estimate)) {
      paste("The data do not determine every parameter, so there are no standard errors.", advice)
    },
    if (!estimate$accurate) {
      "Some people's likelihoods could not be integrated accurately. Look for extreme scores."
    }
  )
}

#' A root of the parameters' covariance, or `NULL` if they have none that can be trusted
#' @param estimate An estimate with a covariance.
#' @param edges The positions of the parameters that are on their boundary.
#' @param design As from `survey_design()`.
#' @noRd
progression_root <- function(estimate, edges, design) {
  if (is_identified(estimate)) {
    root <- information_root(estimate, design)
    root[c(edges, which(parameter_errors(estimate) < 1e-12)), ] <- 0
    root
  }
}
