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
  check_memory(4 * length(cohort$values$fixed) + 10 * length(means), "These intervals")
  fixed <- working_fixed(fit, cohort$values$fixed)
  of_mean <- !individual && interval == "confidence"

  sds <- means
  for (k in seq_len(ncol(means))) {
    own <- if (of_mean) list(slopes = fixed) else person_uncertainty(fit, cohort, people, fixed, k)
    variance <- delta_variance(fit, own$slopes, working_positions(fit, k)) + (own$variance %||% 0)
    if (interval == "prediction") variance <- variance + visit_variances(fit, cohort, k)
    sds[, k] <- sqrt(variance)
  }

  weights <- people$posterior[cohort$person, , drop = FALSE]
  estimate <- rowSums(weights * means)
  if (of_mean) {
    sd <- sqrt(population_mean_variance(fit, cohort, fixed, weights, means - estimate))
    overall <- normal_interval(estimate, sd, level)
  } else {
    overall <- list(
      sd = sqrt(rowSums(weights * (sds^2 + (means - estimate)^2))),
      lower = normal_mixture_quantile((1 - level) / 2, weights, means, sds),
      upper = -normal_mixture_quantile((1 - level) / 2, weights, -means, sds)
    )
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
  if (anyNA(diag(fit$covariance)[fit$terms$name[positions]])) {
    return(rep(NA_real_, nrow(slopes)))
  }
  pmax(rowSums((slopes %*% fit$point_covariance[positions, positions, drop = FALSE]) * slopes), 0)
}

#' Each visit's residual variance in a class
#' @inheritParams class_means
#' @param class The class's number.
#' @noRd
visit_variances <- function(fit, cohort, class) {
  level <- cohort$values$level %||% rep(1L, length(cohort$rows))
  class_estimates(fit, "residual")[unclass(level), class]
}

#' What the random effects add to the error of a person's path in one class (Henderson's formula)
#' @inheritParams class_means
#' @param fixed The working fixed design, in units of the outcome.
#' @param class The class's number.
#' @return A list: the `variance` at known parameters, and the error's `slopes` in the fixed
#'   effects, which are less than `fixed` since a person's own scores make up for part of a wrong
#'   mean.
#' @noRd
person_uncertainty <- function(fit, cohort, people, fixed, class) {
  person <- cohort$person
  random <- cohort$values$random %*% effects_to_user(fit$model)
  packed <- class_columns(people$uncertainty, class, fit$model$shape$classes)
  precision <- numeric(length(person))
  if (any(people$scores > 0)) {
    scored <- !is.na(cohort$values$outcome[, 1])
    precision[scored] <- 1 / visit_variances(fit, cohort, class)[scored]
  }
  effects <- seq_len(ncol(random))
  result <- list(variance = 0, slopes = fixed)
  for (a in effects) {
    entries <- choose(pmax(a, effects), 2) + pmin(a, effects)
    gain <- rowSums(random * packed[person, entries, drop = FALSE])
    result$variance <- result$variance + gain * random[, a]
    if (all(precision == 0)) next
    overlap <- unname(rowsum(fixed * (random[, a] * precision), person))
    result$slopes <- result$slopes - gain * overlap[person, , drop = FALSE]
  }
  result$variance <- pmax(result$variance, 0)
  result
}

#' The variance of the estimated mean over all classes
#' @inheritParams person_uncertainty
#' @param weights The class probabilities of each visit.
#' @param departures Each class's mean less the overall one.
#' @noRd
population_mean_variance <- function(fit, cohort, fixed, weights, departures) {
  shape <- fit$model$shape
  predictors <- cohort$values$membership %*% fit$model$scaling$membership_inverse
  by_class <- function(design, factors) {
    do.call(cbind, lapply(seq_len(ncol(factors)), function(k) design * factors[, k]))
  }
  slopes <- cbind(
    fixed[, shape$own + seq_len(shape$shared), drop = FALSE],
    by_class(fixed[, seq_len(shape$own), drop = FALSE], weights),
    by_class(predictors[cohort$person, , drop = FALSE], (weights * departures)[, -1, drop = FALSE])
  )
  delta_variance(fit, slopes, which(fit$terms$block %in% c("shared", "mean", "membership")))
}

#' A quantile of each row's mixture of normals, by Newton's method within a shrinking bracket
#' @param probability One probability.
#' @param weights,means,sds Matrices with a column per component.
#' @noRd
normal_mixture_quantile <- function(probability, weights, means, sds) {
  own <- means + stats::qnorm(probability) * sds
  low <- do.call(pmin, as.data.frame(own))
  high <- do.call(pmax, as.data.frame(own))
  quantile <- rowSums(weights * own)
  sds <- pmax(sds, 1e-12 * (high - low))
  open <- which(high > low)
  for (iteration in seq_len(60)) {
    if (length(open) == 0) break
    at <- quantile[open]
    shares <- weights[open, , drop = FALSE]
    scales <- sds[open, , drop = FALSE]
    z <- (at - means[open, , drop = FALSE]) / scales
    below <- rowSums(shares * stats::pnorm(z))
    low[open] <- ifelse(below < probability, at, low[open])
    high[open] <- ifelse(below < probability, high[open], at)
    # On the probit scale the distribution function is nearly straight.
    probit <- stats::qnorm(pmin(below, 1))
    miss <- probit - stats::qnorm(probability)
    step <- at - miss * exp(-probit^2 / 2) / rowSums(shares * exp(-z^2 / 2) / scales)
    inside <- (step >= low[open] & step <= high[open]) %in% TRUE
    quantile[open] <- ifelse(inside, step, (low[open] + high[open]) / 2)
    open <- open[!(inside & abs(miss) < 1e-5)]
  }
  quantile
}
