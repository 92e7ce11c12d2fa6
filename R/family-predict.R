#' Whether a method is to work in the scores' own points, where they are not the latent scale's
#' @param fit A checked likelihood fit.
#' @param scale The user's argument.
#' @noRd
on_score_scale <- function(fit, scale) {
  check_choice(scale, c("score", "latent")) == "score" && has_score_scale(fit$model$families)
}

#' From the latent scale to an outcome's points
#' @inheritParams on_score_scale
#' @param latent A vector or matrix of latent values, whose shape is kept.
#' @param sd `NULL` for the scores at those values, or the SDs about them for the mean scores.
#' @param k The outcome's position.
#' @param squared Whether to give the means of the scores' squares.
#' @noRd
to_scores <- function(fit, latent, sd = NULL, k = 1, squared = FALSE) {
  sds <- if (is.null(sd)) numeric() else rep_len(as.double(sd), length(latent))
  how <- execution(resolve_threads())
  family <- fit$model$families[[k]]
  scores <- family_scores(family, link_estimates(fit, k), latent, sds, how, squared)
  replace(latent, !is.na(latent), scores[!is.na(latent)])
}

#' @describeIn to_scores The estimates of the outcome's link.
#' @noRd
link_estimates <- function(fit, k) {
  fit$estimates[fit$model$table$block == "link" & fit$model$table$outcome %in% k]
}

#' @describeIn to_scores The two latent limits of each of some `scores`, in two columns.
#' @noRd
latent_limits <- function(fit, scores, k = 1) {
  family_limits(fit$model$families[[k]], link_estimates(fit, k), as.double(scores))
}

#' An interval for a person or a new score from the latent one, with the SD of a normal one as wide
#' @inheritParams to_scores
#' @param limits A list of the latent `lower` and `upper`.
#' @param noise `NULL` for a new score; or else the residual SD, about a path.
#' @param z The normal quantile of the interval.
#' @noRd
score_interval <- function(fit, limits, noise, z, k = 1) {
  limits <- lapply(limits[c("lower", "upper")], to_scores, fit = fit, sd = noise, k = k)
  c(list(sd = (limits$upper - limits$lower) / (2 * z)), limits)
}

#' How a function of a fit's estimates moves along each column of their covariance's root
#' @inheritParams on_score_scale
#' @param compute A function of a fit that gives numbers.
#' @return A matrix with a row for each number, which is `NA` if the fit has no standard errors.
#' @noRd
estimate_slopes <- function(fit, compute) {
  step <- 1e-5
  here <- c(compute(fit))
  root <- fit$root %||% matrix(0, length(fit$estimates))
  check_memory(3 * length(here) * ncol(root), "These intervals")
  slopes <- vapply(seq_len(ncol(root)), function(j) {
    (c(compute(replace(fit, "estimates", list(fit$estimates + step * root[, j])))) - here) / step
  }, here)
  of_mean <- reported_column(fit, "block") %in% c("shared", "mean")
  unknown <- is.null(fit$root) || anyNA(diag(fit$covariance)[of_mean])
  matrix(if (unknown) NA_real_ else slopes, length(here), ncol(root))
}

#' @describeIn estimate_slopes Their standard errors.
#' @noRd
estimate_errors <- function(fit, compute) {
  sqrt(rowSums(estimate_slopes(fit, compute)^2))
}

#' A confidence interval for mean scores, built on the latent scale so that it stays in range
#' @inheritParams to_scores
#' @param estimate A vector or matrix.
#' @param sd Its standard errors.
#' @param z The result of `interval_reach()`.
#' @noRd
mean_score_interval <- function(fit, estimate, sd, z, k = 1) {
  family <- fit$model$families[[k]]
  # The latent SD about a mean, by which the two scales are matched.
  noise <- family$sd / 2
  mean_at <- function(latent) to_scores(fit, latent, noise, k)
  ends <- c(family$lower, family$upper)
  ends <- latent_limits(fit, c(ends[is.finite(ends)], range(estimate)), k)
  ends <- range(ends[abs(ends) < 1e29]) + c(-8, 8) * noise
  latent <- 0 * estimate + mean(ends)
  for (step in diff(ends) / 2^(2:32)) latent <- latent + step * sign(estimate - mean_at(latent))
  slope <- (mean_at(latent + 1e-3 * noise) - mean_at(latent - 1e-3 * noise)) / (2e-3 * noise)
  reach <- z * sd / pmax(slope, 1e-8)
  list(
    sd = 0 * estimate + sd, lower = pmin(mean_at(latent - reach), estimate),
    upper = pmax(mean_at(latent + reach), estimate)
  )
}

#' Whether each forecast of a Gaussian score would have left its range; `NULL` for other families
#' @param family The outcome's family.
#' @param latent A list with the unlimited `estimate`, and any `lower` and `upper`.
#' @noRd
limited_rows <- function(family, latent) {
  if (!family$latent && is.finite(family$lower)) {
    values <- do.call(cbind, latent[intersect(c("estimate", "lower", "upper"), names(latent))])
    rowSums(values < family$lower | values > family$upper, na.rm = TRUE) > 0
  }
}

#' Observed scores on the latent scale, with each interval's drawn at random from within it
#' @inheritParams to_scores
#' @param scores,paths,noise The scores, the people's latent paths and the residual SDs.
#' @noRd
draw_latent_scores <- function(fit, scores, paths, noise, k = 1) {
  limits <- (latent_limits(fit, scores, k) - paths) / noise
  # Reflected into the lower tail, where probabilities keep their precision.
  side <- ifelse(rowSums(limits) > 0, -1, 1)
  logs <- stats::pnorm(side * limits, log.p = TRUE)
  top <- pmax(logs[, 1], logs[, 2])
  share <- with_fixed_seed((fit$arguments$seed %% 1e9) + k, stats::runif(length(scores)))
  drawn <- top + log(share + (1 - share) * exp(pmin(logs[, 1], logs[, 2]) - top))
  within <- side * stats::qnorm(drawn, log.p = TRUE)
  paths + noise * ifelse(limits[, 1] == limits[, 2], limits[, 1], within)
}

#' Draws on the latent scale as scores
#' @param fit A likelihood fit.
#' @param draws A matrix with a column for each outcome.
#' @noRd
draws_to_scores <- function(fit, draws) {
  for (k in which(is_latent(fit$model$families))) draws[, k] <- to_scores(fit, draws[, k], k = k)
  draws
}
