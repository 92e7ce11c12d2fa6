#' Priors on the whitened parameters, as the C++ code reads them
#'
#' Each `_root` turns its parameters into independent standard normals.
#' @param priors A `membership_priors` object.
#' @param model,bases,data As in a problem.
#' @noRd
encode_priors <- function(priors, model, bases, data) {
  rows <- parameter_rows(model)
  trajectory <- diag(model$terms + model$states - 1)
  membership <- diag(model$covariates)
  if (priors$standardise) {
    trajectory[1, rows$gap] <- -rev(seq_along(rows$gap)) / (model$states - 1)
  } else {
    trajectory[rows$trajectory[-1], rows$trajectory] <- bases$trajectory[-1, ]
    if (model$covariates > 0) membership <- bases$membership
  }
  trajectory <- trajectory /
    rep(c(priors$intercept, priors$slope, priors$gap), c(1, model$terms, model$states - 2))
  membership <- membership /
    ifelse(seq_len(model$covariates) == 1, priors$concentration, priors$effect)
  log_reference <- if (model$survival) mean(log(data$exit[data$exit > 0])) else 0
  list(
    trajectory = crossprod(trajectory), membership = crossprod(membership),
    trajectory_root = trajectory, membership_root = membership,
    shape = encode_positive_prior(priors$shape, 0),
    scale = encode_positive_prior(priors$scale, priors$standardise * log_reference),
    log_reference = log_reference
  )
}

#' A gamma or log-normal prior as its power, rate, centre and precision
#' @param prior A checked prior.
#' @param log_unit The log of the unit that it is stated in.
#' @noRd
encode_positive_prior <- function(prior, log_unit) {
  if (is_gamma_prior(prior)) {
    c(prior[["shape"]], prior[["rate"]] * exp(-log_unit), 0, 0)
  } else {
    c(0, 0, prior[["meanlog"]] + log_unit, prior[["sdlog"]]^-2)
  }
}

#' Independent draws of the whitened parameters from their priors, a column each
#' @param problem The result of `membership_problem()`.
#' @param count The number of draws.
#' @noRd
draw_from_priors <- function(problem, count) {
  rows <- parameter_rows(problem$model)
  prior <- problem$prior
  columns <- count * problem$model$profiles
  draws <- matrix(stats::rnorm(sum(lengths(rows)) * columns), ncol = columns)
  draws[rows$gap, ] <- abs(draws[rows$gap, ])
  normal <- list(trajectory_root = c(rows$trajectory, rows$gap), membership_root = rows$membership)
  for (root in names(normal)[lengths(normal) > 0]) {
    draws[normal[[root]], ] <- backsolve(prior[[root]], draws[normal[[root]], , drop = FALSE])
  }
  positive <- function(x) {
    if (x[1] > 0) stats::rgamma(columns, x[1], x[2]) else stats::rlnorm(columns, x[3], x[4]^-0.5)
  }
  if (problem$model$survival) {
    draws[rows$shape, ] <- positive(prior$shape)
    draws[rows$scale, ] <- log(positive(prior$scale))
  }
  matrix(draws, ncol = count)
}
