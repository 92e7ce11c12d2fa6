#' Find the variances and correlations that are on their boundary
#'
#' @param point A point.
#' @param estimates Its estimates.
#' @param model A model.
#' @return A list: the `positions` that can have no standard error, and `notes` that say so.
#' @noRd
mixture_boundaries <- function(point, estimates, model) {
  table <- model$table
  residual <- which(table$block == "residual")
  variances <- estimates[residual] / rep(model$scaling$outcome^2, each = model$shape$levels)
  zero <- residual[variances < 1e-6]
  singular <- integer()
  negligible <- 1e-3 * sqrt(mean(variances))
  scales <- which(table$block == "ratio")
  largest <- if (length(scales) > 0) max(abs(point[scales])) else 1
  pairs <- covariance_pairs(model)
  squares <- colSums(model$scaling$span_root^2)[seq_along(model$labels$random)]
  squares <- c(outer(squares, model$scaling$outcome[seq_len(count_processes(model))]^-2))
  faint <- which(table$block %in% c("specific", "serial") & abs(point) < negligible)
  # A serial part that is not there has no rate of decay.
  decays <- which(table$block == "decay")[which(table$block == "serial") %in% faint]
  decays <- decays[!is.na(decays)]
  zero <- c(zero, faint)

  for (k in seq_len(model$shape$classes)) {
    positions <- block_rows(table, "covariance", k)
    vanishes <- abs(point[positions]) * largest < negligible
    is_variance <- table$link[positions] == "log"
    # Each effect's part of the outcome's variance.
    parts <- estimates[positions[is_variance]] * max(estimates[scales], 1) * squares
    absent <- parts < negligible^2
    zero <- c(zero, positions[absent[pairs$row] | absent[pairs$column]], if (all(vanishes)) scales)
    # Effects that may be correlated have the same first partner.
    group <- pairs$column[match(pairs$row, pairs$row)]
    lost <- stats::ave(is_variance * (vanishes - absent[pairs$row]), group, FUN = sum) > 0
    singular <- c(singular, positions[lost & !is_variance])
  }
  vanished <- scales[abs(point[scales]) < 1e-3 * largest]
  # The ratios are to the first class, so none has a meaning if its covariance is zero.
  undefined <- if (isTRUE(scales[1] %in% vanished)) c(scales, which(table$block == "covariance"))
  zero <- c(zero, if (is.null(undefined)) vanished else setdiff(undefined, scales))

  note <- function(positions, text) {
    names <- table$name[intersect(positions, which(table$reported & is.na(table$fixed)))]
    if (length(names) > 0) sprintf(text, list_some(names))
  }
  list(positions = c(zero, singular, undefined, decays), notes = c(
    note(zero, "On the boundary at zero, so without a standard error: %s."),
    note(singular, paste(
      "On the boundary where random effects are perfectly correlated, so without a standard",
      "error: %s."
    ))
  ))
}

#' The ways in which a model could be made simpler, as phrases
#' @param model A model.
#' @noRd
simpler_mixtures <- function(model) {
  shape <- model$shape
  c(
    if (shape$classes > 1) "fewer classes",
    if (shape$classes > 1 && has_class_variances(model)) "variances that the classes share",
    if (shape$effects > 0) "fewer random effects",
    if (shape$classes > 1 && shape$predictors > 1) "fewer membership covariates",
    if (shape$levels > 1) "no `residual_by`",
    if (model$serial != "none") "another `serial`",
    simpler_hazards(model$events, shape$classes)
  ) %||% "fewer terms"
}

#' Sentences on how a fit failed to converge
#' @param result The result of `polish_best_run()`.
#' @param unidentified The names of estimates that the data do not determine.
#' @param model A model.
#' @noRd
mixture_failures <- function(result, unidentified, model) {
  simpler <- simpler_mixtures(model)
  if (any(result$curvatures < -1e-3) || !isTRUE(result$gain < 1e-3)) {
    cut_short <- !all(result$runs$converged[reached_best(result$runs)])
    remedies <- c(if (cut_short) "a larger `control$max_iterations`", simpler)
    sprintf("The search stopped short of a maximum. Try %s.", join_items(remedies))
  } else if (length(unidentified) > 0) {
    sprintf(
      "The data do not determine %s. Try %s.", list_some(unidentified, 12), join_items(simpler)
    )
  } else if (!result$accurate) {
    "The random effects dwarf the noise, and could not be integrated accurately. Try fewer."
  } else {
    character()
  }
}

#' A sentence, if an outcome with few states cannot be integrated by quadrature
#' @param model A model.
#' @noRd
approximation_note <- function(model) {
  coarse <- names(Filter(function(family) family$name == "ordinal", model$families))
  columns <- length(model$labels$random) + (model$outcomes == "common")
  if (length(coarse) > 0 && (model$serial != "none" || columns > 3)) {
    sprintf(paste(
      "With serial correlation, or more than three random effects behind a score, the likelihood",
      "of %s is approximate. It can be a few units too low, so compare this fit only with others",
      "like it."
    ), join_items(coarse, "and"))
  }
}
