#' Priors on the whitened parameters, as the C++ code reads them
#'
#' `root` turns a profile's normal parameters, less their `mean`, into independent standard normals.
#' @param priors A `membership_priors` object.
#' @param model,basis,exits As in `membership_inputs()`.
#' @noRd
encode_priors <- function(priors, model, basis, exits) {
  rows <- profile_rows(model)
  root <- if (priors$standardise) diag(nrow(basis)) else basis
  sds <- rep(1, nrow(basis))
  for (item in seq_along(model$states)) {
    own <- profile_rows(model, item)
    intercept <- own$trajectory[1]
    root[intercept, ] <- seq_along(sds) == intercept
    shares <- rev(seq_along(own$gap)) / (length(own$gap) + 1)
    root[intercept, own$gap] <- -priors$standardise * shares
    sds[own$trajectory] <- c(priors$intercept, rep(priors$slope, model$terms))
  }
  # A baseline's log weights are a random walk back from the last, which is near the crude rate.
  weights <- NROW(model$events$basis$taylor)
  last <- seq_along(rows$baseline) %% weights == 0
  root[cbind(rows$baseline, rows$baseline + 1)[!last, , drop = FALSE]] <- -1
  mean <- replace(numeric(nrow(basis)), rows$baseline, rep(model$events$log_rates, each = weights))
  mean[rows$persistence] <- persistence_priors(model)[1, ]
  sds[rows$persistence] <- persistence_priors(model)[2, ]
  sds[rows$gap] <- priors$gap
  sds[rows$baseline] <- ifelse(last, 3, 1)
  sds[c(rows$hazard, rows$membership)] <- priors$effect
  sds[utils::head(rows$membership, 1)] <- priors$concentration
  root <- root / sds
  normal <- setdiff(seq_along(sds), c(rows$shape, rows$scale))
  log_reference <- if (length(rows$shape) > 0) mean(log(exits)) else 0
  list(
    root = root, mean = mean, precision = crossprod(root[normal, , drop = FALSE]),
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
#' @param inputs The result of `membership_inputs()`.
#' @param count The number of draws.
#' @noRd
draw_from_priors <- function(inputs, count) {
  rows <- profile_rows(inputs$model)
  prior <- inputs$prior
  columns <- count * inputs$model$profiles
  draws <- matrix(stats::rnorm(sum(lengths(rows)) * columns), ncol = columns)
  draws[rows$gap, ] <- abs(draws[rows$gap, ])
  draws <- backsolve(prior$root, draws) + prior$mean
  positive <- function(x) {
    count <- columns * length(rows$shape)
    if (x[1] > 0) stats::rgamma(count, x[1], x[2]) else stats::rlnorm(count, x[3], x[4]^-0.5)
  }
  if (length(rows$shape) > 0) {
    draws[rows$shape, ] <- positive(prior$shape)
    draws[rows$scale, ] <- log(positive(prior$scale))
  }
  matrix(draws, ncol = count)
}
