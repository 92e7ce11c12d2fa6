#' Inference from a maximum-likelihood fit
#'
#' Methods for fits from [growth_mixture()] and [disease_progression()].
#'
#' [BIC()] counts people for a growth mixture, as Mplus and lcmm do, and visits for a progression
#' fit, as its paper does. Given several fits, `AIC()` and `BIC()` refuse any that are not of the
#' same scores on the same rows.
#'
#' Intervals are Wald intervals. Those for variances and standard deviations are built on the log
#' scale, for proportions on the logit scale, and for correlations on Fisher's, so they stay in
#' range. A parameter on its boundary has no interval.
#'
#' @param object A fit.
#' @param parm Names or positions of coefficients. The default is all of them.
#' @param level The confidence level.
#' @param REML It must be `FALSE`.
#' @param k The penalty for each parameter.
#' @param ... For `AIC()` and `BIC()`, further fits. Otherwise not used.
#' @return `logLik()` gives a `logLik` object, and `confint()` a matrix with a row per coefficient.
#' @examples
#' fit <- disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status)
#' BIC(fit)
#' confint(fit)
#' @concept shared
#' @name cogtraj_likelihood
NULL

#' @rdname cogtraj_likelihood
#' @importFrom stats logLik
#' @export
logLik.cogtraj_likelihood <- function(object, REML = FALSE, ...) { # nolint: object_name_linter.
  if (check_flag(REML)) stop_input("{.arg REML} must be FALSE: the fit is by maximum likelihood.")
  check_dots(...)
  object <- check_fit(object)
  structure(object$log_likelihood, df = object$n_parameters, nobs = object$n_bic, class = "logLik")
}

#' @rdname cogtraj_likelihood
#' @export
confint.cogtraj_likelihood <- function(object, parm = NULL, level = 0.95, ...) {
  check_dots(...)
  object <- check_fit(object)
  errors <- sqrt(diag(vcov(object)))
  intervals <- wald_intervals(object$coefficients, errors, object$links, check_level(level))
  select_intervals(intervals, parm, level)
}

#' Wald intervals, each on the scale that suits its parameter
#' @param estimates Named estimates.
#' @param errors Their standard errors.
#' @param links For each, `"identity"`, `"log"`, `"logit"` or `"atanh"`.
#' @param level The confidence level.
#' @noRd
wald_intervals <- function(estimates, errors, links, level) {
  bounds <- function(estimate, error, link) {
    reach <- c(-1, 1) * stats::qnorm((1 + level) / 2) * error
    if (is.na(error)) {
      return(reach)
    }
    switch(link,
      identity = estimate + reach,
      log = sort(estimate * exp(reach / estimate), na.last = TRUE),
      logit = stats::plogis(stats::qlogis(estimate) + reach / (estimate * (1 - estimate))),
      atanh = tanh(atanh(estimate) + reach / (1 - estimate^2))
    )
  }
  t(mapply(bounds, estimates, errors, links))
}

#' The table that `anova()` methods return
#'
#' @param fits A list of likelihood fits of one class.
#' @param testable A function of a smaller and a larger fit that says whether a chi-square test of
#'   one against the other is valid. Other pairs get no p-value.
#' @param heading Lines to print above the table.
#' @noRd
likelihood_anova <- function(fits, testable, heading = character()) {
  if (identical(fits[["test"]], "Chisq")) fits$test <- NULL
  labels <- rlang::names2(fits)
  fits <- unname(Map(check_fit, fits, class(fits[[1]])[1], replace(labels, labels == "", "...")))
  if (length(fits) < 2) stop_input("{.fn anova} compares two or more fits. Give it another.")
  check_same_weights(fits)
  parameters <- vapply(fits, `[[`, numeric(1), "n_parameters")
  given <- order(parameters)
  fits <- fits[given]
  log_likelihoods <- vapply(fits, `[[`, numeric(1), "log_likelihood")
  statistic <- c(NA, 2 * diff(log_likelihoods))
  df <- c(NA, diff(parameters[given]))
  valid <- c(FALSE, mapply(testable, fits[-length(fits)], fits[-1])) & df > 0
  table <- data.frame(
    npar = parameters[given],
    AIC = vapply(fits, stats::AIC, numeric(1)),
    BIC = vapply(fits, stats::BIC, numeric(1)),
    logLik = log_likelihoods, Chisq = statistic, Df = df,
    "Pr(>Chisq)" = ifelse(valid, stats::pchisq(statistic, df, lower.tail = FALSE), NA_real_),
    row.names = paste("fit", given), check.names = FALSE
  )
  structure(table, heading = heading, class = c("anova", "data.frame"))
}

#' Refuse the argument that nlme's `VarCorr()` has for scaling its result
#' @param sigma Its value.
#' @noRd
check_no_sigma <- function(sigma) {
  if (!isTRUE(sigma == 1)) stop_input("{.arg sigma} has no effect on a cogtraj fit. Leave it out.")
}

#' @importFrom nlme fixef
#' @export
nlme::fixef

#' @importFrom nlme ranef
#' @export
nlme::ranef

#' @importFrom nlme VarCorr
#' @export
nlme::VarCorr
