# A growth mixture's predictions in the score's own points, where it has a latent scale.

#' Each visit's mean score in each class
#' @inheritParams class_means
#' @inheritParams to_scores
#' @noRd
class_scores <- function(fit, cohort, people = NULL, squared = FALSE) {
  means <- class_means(fit, cohort, people)
  # Scores correlate even those random effects that are uncorrelated beforehand.
  pairs <-
    if (is.null(people)) covariance_pairs(fit$model) else lower_pairs(fit$model$shape$effects)
  random <- cohort$values$random
  if (!is.null(people)) random <- random %*% effects_to_user(fit$model)
  products <- random[, pairs$row, drop = FALSE] * random[, pairs$column, drop = FALSE] *
    rep(1 + (pairs$row != pairs$column), each = nrow(means))
  variances <- if (is.null(people)) {
    products %*% packed_covariances(fit)
  } else {
    vapply(seq_len(ncol(means)), function(k) {
      uncertainty <- class_columns(people$uncertainty, k, ncol(means))
      rowSums(products * take_rows(uncertainty, cohort$person))
    }, means[, 1])
  }
  to_scores(fit, means, sqrt(pmax(variances, 0) + residual_variances(fit, cohort)), 1, squared)
}

#' @describeIn class_scores Each visit's residual variance in each class. Where the cohort has no
#'   `residual_by`, it is the mean over the levels.
#' @param classes The numbers of the classes that are wanted, or `TRUE` for all.
#' @noRd
residual_variances <- function(fit, cohort, classes = TRUE) {
  variances <- class_estimates(fit, "residual")[, classes, drop = FALSE]
  if (is.null(cohort$values$level)) {
    matrix(colMeans(variances), nrow(cohort$values$fixed), ncol(variances), byrow = TRUE)
  } else {
    take_rows(variances, unclass(cohort$values$level))
  }
}

#' The same predictions as some on the latent scale, in points
#' @inheritParams class_means
#' @param latent A list of those, `overall` and `by_class`.
#' @inheritParams predict.growth_mixture
#' @noRd
mixture_score_predictions <- function(fit, cohort, people, latent, interval, level) {
  weights <- function(x) visit_weights(x, cohort, people)
  # The mean over the classes, and then each class's.
  compute <- function(x, squared = FALSE) {
    scores <- class_scores(x, cohort, people, squared)
    cbind(rowSums(weights(x) * scores), scores)
  }
  family <- fit$model$families[[1]]
  found <- list(estimate = pmin(pmax(compute(fit), family$lower), family$upper))
  if (interval == "confidence" && is.null(people)) {
    sds <- estimate_errors(fit, compute)
    found <- c(found, mean_score_interval(fit, found$estimate, sds, interval_reach(fit, level)))
  } else if (interval != "none") {
    variances <- residual_variances(fit, cohort)
    noise <- if (interval == "confidence") sqrt(cbind(rowSums(weights(fit) * variances), variances))
    limits <- Map(cbind, latent$overall, latent$by_class)
    found <- c(found, score_interval(fit, limits, noise, interval_reach(fit, level, FALSE)))
  }
  if (interval == "prediction") found$sd <- sqrt(pmax(compute(fit, TRUE) - found$estimate^2, 0))
  overall <- lapply(found, function(x) unname(x[, 1]))
  overall$limited <- limited_rows(family, latent$overall)
  list(overall = overall, by_class = lapply(found, function(x) x[, -1, drop = FALSE]))
}

#' Each visit's score on the latent scale, drawn about its person's path in their likeliest class
#' @inheritParams class_means
#' @noRd
mixture_latent_scores <- function(fit, cohort, people) {
  cells <- cbind(seq_along(cohort$person), largest_column(people$posterior)[cohort$person])
  paths <- class_means(fit, cohort, people)[cells]
  noise <- sqrt(residual_variances(fit, cohort)[cells])
  draw_latent_scores(fit, cohort$values$outcome[, 1], paths, noise)
}
