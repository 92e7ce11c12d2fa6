# A growth mixture's predictions in the score's own points, where it has a latent scale.

#' Each visit's mean score in each class, for the outcome in view
#' @inheritParams class_means
#' @inheritParams to_scores
#' @noRd
class_scores <- function(fit, cohort, people = NULL, squared = FALSE) {
  variances <- pmax(latent_variances(fit, cohort, people), 0) + residual_variances(fit, cohort)
  to_scores(fit, class_means(fit, cohort, people), sqrt(variances), viewed_outcome(fit), squared)
}

#' @describeIn class_scores The variance of each visit's path in each class.
#' @noRd
latent_variances <- function(fit, cohort, people = NULL) {
  if (!is.null(people$paths)) {
    return(viewed_paths(fit, people, "variances"))
  }
  random <- cohort$values$random
  products <- function(pairs) {
    random[, pairs$row, drop = FALSE] * random[, pairs$column, drop = FALSE] *
      rep(1 + (pairs$row != pairs$column), each = nrow(random))
  }
  classes <- fit$model$shape$classes
  if (!is.null(people)) {
    random <- random %*% effects_to_user(fit$model)
    # Scores correlate even those random effects that are uncorrelated beforehand.
    terms <- products(lower_pairs(ncol(random)))
    return(matrix(ncol = classes, vapply(seq_len(classes), function(k) {
      rowSums(terms * take_rows(class_columns(people$uncertainty, k, classes), cohort$person))
    }, numeric(nrow(random)))))
  }
  before <- (min(viewed_outcome(fit), count_processes(fit$model)) - 1) * ncol(random)
  pairs <- lapply(covariance_pairs(fit$model), `-`, before)
  own <- pairs$column > 0 & pairs$row <= ncol(random)
  serial <- viewed_estimate(fit, "serial", 0)
  if (fit$model$serial == "brownian") {
    serial <- serial * pmax(as.double(cohort$values$time) - fit$model$scaling$time[1], 0)
  }
  process <- products(lapply(pairs, `[`, own)) %*% take_rows(packed_covariances(fit), own) + serial
  viewed_estimate(fit, "loading", 1)^2 * process + viewed_estimate(fit, "specific", 0)
}

#' @describeIn class_scores Each visit's residual variance in each class. Where the cohort has no
#'   `residual_by`, it is the mean over the levels.
#' @param classes The numbers of the classes that are wanted, or `TRUE` for all.
#' @noRd
residual_variances <- function(fit, cohort, classes = TRUE) {
  levels <- (viewed_outcome(fit) - 1) * fit$model$shape$levels + seq_len(fit$model$shape$levels)
  variances <- class_estimates(fit, "residual")[levels, classes, drop = FALSE]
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
  k <- viewed_outcome(fit)
  family <- fit$model$families[[k]]
  found <- list(estimate = pmin(pmax(compute(fit), family$lower), family$upper))
  if (interval == "confidence" && is.null(people)) {
    sds <- estimate_errors(fit, compute)
    found <- c(found, mean_score_interval(fit, found$estimate, sds, interval_reach(fit, level), k))
  } else if (interval != "none") {
    variances <- residual_variances(fit, cohort)
    noise <- if (interval == "confidence") sqrt(cbind(rowSums(weights(fit) * variances), variances))
    limits <- Map(cbind, latent$overall, latent$by_class)
    found <- c(found, score_interval(fit, limits, noise, interval_reach(fit, level, FALSE), k))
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
  draw_latent_scores(fit, viewed_scores(fit, cohort), paths, noise, viewed_outcome(fit))
}
