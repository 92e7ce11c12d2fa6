fit_format <- 1L

#' Build a fit
#'
#' @param class The fitter's name, followed by `"cogtraj_likelihood"` for a maximum-likelihood fit.
#' @param arguments The fitter's evaluated arguments apart from `data`, with the seed resolved.
#'   `update()` calls the fitter with them.
#' @param data The user's data frame. All of it is kept, for functions that take further variables.
#' @param cohort The result of `read_cohort()`.
#' @param coefficients Named estimates, with unique names.
#' @param covariance Their covariance matrix, with `NA` for those that have no standard error.
#' @param problems Plain sentences, each saying how the fit failed to converge and what to try. They
#'   are given as a warning now, and shown again by `print_fit_notes()`.
#' @param notes Plain sentences that `print_fit_notes()` shows without a warning, such as a variance
#'   that is on its boundary.
#' @param ... The model's own fields. A likelihood fit needs `log_likelihood`, `n_parameters`,
#'   `n_bic` (the sample size for BIC) and `links` (see `wald_intervals()`).
#' @noRd
new_fit <- function(class, arguments, data, cohort, coefficients, covariance,
                    problems = character(), notes = character(), ...) {
  dimnames(covariance) <- list(names(coefficients), names(coefficients))
  # A saved fit must not bring the thread count of the machine that made it.
  arguments$threads <- NULL
  is_formula <- vapply(arguments, inherits, logical(1), "formula")
  arguments[is_formula] <- lapply(arguments[is_formula], capture_formula, data)
  if (length(problems) > 0) {
    bullets <- rlang::set_names(sprintf("{problems[%d]}", seq_along(problems)), "i")
    warn_cogtraj(c("The fit did not converge.", bullets), "cogtraj_warning_convergence")
  }
  fields <- list(
    format = fit_format, arguments = arguments, data = plain_data_frame(data), cohort = cohort,
    coefficients = coefficients, covariance = covariance,
    converged = length(problems) == 0, problems = problems, notes = notes, ...
  )
  structure(fields, class = c(class, "cogtraj_fit"))
}

#' A data frame's columns, without its groups, keys and pointers
#' @param data A data frame.
#' @noRd
plain_data_frame <- function(data) {
  columns <- lapply(data, identity)
  # A data.table's columns can be changed in place after the fit.
  if (inherits(data, "data.table")) columns <- rlang::duplicate(columns)
  structure(columns, class = "data.frame", row.names = .set_row_names(nrow(data)))
}

#' Check that an argument is a fit that this version can read, and return it
#' @param fit The argument's value.
#' @param class The fitter's name, or `"cogtraj_fit"` for any.
#' @param name The argument's name.
#' @noRd
check_fit <- function(fit, class = "cogtraj_fit", name = rlang::caller_arg(fit)) {
  if (!inherits(fit, class)) {
    wanted <- if (class == "cogtraj_fit") "cogtraj" else paste0(class, "()")
    stop_input("{.arg {name}} must be a fit from {wanted}, not {.obj_type_friendly {fit}}.")
  }
  if (fit$format > fit_format) {
    stop_input("{.arg {name}} was saved by a later version of cogtraj. Update the package.")
  }
  fit
}

#' Refuse to compare fits of different data
#' @param fits A list of fits whose cohorts have a part named `outcome`.
#' @noRd
check_same_rows <- function(fits) {
  by_id <- function(cohort) {
    outcome <- cohort$values$outcome
    scores <- lapply(seq_len(ncol(outcome)), function(k) outcome[, k])
    rows <- do.call(order_by_id, c(list(cohort), scores))
    ids <- format_ids(cohort$ids)
    people <- order(ids, method = "radix")
    list(ids[people], cohort$visits[people], lapply(scores, `[`, rows))
  }
  as_held <- function(cohort) list(cohort$ids, cohort$visits, cohort$values$outcome)
  agree <- function(form) {
    forms <- lapply(fits, function(fit) form(fit$cohort))
    all(vapply(forms, identical, logical(1), forms[[1]]))
  }
  # Fits of one data frame usually hold it in one order, which is far quicker to check.
  if (!agree(as_held) && !agree(by_id)) {
    visits <- vapply(fits, stats::nobs, integer(1))
    stop_input(c(
      "The fits are not of the same outcome on the same rows, so they cannot be compared.",
      i = "They use {visits} visits. Remove incomplete rows first, and then fit again."
    ))
  }
}
