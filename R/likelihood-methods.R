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
#' range. A parameter that is on its boundary, or held fixed, has no interval.
#'
#' @section Constraints:
#' `constraints` holds coefficients at given values. Name them as [coef()] does. A name without its
#' class or outcome, such as `"var(time)"` or `"sd:brownian"`, stands for each of them. A variance
#' or standard deviation may be held at zero, and its covariances then are too. A held coefficient
#' has a variance of zero in [vcov()], and does not count in AIC or BIC. [anova()] tests a
#' constraint against the fit without it.
#'
#' @section Survey designs:
#' With `weights`, `cluster` or `strata`, standard errors are design-based, as from
#' `survey::svyglm()`. They take clusters as drawn with replacement, and each person as a cluster
#' unless `cluster` is given. Tests and intervals use the t distribution, on as many degrees of
#' freedom as there are clusters less strata. Every stratum needs two clusters. To analyse a
#' subgroup, set the others' scores to `NA` and keep their rows, so that their clusters still count.
#'
#' The log-likelihood is then a weighted one. AIC and BIC use it as it stands, as Mplus does, so
#' they are rough guides, and [anova()] gives no p-value.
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
  intervals <- wald_intervals(
    object$coefficients, standard_errors(object), reported_column(object, "link"),
    interval_reach(object, check_level(level))
  )
  select_intervals(intervals, parm, level)
}

#' Wald intervals, each on the scale that suits its parameter
#' @param estimates Named estimates.
#' @param errors Their standard errors.
#' @param links For each, `"identity"`, `"log"`, `"logit"` or `"atanh"`.
#' @param multiple The result of `interval_reach()`.
#' @noRd
wald_intervals <- function(estimates, errors, links, multiple) {
  bounds <- function(estimate, error, link) {
    reach <- c(-1, 1) * multiple * error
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
#'   one against the other is valid. Other pairs, and all under a survey's design, get no p-value.
#' @param heading Lines to print above the table.
#' @noRd
likelihood_anova <- function(fits, testable, heading = character()) {
  if (identical(fits[["test"]], "Chisq")) fits$test <- NULL
  labels <- rlang::names2(fits)
  fits <- unname(Map(check_fit, fits, class(fits[[1]])[1], replace(labels, labels == "", "...")))
  if (length(fits) < 2) stop_input("{.fn anova} compares two or more fits. Give it another.")
  check_same_weights(fits)
  check_same_measure(fits)
  parameters <- vapply(fits, `[[`, numeric(1), "n_parameters")
  given <- order(parameters)
  fits <- fits[given]
  log_likelihoods <- vapply(fits, `[[`, numeric(1), "log_likelihood")
  statistic <- c(NA, 2 * diff(log_likelihoods))
  df <- c(NA, diff(parameters[given]))
  sampled <- any(vapply(fits, function(fit) is_survey(fit$arguments), logical(1)))
  if (sampled) heading <- "Under a survey's design the statistic is not chi-square.\n"
  nested <- function(smaller, larger) {
    has_same_families(smaller, larger) && testable(smaller, larger)
  }
  valid <- c(FALSE, mapply(nested, fits[-length(fits)], fits[-1])) & df > 0 & !sampled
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
