fit_format <- 2L

#' Build a fit
#'
#' @param class The fitter's name, and any further classes.
#' @param arguments The fitter's evaluated arguments apart from `data`, with the seed resolved.
#'   `update()` calls the fitter with them.
#' @param data The user's data frame. The fit keeps the columns that it reads, and a ticket for
#'   the rest (see `source_data()`).
#' @param cohort The result of `read_cohort()`.
#' @param coefficients Named estimates, with unique names.
#' @param covariance Their covariance matrix, with `NA` for those that have no standard error.
#' @param problems Plain sentences, each saying how the fit failed to converge and what to try. They
#'   are given as a warning now, and shown again by `print_fit_body()`.
#' @param notes Plain sentences that `print_fit_body()` shows without a warning, such as a variance
#'   that is on its boundary.
#' @param ... The model's own fields.
#' @noRd
new_fit <- function(class, arguments, data, cohort, coefficients, covariance,
                    problems = character(), notes = character(), ...) {
  dimnames(covariance) <- list(names(coefficients), names(coefficients))
  # A saved fit must not bring the thread count of the machine that made it.
  arguments$threads <- NULL
  warn_sentences("The fit did not converge.", problems, "cogtraj_warning_convergence")
  data <- plain_data_frame(data)
  is_formula <- vapply(arguments, inherits, logical(1), "formula")
  source <- list(data = data, formulas = lapply(arguments[is_formula], capture_formula, data, TRUE))
  arguments[is_formula] <- lapply(arguments[is_formula], capture_formula, data)
  fields <- list(
    format = fit_format, arguments = arguments, data = model_columns(data, cohort$blueprint),
    source = hold(source), cohort = cohort,
    coefficients = coefficients, covariance = covariance,
    converged = length(problems) == 0, problems = problems, notes = notes,
    version = unname(getNamespaceVersion("cogtraj")), ...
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
  structure(
    columns,
    class = "data.frame", row.names = .set_row_names(nrow(data)),
    cogtraj_accepted = attr(data, "cogtraj_accepted"),
    cogtraj_reduced = attr(data, "cogtraj_reduced")
  )
}

#' Check that an argument is a fit, and return it in the current format
#'
#' Every function that takes a fit goes on with this result.
#'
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
  if (fit$format < fit_format) upgrade_fit(fit) else recall(fit$whole) %||% fit
}

#' Bring a fit of format 1 up to date, with its numbers unchanged
#'
#' Each model's method goes on from this one's result.
#' @param fit A fit.
#' @noRd
upgrade_fit <- function(fit) {
  UseMethod("upgrade_fit")
}

#' @export
upgrade_fit.cogtraj_fit <- function(fit) {
  # Its data were used as they stood, and must still be.
  read <- intersect(part_columns(fit$cohort$blueprint$parts), names(fit$data))
  fit$data <- accept_data(fit$data, read, read, copies = TRUE)
  fit$cohort$blueprint$accepted <- accepted_faults(fit$data)
  fit$cohort[c("size", "filled", "repeats")] <- list(
    c(people = length(fit$cohort$ids), visits = length(fit$cohort$rows)), integer(), 0L
  )
  fit$version <- fit[["version"]] %||% "0.1.0"
  fit$format <- fit_format
  fit
}
