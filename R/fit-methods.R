#' Methods that every fit has
#'
#' @description
#' These work alike on fits from [growth_mixture()], [disease_progression()] and
#' [mixed_membership()]. Each fitter's page leads to its `summary()`, `predict()`, `plot()` and
#' `simulate()` methods.
#'
#' A fit is plain R data, so it can be saved with [saveRDS()] and sent to other processes. It holds
#' the ids and the columns that its model uses: **sharing a fit shares those data**, unless you
#' first use [strip_data()]. The R process that made a fit can also reach the other columns of its
#' data frame. Anywhere else, give `data` to a function that needs them.
#'
#' @param object,x,formula A fit.
#' @param formula. Changes to the formula, as for [stats::update.formula()].
#' @param ... For `update()`, arguments of the fitter to change, such as `classes = 3` or `data`.
#'   The rest, the seed too, stay as they were, apart from `threads`. Otherwise not used.
#' @param complete `FALSE` leaves out any coefficient that is `NA`, for not being identified.
#' @param use.fallback For code that passes it to any model. No fit needs a fallback.
#' @return `coef()` gives a named vector: the estimates or, for a Bayesian fit, the posterior
#'   medians. `vcov()` gives their covariance matrix, `nobs()` the number of visits used,
#'   `df.residual()` the number of people less the number of parameters (under a survey's design,
#'   clusters less strata), `formula()` the main formula, `model.frame()` the model's columns on
#'   the rows used, and `update()` a new fit.
#' @examples
#' fit <- growth_mixture(cognition ~ time, simulated_autopsy, "id", classes = 1, random = ~time)
#' coef(fit)
#' coef(update(fit, . ~ . + educ))
#' @concept shared
#' @name cogtraj_fit
NULL

#' @rdname cogtraj_fit
#' @export
coef.cogtraj_fit <- function(object, complete = TRUE, ...) {
  check_dots(...)
  coefficients <- check_fit(object)$coefficients
  coefficients[check_flag(complete) | !is.na(coefficients)]
}

#' @rdname cogtraj_fit
#' @importFrom stats vcov
#' @export
vcov.cogtraj_fit <- function(object, complete = TRUE, ...) {
  check_dots(...)
  kept <- names(stats::coef(object, complete))
  check_fit(object)$covariance[kept, kept, drop = FALSE]
}

#' @rdname cogtraj_fit
#' @importFrom stats nobs
#' @export
nobs.cogtraj_fit <- function(object, use.fallback = FALSE, ...) { # nolint: object_name_linter.
  check_dots(...)
  check_flag(use.fallback)
  check_fit(object)$cohort$size[["visits"]]
}

#' @rdname cogtraj_fit
#' @importFrom stats df.residual
#' @export
df.residual.cogtraj_fit <- function(object, ...) {
  check_dots(...)
  object <- check_fit(object)
  parameters <- object$n_parameters %||% length(object$coefficients)
  residual_df(object, object$cohort$size[["people"]], parameters)
}

#' The degrees of freedom of a fit's or a regression's design, or else what its people leave
#' @param x The fit or regression.
#' @param people,parameters Their numbers.
#' @noRd
residual_df <- function(x, people, parameters) {
  if (is.null(x$design)) max(people - parameters, 1) else design_df(x)
}

#' @rdname cogtraj_fit
#' @export
formula.cogtraj_fit <- function(x, ...) {
  check_dots(...)
  check_fit(x)$arguments$formula
}

#' @rdname cogtraj_fit
#' @importFrom stats model.frame
#' @export
model.frame.cogtraj_fit <- function(formula, ...) {
  check_dots(...)
  fit <- check_people(check_fit(formula))
  names <- union(fit$cohort$blueprint$id, part_columns(fit$cohort$blueprint$parts))
  rows <- sort(fit$cohort$rows)
  `row.names<-`(list2DF(lapply(fit$data[names], vctrs::vec_slice, rows)), rows)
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
