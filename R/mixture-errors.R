#' The covariance of a point's coordinates, and what the information says about convergence
#'
#' @param result What `mixture_conclude()` gave.
#' @param terms The result of `mixture_terms()`.
#' @param held Coordinates to treat as known.
#' @return A list: the `inverse` information and the `sandwich`, both zero where a coordinate is
#'   held; which estimates are `unidentified`; whether the point is a `saddle`; and the `gain` in
#'   log-likelihood that a Newton step would bring.
#' @noRd
mixture_precision <- function(result, terms, held) {
  # Proportional covariances have one scale too many.
  scales <- which(terms$block == "ratio")
  free <- setdiff(seq_along(result$point), c(held, scales[which.max(abs(result$point[scales]))]))
  information <- result$information[free, free, drop = FALSE]
  information[!is.finite(information)] <- 0
  units <- 1 / sqrt(pmax(diag(information), 1))
  spectrum <- eigen(information * tcrossprod(units), symmetric = TRUE)
  directions <- matrix(0, length(result$point), length(free))
  directions[free, ] <- spectrum$vectors * units

  flat <- spectrum$values < 1e-6
  inverse <- tcrossprod(t(t(directions[, !flat, drop = FALSE]) / sqrt(spectrum$values[!flat])))
  # An estimate is unidentified if it moves along a direction in which the likelihood does not.
  movement <- (result$jacobian %*% directions)^2
  list(
    inverse = inverse,
    sandwich = inverse %*% result$score_products %*% inverse,
    unidentified = (rowSums(movement[, flat, drop = FALSE]) > 1e-4 * rowSums(movement)) %in% TRUE,
    saddle = min(spectrum$values) < -1e-3,
    gain = sum(result$gradient * (inverse %*% result$gradient)) / 2
  )
}

#' Find the variances and correlations that are on their boundary
#'
#' @param point A point.
#' @param estimates Its estimates.
#' @inheritParams mixture_precision
#' @param model A model.
#' @return A list: the `positions` that can have no standard error, and `notes` that say so.
#' @noRd
mixture_boundaries <- function(point, estimates, terms, model) {
  residual <- which(terms$block == "residual")
  variances <- estimates[residual] / model$scaling$outcome^2
  zero <- residual[variances < 1e-6]
  singular <- integer()
  negligible <- 1e-3 * sqrt(mean(variances))
  scales <- which(terms$block == "ratio")
  largest <- if (length(scales) > 0) max(abs(point[scales])) else 1

  for (k in seq_len(model$shape$classes)) {
    positions <- term_positions(terms, "covariance", k)
    vanishes <- abs(point[positions]) * largest < negligible
    is_variance <- terms$link[positions] == "log"
    if (all(vanishes)) {
      zero <- c(zero, positions, scales)
    } else if (any(vanishes[is_variance])) {
      singular <- c(singular, positions[!is_variance])
    }
  }
  vanished <- scales[abs(point[scales]) < 1e-3 * largest]
  # The ratios are to the first class, so none has a meaning if its covariance is zero.
  undefined <- if (isTRUE(scales[1] %in% vanished)) c(scales, which(terms$block == "covariance"))
  zero <- c(zero, if (is.null(undefined)) vanished else setdiff(undefined, scales))

  note <- function(positions, text) {
    names <- terms$name[intersect(positions, which(terms$reported))]
    if (length(names) > 0) sprintf(text, paste(names, collapse = ", "))
  }
  list(positions = c(zero, singular, undefined), notes = c(
    note(zero, "On the boundary at zero, so without a standard error: %s."),
    note(singular, paste(
      "On the boundary where random effects are perfectly correlated, so without a standard",
      "error: %s."
    ))
  ))
}

#' Sentences on how a fit failed to converge
#' @param precision The result of `mixture_precision()`.
#' @param unidentified The names of estimates that the data do not determine.
#' @param runs The result of `describe_runs()`.
#' @param model A model.
#' @noRd
mixture_problems <- function(precision, unidentified, runs, model) {
  shape <- model$shape
  simpler <- c(
    if (shape$classes > 1) "fewer classes",
    if (shape$classes > 1 && has_class_variances(model)) "variances that the classes share",
    if (shape$effects > 0) "fewer random effects",
    if (shape$classes > 1 && shape$predictors > 1) "fewer membership covariates",
    if (shape$levels > 1) "no `residual_by`"
  ) %||% "fewer terms"
  if (precision$saddle || !isTRUE(precision$gain < 1e-3)) {
    cut_short <- !all(runs$converged[reached_best(runs)])
    remedies <- c(if (cut_short) "a larger `control$max_iterations`", simpler)
    sprintf("The search stopped short of a maximum. Try %s.", join_or(remedies))
  } else if (length(unidentified) > 0) {
    sprintf("The data do not determine %s. Try %s.", toString(unidentified), join_or(simpler))
  } else {
    character()
  }
}
