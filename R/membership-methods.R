#' Posterior draws of a mixed membership fit
#'
#' Methods that hand a fit to the posterior and bayesplot packages. The profiles of every draw are
#' numbered from slowest to fastest.
#'
#' @param x,object A fit from [mixed_membership()].
#' @param parm Names or numbers of parameters. The default is all.
#' @param level The probability of the central credible intervals.
#' @param pars The sampler's statistics to keep, in Stan's names. The default is all.
#' @param ... Not used.
#' @return `as_draws()` gives a `draws_array`, which posterior's other `as_draws_*()` functions
#'   convert. They read commas and square brackets as indices, so within a term's name those
#'   become semicolons and round brackets. `as.array()` gives iterations by chains by parameters,
#'   and `as.matrix()` pools the chains; bayesplot's `mcmc_*()` plots take either, or the fit
#'   itself. `confint()` gives a matrix of credible intervals. `nuts_params()` gives the sampler's
#'   statistics for bayesplot.
#' @examples
#' fit <- mixed_membership(diagnosis ~ age, simulated_community, "id", profiles = 1, seed = 1)
#' posterior::summarise_draws(posterior::as_draws(fit))
#' confint(fit)
#' @family mixed membership
#' @concept membership
#' @name membership_draws
NULL

#' @rdname membership_draws
#' @importFrom posterior as_draws
#' @export
as_draws.mixed_membership <- function(x, ...) {
  draws <- as.array(x, ...)
  names <- dimnames(draws)[[3]]
  term <- regexpr("(?<=\\[).*(?=,[0-9]+\\]$)", names, perl = TRUE)
  regmatches(names, term) <- chartr(",[]", ";()", regmatches(names, term))
  dimnames(draws)[[3]] <- names
  posterior::as_draws_array(draws)
}

#' @rdname membership_draws
#' @export
as.array.mixed_membership <- function(x, ...) {
  check_dots(...)
  check_fit(x)$draws
}

#' @rdname membership_draws
#' @export
as.matrix.mixed_membership <- function(x, ...) {
  pool_chains(as.array(x, ...))
}

#' @rdname membership_draws
#' @export
confint.mixed_membership <- function(object, parm = NULL, level = 0.95, ...) {
  check_dots(...)
  select_intervals(draw_intervals(as.matrix(object), check_level(level)), parm, level)
}

#' @rdname membership_draws
#' @exportS3Method bayesplot::nuts_params
nuts_params.mixed_membership <- function(object, pars = NULL, ...) { # nolint: object_name_linter.
  check_dots(...)
  values <- check_fit(object)$transitions
  if (is.null(values)) stop_input("Draws from the priors alone come from no sampler.")
  lapply(pars, check_choice, dimnames(values)[[3]], "pars")
  table <- expand.grid(
    Iteration = seq_len(nrow(values)), Chain = seq_len(ncol(values)),
    Parameter = dimnames(values)[[3]], KEEP.OUT.ATTRS = FALSE
  )
  table$Value <- ifelse(table$Parameter == "divergent__", values > 0, values)
  table[is.null(pars) | table$Parameter %in% pars, c("Chain", "Iteration", "Parameter", "Value")]
}

#' A row per draw, chain after chain
#' @param draws An array of iterations by chains by variables.
#' @noRd
pool_chains <- function(draws) {
  matrix(draws, ncol = dim(draws)[3], dimnames = list(NULL, dimnames(draws)[[3]]))
}

#' Central intervals: a row for each column of draws
#' @param draws A numeric matrix.
#' @param level Their probability.
#' @noRd
draw_intervals <- function(draws, level) {
  limits <- membership_intervals(draws, level, execution(resolve_threads()))
  dimnames(limits) <- list(colnames(draws), c("lower", "upper"))
  limits
}

#' Summarise a mixed membership fit
#'
#' `print()` shows the profiles' curves and the covariates' effects. `summary()` lists every
#' parameter with its credible interval and its diagnostics. Trust a row if its `rhat` is below 1.01
#' and its effective sizes (`ess_bulk`, `ess_tail`) are at least 400.
#'
#' @param object,x A fit from [mixed_membership()], or for `print()` also its summary.
#' @param level The probability of the central credible intervals.
#' @param digits Significant digits to print.
#' @param ... Not used.
#' @return `summary()` gives a list with a `print()` method. Its `parameters` are a data frame of
#'   posterior means, medians, standard deviations and intervals, with R-hat and the bulk and tail
#'   effective sizes. If the chains settled in different modes, `modes` holds each mode's medians.
#'   `glance()` gives one row, with the worst of those diagnostics and the number of divergences.
#' @examples
#' fit <- mixed_membership(diagnosis ~ age, simulated_community, "id", profiles = 1, seed = 1)
#' summary(fit)
#' glance(fit)
#' @family mixed membership
#' @concept membership
#' @export
summary.mixed_membership <- function(object, level = 0.95, ...) {
  check_dots(...)
  object <- check_fit(object)
  draws <- as.matrix(object)
  parameters <- data.frame(
    mean = colMeans(draws), median = stats::coef(object), sd = sqrt(diag(vcov(object))),
    draw_intervals(draws, check_level(level)), object$diagnostics
  )
  structure(
    list(
      fit = carried_fit(object), parameters = parameters, level = level,
      modes = mode_medians(object)
    ),
    class = "mixed_membership_summary"
  )
}

#' @rdname summary.mixed_membership
#' @export
glance.mixed_membership <- function(x, ...) {
  table <- NextMethod()
  x <- check_fit(x)
  table$profiles <- x$model$profiles
  table[c("rhat", "ess_bulk", "ess_tail", "divergences")] <- as.list(worst_diagnostics(x))
  table
}

#' @export
coefficient_kinds.mixed_membership <- function(fit) { # nolint: object_name_linter.
  ifelse(grepl("^(membership|hazard)\\[", names(fit$coefficients)), "log_ratio", "other")
}
