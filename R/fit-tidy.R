#' Fits as tidy tables
#'
#' Methods for broom's generics, which also let modelsummary and `gtsummary::tbl_regression()`
#' tabulate a fit, and `mice::pool()` pool fits of imputed data.
#'
#' @param x A fit.
#' @param conf.int Whether to add the intervals from [confint()].
#' @param conf.level Their level. Giving it turns them on.
#' @param exponentiate Whether to give ratios in place of the coefficients that are their logs: the
#'   odds ratios of a growth mixture's `membership`, a progression model's `rate` terms (above 1 is
#'   slower), a mixed membership model's `membership` terms, and hazard ratios. The column
#'   `exponentiated` marks them, and their standard errors stay on the log scale.
#' @param effects `"fixed"` for the coefficients of curves and covariates, `"ran_pars"` for the
#'   variances, standard deviations and correlations, or both.
#' @param vcov For a maximum-likelihood fit, a covariance matrix to use in place of its own.
#' @param coef_rename,gof_map Passed by modelsummary, which applies them itself.
#' @param parametric,dfcom Passed by `mice::pool()`, which is given every coefficient.
#' @param row.names,optional As for [as.data.frame()].
#' @param newdata Rows to predict for, or `NULL` for the fit's own data.
#' @param data The data frame that was fitted, for a saved fit that no longer has all its columns.
#' @param ... For `augment()`, passed to `predict()`: `type` or `interval`, say. Otherwise not used.
#' @return A tibble. `tidy()` has a row per coefficient; variances, proportions and other
#'   parameters that cannot be zero get no test. `glance()` has one row, in which `nobs` counts
#'   visits. `augment()` has the data's rows with `.fitted`, any limits `.lower` and `.upper` and,
#'   where the outcome is given and the scale is not latent, `.resid`. `as.data.frame()` gives
#'   `tidy()`'s table, with intervals.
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
tidy.cogtraj_fit <- function(x, conf.int = !missing(conf.level), conf.level = 0.95,
                             exponentiate = FALSE, effects = c("fixed", "ran_pars"),
                             parametric = FALSE, dfcom = NULL, vcov = NULL, coef_rename = NULL,
                             ...) {
  check_dots(...)
  x <- check_fit(x)
  if (!check_flag(parametric)) check_idle("dfcom", "outside mice::pool()")
  # mice tidies each fit alone, and this argument is the only sign that it is the caller.
  if (parametric) warn_if_unaligned(x)
  vapply(effects, check_choice, character(1), c("fixed", "ran_pars"), "effects")
  if (!is.null(vcov)) x$covariance <- check_covariance(vcov, x)
  estimates <- stats::coef(x)
  errors <- unname(sqrt(diag(x$covariance)))
  table <- tibble::tibble(term = names(estimates), estimate = unname(estimates), std.error = errors)
  if (inherits(x, "cogtraj_likelihood")) {
    testable <- reported_column(x, "link") %in% c("identity", "atanh") &
      reported_column(x, "block") != "link"
    table <- wald_table(estimates, standard_errors(x), testable, design_df(x))
  }
  if (check_flag(conf.int)) {
    intervals <- unname(stats::confint(x, level = conf.level))
    table$conf.low <- intervals[, 1]
    table$conf.high <- intervals[, 2]
  }
  kinds <- coefficient_kinds(x)
  if (check_flag(exponentiate)) table <- exponentiate_rows(table, kinds == "log_ratio")
  table[parametric | ifelse(kinds == "variance", "ran_pars", "fixed") %in% effects, ]
}

# nolint end

#' A tidy table with Wald tests
#' @param estimates Named estimates.
#' @param errors Their standard errors.
#' @param testable Which of them could be zero.
#' @param df The degrees of freedom.
#' @noRd
wald_table <- function(estimates, errors, testable, df) {
  statistic <- unname(ifelse(testable, estimates / errors, NA_real_))
  tibble::tibble(
    term = names(estimates), estimate = unname(estimates), std.error = unname(errors),
    statistic = statistic, p.value = 2 * stats::pt(-abs(statistic), df)
  )
}

#' For each coefficient, whether it is a `"variance"` or the like, a `"log_ratio"`, or `"other"`
#' @param fit A checked fit.
#' @noRd
coefficient_kinds <- function(fit) {
  UseMethod("coefficient_kinds")
}

#' A user's covariance matrix, on the coefficients that are wanted of it
#' @param covariance A matrix for those, or for all of the fit's.
#' @param fit A checked fit.
#' @param terms Their names.
#' @noRd
check_covariance <- function(covariance, fit, terms = names(fit$coefficients)) {
  if (!inherits(fit, "cogtraj_likelihood")) {
    stop_input("A Bayesian fit's intervals come from its draws, so it takes no {.arg vcov}.")
  }
  covariance <- as.matrix(covariance)
  labels <- rownames(covariance) %||%
    if (nrow(covariance) == length(terms)) terms else names(fit$coefficients)
  if (!is.numeric(covariance) || !all(terms %in% labels, dim(covariance) == length(labels))) {
    stop_input("{.arg vcov} must be a covariance matrix, with the rows of {.code vcov(fit)}.")
  }
  covariance[match(terms, labels), match(terms, labels), drop = FALSE]
}

#' A tidy table with ratios in place of their logs
#' @param table The table.
#' @param rows Which of its rows hold such logs.
#' @noRd
exponentiate_rows <- function(table, rows) {
  if (!any(rows)) {
    stop_input("None of this fit's coefficients is the log of a ratio, to {.arg exponentiate}.")
  }
  columns <- intersect(c("estimate", "conf.low", "conf.high"), names(table))
  table[rows, columns] <- exp(table[rows, columns])
  table$exponentiated <- rows
  table
}

#' @rdname cogtraj_tidiers
#' @export
glance.cogtraj_fit <- function(x, gof_map = NULL, ...) {
  check_dots(...)
  x <- check_fit(x)
  people <- x$cohort$size[["people"]]
  table <- tibble::tibble(nobs = nobs(x), n_people = people, converged = x$converged)
  if (inherits(x, "cogtraj_likelihood")) {
    table$df <- x$n_parameters
    table$logLik <- x$log_likelihood
    table$AIC <- stats::AIC(x)
    table$BIC <- stats::BIC(x)
  }
  table$df.residual <- stats::df.residual(x)
  table
}

#' @rdname cogtraj_tidiers
#' @export
augment.cogtraj_fit <- function(x, newdata = NULL, data = NULL, ...) {
  x <- check_fit(x)
  if (!is.null(newdata)) check_idle("data", "beside `newdata`")
  rows <- plain_data_frame(newdata %||% source_rows(x, data))
  table <- tibble::as_tibble(c(rows), .name_repair = "minimal")
  added <- augmented_columns(x, newdata, ...)
  table[names(added)] <- added
  table
}

#' @rdname cogtraj_tidiers
#' @export
as.data.frame.cogtraj_fit <- function(x, row.names = NULL, # nolint: object_name_linter.
                                      optional = FALSE, ...) {
  as.data.frame.cogtraj_result(tidy(x, conf.int = TRUE), row.names, optional, ...)
}
