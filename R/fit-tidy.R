#' Fits as tidy tables
#'
#' Methods for broom's generics, which also let modelsummary tabulate a fit and `mice::pool()` pool
#' fits of imputed data.
#'
#' @param x A fit.
#' @param conf.int Whether to add the intervals from [confint()].
#' @param conf.level Their level.
#' @param newdata Rows to predict for, or `NULL` for the fit's own data.
#' @param ... For `augment()` with `newdata`, passed to `predict()`. Otherwise not used.
#' @return A tibble. `tidy()` has a row per coefficient; variances, proportions and other
#'   parameters that cannot be zero get no test. `glance()` has one row, in which `nobs` counts
#'   visits. `augment()` has the data's rows with `.fitted` and, for the fit's own data, `.resid`.
#' @examples
#' fit <- disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status)
#' tidy(fit, conf.int = TRUE)
#' glance(fit)
#' @concept shared
#' @name cogtraj_tidiers
NULL

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

# nolint start: object_name_linter. The names of these arguments are broom's.

#' @rdname cogtraj_tidiers
#' @export
tidy.cogtraj_fit <- function(x, conf.int = FALSE, conf.level = 0.95, ...) {
  estimates <- stats::coef(x)
  table <- tibble::tibble(
    term = names(estimates), estimate = unname(estimates), std.error = unname(sqrt(diag(vcov(x))))
  )
  if (inherits(x, "cogtraj_likelihood")) {
    testable <- unname(x$links) %in% c("identity", "atanh")
    table$statistic <- ifelse(testable, table$estimate / table$std.error, NA_real_)
    table$p.value <- 2 * stats::pnorm(-abs(table$statistic))
  }
  if (check_flag(conf.int)) {
    intervals <- unname(stats::confint(x, level = conf.level))
    table$conf.low <- intervals[, 1]
    table$conf.high <- intervals[, 2]
  }
  table
}

# nolint end

#' @rdname cogtraj_tidiers
#' @export
glance.cogtraj_fit <- function(x, ...) {
  table <- tibble::tibble(nobs = nobs(x), n_people = length(x$cohort$ids), converged = x$converged)
  if (inherits(x, "cogtraj_likelihood")) {
    table$df <- x$n_parameters
    table$logLik <- x$log_likelihood
    table$AIC <- stats::AIC(x)
    table$BIC <- stats::BIC(x)
    table$df.residual <- max(x$n_bic - x$n_parameters, 1)
  }
  table
}

#' @rdname cogtraj_tidiers
#' @export
augment.cogtraj_fit <- function(x, newdata = NULL, ...) {
  table <- tibble::as_tibble(newdata %||% x$data, .name_repair = "minimal")
  if (is.null(newdata)) {
    table$.fitted <- stats::fitted(x)
    table$.resid <- stats::residuals(x)
  } else {
    table$.fitted <- stats::predict(x, newdata, ...)$estimate
  }
  table
}
