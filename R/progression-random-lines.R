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
  sums <- list(
    all = crossprod(columns), time = rowsum(cbind(1, time, time^2), person),
    intercept = rowsum(columns, person), slope = rowsum(columns * time, person)
  )
  found <- stats::nlminb(c(1, 0, 0.5), function(factor) profile_random_lines(factor, sums)$deviance)
  if (!is.finite(found$objective)) stop_fit("The mixed model of {.val {name}} could not be fitted.")
  if (found$iterations >= 150) {
    warn_cogtraj("The mixed model of {.val {name}} did not converge.", "cogtraj_warning_convergence")
  }
  root <- profile_random_lines(found$par, sums)$root
  correction <- columns[, kept, drop = FALSE] %*% backsolve(root, root[kept, ncol(root)], length(kept))
  list(
    deviance = found$objective, df = length(kept) + 4L,
    coefficients = least_squares(design, value + as.vector(correction))$coefficients
  )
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
