# Variances of predictions are found on the working scale, where nothing cancels.

#' The SDs and intervals of predictions
#'
#' @inheritParams class_means
#' @param means The result of `class_means()`.
#' @param individual Whether the predictions are for people rather than the population.
#' @inheritParams predict.growth_mixture
#' @return A list of `sd`, `lower` and `upper`, both `overall` (vectors) and `by_class` (matrices).
#' @noRd
prediction_spread <- function(fit, cohort, people, means, individual, interval, level) {
  of_mean <- !individual && interval == "confidence"
  check_memory(12 * length(means), "These intervals")
  sds <- means
  for (k in seq_len(ncol(means))) {
    noise <- if (interval == "prediction") visit_variances(fit, cohort, k) else 0
    sds[, k] <- sqrt(path_variances(fit, cohort, if (!of_mean) people, k) + noise)
  }

  weights <- people$posterior[cohort$person, , drop = FALSE]
  estimate <- rowSums(weights * means)
  overall <- if (anyNA(sds)) {
    normal_interval(estimate, rep(NA_real_, length(estimate)), level)
  } else if (of_mean) {
    variance <- population_mean_variance(fit, cohort, weights, means - estimate)
    normal_interval(estimate, sqrt(variance), level)
  } else {
    z <- stats::qnorm((1 + level) / 2)
    found <- mixture_normal_intervals(weights, means, sds, z, execution(resolve_threads()))
    list(sd = found[, 1], lower = found[, 2], upper = found[, 3])
  }
  list(overall = overall, by_class = normal_interval(means, sds, level))
}

#' @describeIn prediction_spread The same for a normal distribution.
#' @noRd
normal_interval <- function(means, sds, level) {
  reach <- stats::qnorm((1 + level) / 2) * sds
  list(sd = sds, lower = means - reach, upper = means + reach)
}

#' The slopes of a class's mean in the coordinates at `working_positions()`
#' @param fit A growth mixture.
#' @param design Rows of the fixed design.
#' @noRd
working_fixed <- function(fit, design) {
  model <- fit$model
  to_working <- model$scaling$fixed_inverse[order(c(model$own, model$shared)), , drop = FALSE]
  design %*% (model$scaling$outcome * to_working)
}

#' The variances of quantities from their slopes in some of the point's coordinates
#' @param fit A growth mixture.
#' @param slopes A matrix with a row per quantity.
#' @param positions The coordinate of each column.
#' @return `NA` if the data do not determine one of those coordinates.
#' @noRd
delta_variance <- function(fit, slopes, positions) {
  rowSums((slopes %*% covariance_root(fit, positions))^2)
}

#' @describeIn delta_variance A matrix whose product with its transpose is their covariance.
#' @noRd
covariance_root <- function(fit, positions) {
  covariance <- fit$point_covariance[positions, positions, drop = FALSE]
  if (length(positions) == 0 || anyNA(diag(fit$covariance)[fit$terms$name[positions]])) {
    return(NA * covariance)
  }
  symmetric_root(covariance)
}

#' Each visit's residual variance in a class
#' @inheritParams class_means
#' @param class The class's number.
#' @noRd
visit_variances <- function(fit, cohort, class) {
  level <- cohort$values$level %||% rep(1L, length(cohort$rows))
  class_estimates(fit, "residual")[unclass(level), class]
}

#' The variance of the error in each visit's predicted path in one class
#' @inheritParams class_means
#' @param class The class's number.
#' @noRd
path_variances <- function(fit, cohort, people, class) {
  root <- covariance_root(fit, working_positions(fit, class))
  sources <- list(
    fixed_root = working_fixed(fit, diag(nrow(root))) %*% root,
    precision = numeric(length(cohort$rows)),
    effects_map = diag(0), uncertainty = matrix(0, length(cohort$ids), 0)
  )
  random <- cohort$values$fixed[, 0, drop = FALSE]
  if (!is.null(people)) {
    random <- cohort$values$random
    sources$effects_map <- effects_to_user(fit$model)
    sources$uncertainty <- class_columns(people$uncertainty, class, fit$model$shape$classes)
  }
  if (any(people$scores > 0)) {
    scored <- !is.na(cohort$values$outcome[, 1])
    sources$precision[scored] <- 1 / visit_variances(fit, cohort, class)[scored]
  }
  how <- execution(resolve_threads())
  variances <- mixture_path_variances(cohort$visits, cohort$values$fixed, random, sources, how)
  replace(variances, is.na(variances), NA)
}

#' The variance of the estimated mean over all classes
#' @inheritParams class_means
#' @param weights The class probabilities of each visit.
#' @param departures Each class's mean less the overall one.
#' @noRd
population_mean_variance <- function(fit, cohort, weights, departures) {
  shape <- fit$model$shape
  to_working <- working_fixed(fit, diag(shape$own + shape$shared))
  predictors <- cohort$values$membership %*% fit$model$scaling$membership_inverse
  slopes <- list(
    fixed = cohort$values$fixed, own_map = to_working[, seq_len(shape$own), drop = FALSE],
    weights = weights, predictors = take_rows(predictors, cohort$person),
    pulls = (weights * departures)[, -1, drop = FALSE]
  )
  root <- covariance_root(fit, which(fit$terms$block %in% c("shared", "mean", "membership")))
  shared <- seq_len(nrow(root)) <= shape$shared
  root <- rbind(
    to_working[, shape$own + seq_len(shape$shared), drop = FALSE] %*% take_rows(root, shared),
    take_rows(root, !shared)
  )
  variances <- mixture_population_variances(slopes, root, execution(resolve_threads()))
  replace(variances, is.na(variances), NA)
}
