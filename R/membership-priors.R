#' Priors for a mixed membership model
#'
#' @description
#' Every profile has the same priors, and they are independent. The defaults are weakly informative,
#' and give the same fit whatever the unit of time or of a covariate.
#'
#' `priors = "published"` in [mixed_membership()] stands for those of Lecci and others, which assume
#' that time is in years:
#' ```r
#' membership_priors(intercept = 10, slope = 10, gap = 10, concentration = 10, effect = 10,
#'                   shape = c(shape = 1, rate = 1), scale = c(shape = 1, rate = 0.1),
#'                   standardise = FALSE)
#' ```
#' To see what priors imply, fit with `prior_only = TRUE`.
#'
#' @param intercept,slope The standard deviations of normal priors, with mean zero, on a
#'   trajectory's logit when every term is at its mean, and on its other coefficients.
#' @param gap The same for each gap between thresholds, cut at zero.
#' @param concentration,effect The same for the intercept and the other coefficients of the log
#'   Dirichlet parameters.
#' @param shape,scale The priors of the Weibull parameters: `c(shape = , rate = )` for a gamma
#'   distribution or `c(meanlog = , sdlog = )` for a log-normal one.
#' @param standardise If `TRUE`, `slope` and `effect` apply to terms that have been centred, made
#'   uncorrelated and scaled to a standard deviation of one; `intercept` applies midway through the
#'   thresholds; and `scale` is in units of the geometric mean time from origin to exit. If `FALSE`,
#'   they apply to the terms as given, to the first threshold, and in the unit of the data.
#' @return A list of class `membership_priors`, with a `print()` method.
#' @examples
#' membership_priors(effect = 0.5)
#'
#' implied <- mixed_membership(
#'   diagnosis ~ age, simulated_community, "id",
#'   profiles = 2, priors = membership_priors(slope = 2), prior_only = TRUE, seed = 1
#' )
#' plot(implied)
#' @family mixed membership
#' @concept membership
#' @export
membership_priors <- function(intercept = 5, slope = 4, gap = 4, concentration = 1.5, effect = 1,
                              shape = c(shape = 2, rate = 0.25),
                              scale = c(meanlog = 0, sdlog = 1.5), standardise = TRUE) {
  deviations <- list(
    intercept = intercept, slope = slope, gap = gap, concentration = concentration, effect = effect
  )
  priors <- c(
    Map(check_number, deviations, names(deviations), lower = 1e-6, upper = 1e6),
    list(
      shape = check_positive_prior(shape), scale = check_positive_prior(scale),
      standardise = check_flag(standardise)
    )
  )
  structure(priors, class = "membership_priors")
}

#' @export
print.membership_priors <- function(x, ...) {
  normal <- function(name) sprintf("normal(0, sd = %g)", x[[name]])
  positive <- function(name) {
    family <- if (is_gamma_prior(x[[name]])) "gamma" else "log-normal"
    sprintf("%s(%s)", family, paste(names(x[[name]]), "=", x[[name]], collapse = ", "))
  }
  cat("Mixed membership priors,", if (x$standardise) "standardised\n" else "in the data's units\n")
  lines <- c(
    intercept = normal("intercept"), slope = normal("slope"), gap = paste0("half-", normal("gap")),
    concentration = normal("concentration"), effect = normal("effect"),
    shape = positive("shape"), scale = positive("scale")
  )
  cat(sprintf("  %s  %s\n", format(names(lines)), lines), sep = "")
  invisible(x)
}

#' Check a gamma or log-normal prior, and return it
#' @inheritParams check_number
#' @noRd
check_positive_prior <- function(x, name = rlang::caller_arg(x)) {
  for (family in list(c("shape", "rate"), c("meanlog", "sdlog"))) {
    named <- is.numeric(x) && length(x) == 2 && setequal(names(x), family)
    if (named && all(is.finite(x), x[setdiff(family, "meanlog")] > 0)) {
      return(x[family])
    }
  }
  stop_input("{.arg {name}} must be like c(shape = 2, rate = 1) or c(meanlog = 0, sdlog = 1).")
}

#' @describeIn check_positive_prior Which family a checked prior is.
#' @noRd
is_gamma_prior <- function(x) names(x)[1] == "shape"

#' The priors that the `priors` argument stands for
#' @param priors Its value.
#' @noRd
resolve_priors <- function(priors) {
  if (inherits(priors, "membership_priors")) {
    return(do.call(membership_priors, unclass(priors)))
  }
  if (check_choice(priors, c("default", "published")) == "default") {
    return(membership_priors())
  }
  membership_priors(10, 10, 10, 10, 10, c(shape = 1, rate = 1), c(shape = 1, rate = 0.1), FALSE)
}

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
