#' Methods that every fit has
#'
#' @description
#' These work alike on fits from [growth_mixture()], [disease_progression()] and
#' [mixed_membership()]. Each fitter's page leads to its `summary()`, `predict()`, `plot()` and
#' `simulate()` methods.
#'
#' A fit is plain R data, so it can be saved with [saveRDS()] and sent to other processes. It holds
#' a copy of the whole data frame that it was fitted to: **sharing a fit shares the data**.
#'
#' @param object,x A fit.
#' @param formula. Changes to the formula, as for [stats::update.formula()].
#' @param ... For `update()`, arguments of the fitter to change, such as `classes = 3` or `data`.
#'   The rest, the seed too, stay as they were.
#' @return `coef()` gives a named vector: the estimates or, for a Bayesian fit, the posterior
#'   medians. `vcov()` gives their covariance matrix, `nobs()` the number of visits used,
#'   `formula()` the main formula, and `update()` a new fit.
#' @examples
#' fit <- growth_mixture(cognition ~ time, simulated_autopsy, "id", classes = 1, random = ~time)
#' coef(fit)
#' coef(update(fit, . ~ . + educ))
#' @concept shared
#' @name cogtraj_fit
NULL

#' @rdname cogtraj_fit
#' @export
coef.cogtraj_fit <- function(object, ...) {
  check_fit(object)$coefficients
}

#' @rdname cogtraj_fit
#' @importFrom stats vcov
#' @export
vcov.cogtraj_fit <- function(object, ...) {
  check_fit(object)$covariance
}

#' @rdname cogtraj_fit
#' @importFrom stats nobs
#' @export
nobs.cogtraj_fit <- function(object, ...) {
  length(object$cohort$rows)
}

#' @rdname cogtraj_fit
#' @export
formula.cogtraj_fit <- function(x, ...) {
  x$arguments$formula
}

#' @rdname cogtraj_fit
#' @export
update.cogtraj_fit <- function(object, formula. = NULL, ...) { # nolint: object_name_linter.
  fitter <- class(check_fit(object))[1]
  changes <- list(...)
  unknown <- setdiff(rlang::names2(changes), names(formals(fitter)))
  if (length(unknown) > 0) stop_input("{.fn {fitter}} has no argument {.val {unknown}}.")

  arguments <- c(object$arguments, list(data = object$data))
  arguments[names(changes)] <- changes
  if (!is.null(formula.)) {
    arguments$formula <- revise_formula(object$arguments$formula, formula.)
  }
  # Passed by name, so that a traceback does not print the data.
  symbols <- lapply(rlang::set_names(names(arguments)), as.name)
  eval(as.call(c(as.name(fitter), symbols)), arguments)
}

#' `update.formula()`, finding names where either formula found them
#' @param old A captured formula.
#' @param new The user's changes.
#' @noRd
revise_formula <- function(old, new) {
  if (!inherits(new, "formula")) stop_input("{.arg formula.} must be a formula, like . ~ . + age.")
  revised <- stats::update.formula(old, new)
  kept <- as.list(environment(old))
  kept <- kept[!names(kept) %in% all.names(new)]
  environment(revised) <- list2env(kept, parent = environment(new))
  revised
}

#' Class or profile membership of each person
#'
#' @param fit A fit from [growth_mixture()] or [mixed_membership()].
#' @param newdata New people's visits, or `NULL` for the people in the fit.
#' @param ... Passed to the method.
#' @return A data frame with the id, one column per class or profile, and the most likely one.
#' @examples
#' fit <- growth_mixture(cognition ~ time, simulated_autopsy, "id", classes = 2, random = ~time)
#' head(membership(fit))
#' @concept shared
#' @export
membership <- function(fit, newdata = NULL, ...) {
  UseMethod("membership")
}

#' Rows of a matrix of intervals, headed as `confint()` heads them
#' @param intervals A matrix with named rows and two columns.
#' @param parm Names, positions or `NULL`.
#' @param level The confidence level.
#' @noRd
select_intervals <- function(intervals, parm, level) {
  colnames(intervals) <- paste(format(50 * c(1 - level, 1 + level), trim = TRUE, digits = 4), "%")
  known <- if (is.numeric(parm)) seq_len(nrow(intervals)) else rownames(intervals)
  if (!all(parm %in% known)) stop_input("The fit has no coefficient {.val {setdiff(parm, known)}}.")
  intervals[parm %||% known, , drop = FALSE]
}
