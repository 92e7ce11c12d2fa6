# The default SDs, without and with persistence.
curve_priors <- cbind(intercept = c(5, 2.5), slope = c(4, 2), gap = c(4, 3))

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
#' The terms of any persistence always have normal priors. Their means and SDs are 2 and 2 for the
#' intercept, 1 and 0.5 for `closeness`, and 0 and 2 for `end`.
#'
#' To see what priors imply, fit with `prior_only = TRUE`.
#'
#' @param intercept,slope The standard deviations of normal priors, with mean zero, on a
#'   trajectory's logit when every term is at its mean, and on its other coefficients.
#'   `NULL` gives 5 and 4, or 2.5 and 2 with persistence. A visit then says less about the curves,
#'   and wider priors would fill the posterior with profiles whose chances jump from 0 to 1.
#' @param gap The same for each gap between thresholds, cut at zero. `NULL` gives 4, or 3 with
#'   persistence.
#' @param concentration,effect The same for the intercept and the other coefficients of the log
#'   Dirichlet parameters. `effect` is also that of the log hazard ratios.
#' @param shape,scale The priors of the Weibull parameters: `c(shape = , rate = )` for a gamma
#'   distribution or `c(meanlog = , sdlog = )` for a log-normal one. They hold at the mean of any
#'   covariates. The log weights of a piecewise or spline hazard are instead a random walk with
#'   steps of SD 1, and the last is normal about the crude rate's log, with SD 3.
#' @param standardise If `TRUE`, `slope` and `effect` apply to terms that have been centred, made
#'   uncorrelated and scaled to a standard deviation of one (those of hazards are only centred and
#'   scaled); `intercept` applies midway through the thresholds;
#'   and `scale` is in units of the geometric mean time from origin to exit. If `FALSE`,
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
membership_priors <- function(intercept = NULL, slope = NULL, gap = NULL, concentration = 1.5,
                              effect = 1, shape = c(shape = 2, rate = 0.25),
                              scale = c(meanlog = 0, sdlog = 1.5), standardise = TRUE) {
  deviations <- list(
    intercept = intercept, slope = slope, gap = gap, concentration = concentration, effect = effect
  )
  given <- !names(deviations) %in% colnames(curve_priors) | !vapply(deviations, is.null, logical(1))
  priors <- c(
    Map(check_number, deviations[given], names(deviations)[given], lower = 1e-6, upper = 1e6),
    list(
      shape = check_positive_prior(shape), scale = check_positive_prior(scale),
      standardise = check_flag(standardise)
    )
  )
  structure(priors, class = "membership_priors")
}

#' @export
print.membership_priors <- function(x, ...) {
  check_dots(...)
  normal <- function(name) {
    if (!is.null(x[[name]])) {
      return(sprintf("normal(0, sd = %g)", x[[name]]))
    }
    sds <- curve_priors[, name]
    sprintf("normal(0, sd = %g), or sd = %g with persistence", sds[1], sds[2])
  }
  cat("Mixed membership priors,", if (x$standardise) "standardised\n" else "in the data's units\n")
  lines <- c(
    intercept = normal("intercept"), slope = normal("slope"), gap = paste0("half-", normal("gap")),
    concentration = normal("concentration"), effect = normal("effect"),
    shape = describe_positive_prior(x$shape), scale = describe_positive_prior(x$scale)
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

#' @describeIn check_positive_prior It as text.
#' @noRd
describe_positive_prior <- function(x) {
  family <- if (is_gamma_prior(x)) "gamma" else "log-normal"
  sprintf("%s(%s)", family, paste(names(x), "=", x, collapse = ", "))
}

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

#' @describeIn resolve_priors The same, with the SDs that were left to depend on the model.
#' @noRd
complete_priors <- function(priors, persistent) {
  utils::modifyList(as.list(curve_priors[1 + persistent, ]), unclass(priors))
}
