#' @rdname cogtraj_fit
#' @export
update.cogtraj_fit <- function(object, formula. = NULL, ...) { # nolint: object_name_linter.
  object <- check_fit(object)
  fitter <- class(object)[1]
  changes <- list(...)
  unknown <- setdiff(rlang::names2(changes), names(formals(fitter)))
  if (length(unknown) > 0) stop_input("{.fn {fitter}} has no argument {.val {unknown}}.")

  arguments <- source_arguments(object)
  if (!is.null(formula.)) arguments$formula <- revise_formula(arguments$formula, formula.)
  arguments[names(changes)] <- changes
  arguments[setdiff(idle_arguments(object, arguments), names(changes))] <- NULL
  arguments$data <- source_data(object, changes[["data"]])
  # Passed by name, so that a traceback does not print the data.
  symbols <- lapply(rlang::set_names(names(arguments)), as.name)
  eval(as.call(c(as.name(fitter), symbols)), arguments)
}

#' A fit's arguments, with all that their formulas named if this process still has that
#' @param fit A checked fit.
#' @noRd
source_arguments <- function(fit) {
  formulas <- recall(fit$source)$formulas
  replace(fit$arguments, names(formulas), formulas)
}

#' The names of a fitter's arguments that have no effect, given the values of the others
#' @param fit A fit, which says whose they are.
#' @param arguments A list of the values.
#' @noRd
idle_arguments <- function(fit, arguments) {
  UseMethod("idle_arguments")
}

#' @export
idle_arguments.cogtraj_fit <- function(fit, arguments) {
  idle_event_arguments(arguments)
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
