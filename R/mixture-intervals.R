# Variances of predictions come from a root of the covariance, in which far less cancels.

#' The SDs and intervals of predictions
#'
#' @inheritParams class_means
#' @param means The result of `class_means()`.
#' @param individual Whether the predictions are for people rather than the population.
#' @inheritParams predict.growth_mixture
#' @return A list of `sd`, `lower` and `upper`, both `overall` (vectors) and `by_class` (matrices).
#' @noRd
prediction_intervals <- function(fit, cohort, people, means, individual, interval, level) {
  of_mean <- !individual && interval == "confidence"
  z <- interval_reach(fit, level, of_mean)
  check_memory(12 * length(means), "These intervals")
  variances <- path_variances(fit, cohort, if (!of_mean) people)
  sds <- sqrt(variances + if (interval == "prediction") residual_variances(fit, cohort) else 0)

  weights <- visit_weights(fit, cohort, people)
  estimate <- rowSums(weights * means)
  overall <- if (anyNA(sds)) {
    normal_interval(estimate, rep(NA_real_, length(estimate)), z)
  } else if (of_mean) {
    variance <- population_mean_variance(fit, cohort, weights, means - estimate)
    normal_interval(estimate, sqrt(variance), z)
  } else {
    found <- mixture_normal_intervals(weights, means, sds, z, execution(resolve_threads()))
    list(sd = found[, 1], lower = found[, 2], upper = found[, 3])
  }
  list(overall = overall, by_class = normal_interval(means, sds, z))
}

#' @describeIn prediction_intervals The same for a normal distribution.
#' @noRd
normal_interval <- function(means, sds, z) {
  list(sd = sds, lower = means - z * sds, upper = means + z * sds)
}

#' The variances of quantities from their slopes in some of the estimates
#' @param fit A growth mixture.
#' @param slopes A matrix with a row per quantity.
#' @param positions The estimate of each column.
#' @return `NA` if the data do not determine one of those estimates.
#' @noRd
delta_variance <- function(fit, slopes, positions) {
  rowSums((slopes %*% covariance_root(fit, positions))^2)
}

#' @describeIn delta_variance A matrix whose product with its transpose is their covariance.
#' @noRd
covariance_root <- function(fit, positions) {
  if (length(positions) == 0 || anyNA(diag(fit$covariance)[names(fit$estimates)[positions]])) {
    return(NA * diag(length(positions)))
  }
  # A triangular one has fewer columns.
  t(qr.R(qr(t(cbind(fit$root[positions, , drop = FALSE], 0)), tol = 0)))
}

#' The variance of the error in each visit's predicted path, in each class
#' @inheritParams class_means
#' @noRd
path_variances <- function(fit, cohort, people) {
  classes <- seq_len(fit$model$shape$classes)
  if (is_packed(fit$model)) {
    return(do.call(cbind, lapply(classes, packed_path_variances, fit, cohort, people)))
  }
  if (!is.null(people$paths)) {
    return(viewed_paths(fit, people, "errors") + viewed_paths(fit, people, "variances"))
  }
  errors <- estimate_errors(fit, function(x) class_means(x, cohort))^2
  matrix(errors, ncol = length(classes)) + if (is.null(people)) 0 else latent_variances(fit, cohort)
}

#' @describeIn path_variances Those of one `class` of a packed model, which have a closed form.
#' @noRd
packed_path_variances <- function(class, fit, cohort, people) {
  sources <- list(
    fixed_root = covariance_root(fit, fixed_positions(fit, class)),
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
    scored <- scored_visits(cohort)
    sources$precision[scored] <- 1 / residual_variances(fit, cohort, class)[scored, 1]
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
  if (has_events(fit) || !is_packed(fit$model)) {
    overall <- function(x) rowSums(visit_weights(x, cohort) * class_means(x, cohort))
    return(estimate_errors(fit, overall)^2)
  }
  model <- fit$model
  columns <- diag(ncol(cohort$values$fixed))
  slopes <- list(
    fixed = cohort$values$fixed, own_map = columns[, model$own, drop = FALSE],
    weights = weights, predictors = take_rows(cohort$values$membership, cohort$person),
    logit_slopes = (weights * departures)[, -1, drop = FALSE]
  )
  root <- covariance_root(fit, which(model$table$block %in% c("shared", "mean", "membership")))
  shared <- seq_len(nrow(root)) <= model$shape$shared
  root <- rbind(
    columns[, model$shared, drop = FALSE] %*% take_rows(root, shared), take_rows(root, !shared)
  )
  variances <- mixture_population_variances(slopes, root, execution(resolve_threads()))
  replace(variances, is.na(variances), NA)
}
