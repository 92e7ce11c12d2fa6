#' A linear mixed model with a random intercept and slope, by maximum likelihood
#'
#' The coefficients and the residual variance are profiled out, and each person enters through a few
#' sums, so a fit takes milliseconds.
#'
#' @param design The fixed effects' design. Redundant columns get a coefficient of zero.
#' @param value,time,person Vectors by visit.
#' @param name The name of `value`, for messages.
#' @return A list: the `deviance`, the parameters' number `df`, and the `coefficients`.
#' @noRd
fit_random_lines <- function(design, value, time, person, name) {
  decomposition <- qr(design)
  kept <- seq_len(decomposition$rank)
  columns <- cbind(qr.Q(decomposition)[, kept, drop = FALSE], qr.resid(decomposition, value))
  scaling <- column_scaling(time)
  time <- (time - scaling$centre) / scaling$spread
  by_person <- function(x) unname(rowsum(x, person))
  sums <- list(
    all = crossprod(columns), time = by_person(cbind(1, time, time^2)),
    intercept = by_person(columns), slope = by_person(columns * time)
  )
  found <- maximise_random_lines(sums, name)
  correction <- as.vector(columns[, kept, drop = FALSE] %*% found$coefficients)
  list(
    deviance = found$deviance, df = length(kept) + 4L,
    coefficients = least_squares(design, value + correction)$coefficients
  )
}

#' Alternate between the variances, which need only the residuals' sums, and the coefficients
#' @inheritParams profile_random_lines
#' @inheritParams fit_random_lines
#' @noRd
maximise_random_lines <- function(sums, name) {
  kept <- seq_len(ncol(sums$all) - 1)
  factor <- c(1, 0, 0.5)
  deviance <- Inf
  for (round in 1:100) {
    profile <- profile_random_lines(factor, sums)
    # With no noise around each person's line, the likelihood has no maximum.
    if (!is.finite(profile$deviance) || max(abs(factor)) > 1000) break
    coefficients <- backsolve(profile$root, profile$root[kept, -kept], length(kept))
    if (profile$deviance > deviance - 1e-5) {
      return(list(deviance = profile$deviance, coefficients = coefficients))
    }
    deviance <- profile$deviance
    contrast <- c(-coefficients, 1)
    own <- list(
      all = contrast %*% sums$all %*% contrast, time = sums$time,
      intercept = sums$intercept %*% contrast, slope = sums$slope %*% contrast
    )
    factor <- stats::nlminb(factor, function(x) profile_random_lines(x, own)$deviance)$par
  }
  stop_fit(c(
    "The mixed model of {.val {name}} could not be fitted.",
    i = "It must vary around a straight line within people."
  ))
}

#' The profiled deviance, and the Cholesky factor of the weighted cross-products
#' @param factor The lower triangle of a factor of the random effects' covariance over the noise's.
#' @param sums The sums that `fit_random_lines()` makes.
#' @noRd
profile_random_lines <- function(factor, sums) {
  time <- sums$time
  # Each person's 2 x 2 Cholesky factor of I + L'Z'ZL.
  first <- sqrt(1 + as.vector(time %*% c(factor[1]^2, 2 * factor[1] * factor[2], factor[2]^2)))
  across <- factor[3] * (factor[1] * time[, 2] + factor[2] * time[, 3]) / first
  second <- sqrt(pmax(1 + factor[3]^2 * time[, 3] - across^2, 1))
  upper <- (factor[1] * sums$intercept + factor[2] * sums$slope) / first
  lower <- (factor[3] * sums$slope - across * upper) / second
  root <- tryCatch(chol(sums$all - crossprod(upper) - crossprod(lower)), error = function(e) NULL)
  if (is.null(root)) {
    return(list(deviance = Inf))
  }
  visits <- sum(time[, 1])
  variance <- root[length(root)]^2 / visits
  list(deviance = 2 * sum(log(first * second)) + visits * (1 + log(2 * pi * variance)), root = root)
}
