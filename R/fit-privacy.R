#' A fit that can be shared
#'
#' @description
#' A fit holds the ids, and the columns of your data that its model uses, so sharing it shares them.
#' `strip_data()` takes out everything about any one person. What is left can be sent to another
#' site. It still prints, gives its `summary()` and coefficients, and predicts, classifies and
#' stages the people in `newdata`.
#'
#' Anything that needs the original people, such as `residuals()` and most plots, gives an error.
#' `update(fit, data = )` fits the same model to a cohort.
#'
#' A stripped fit keeps these summaries of the data: counts, means, medians, standard deviations and
#' ranges; the knots of splines; and the levels of factors. It also keeps any constants that its
#' formulas name.
#'
#' @param fit A fit from [growth_mixture()], [disease_progression()] or [mixed_membership()].
#' @return The fit, without its data.
#' @examples
#' fit <- disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status)
#' shared <- strip_data(fit)
#' disease_time(shared, data.frame(id = "new", status = "LMCI", month = 0, adas = 19))
#' @concept shared
#' @export
strip_data <- function(fit) {
  fit <- without_people(check_impersonal(check_fit(fit)))
  fit$whole <- NULL
  fit
}

#' @describeIn strip_data The same for a fit that is checked.
#' @noRd
without_people <- function(fit) {
  fit$overview <- overview(fit)
  if (inherits(fit, "cogtraj_likelihood")) fit$fingerprint <- fingerprint(fit)
  fit[c("data", "source", "people")] <- NULL
  kept <- c("size", "dropped", "late", "filled", "repeats", "blueprint")
  fit$cohort <- fit$cohort[names(fit$cohort) %in% kept]
  # A function of time that is no polynomial is a table of the visits' times.
  followers <- fit$cohort$blueprint$time$followers
  for (name in names(Filter(function(x) !is_polynomial(x) && !is_sparse(x), followers))) {
    times <- followers[[name]]$times
    grid <- seq(min(times), max(times), length.out = 1000)
    fit$cohort$blueprint$time$followers[[name]] <-
      list(times = grid, values = follow_time(followers[[name]], grid))
  }
  fit
}

#' Refuse a fit whose coefficients name people, and otherwise return it
#' @param fit A checked fit.
#' @noRd
check_impersonal <- function(fit) {
  blueprint <- fit$cohort$blueprint
  if (blueprint$id %in% part_columns(blueprint$parts[names(blueprint$parts) != "cluster"])) {
    stop_input("The model has a term in {.val {blueprint$id}}, so it describes particular people.")
  }
  fit
}

#' The summaries of its people that a fit's methods need, which a stripped fit has kept
#' @param fit A checked fit.
#' @noRd
overview <- function(fit) {
  fit$overview %||% summarise_people(fit)
}

#' @describeIn overview Each model's way to compute them.
#' @noRd
summarise_people <- function(fit) {
  UseMethod("summarise_people")
}

#' Refuse a stripped fit, and otherwise return it
#' @param fit A checked fit.
#' @noRd
check_people <- function(fit) {
  if (is.null(fit$data)) {
    stop_input(c(
      "This needs the people that the model was fitted to, and the fit holds no data on them.",
      i = "Use the original fit, or fit the model again with {.code update(fit, data = )}."
    ))
  }
  fit
}

#' The columns of a data frame that a cohort reads
#' @param data A plain data frame.
#' @param blueprint The cohort's blueprint.
#' @noRd
model_columns <- function(data, blueprint) {
  kept <- data[names(data) %in% c(blueprint$id, part_columns(blueprint$parts))]
  kept[] <- lapply(kept, function(x) if (is.atomic(x)) unname(x) else x)
  if (is.factor(kept[[blueprint$id]])) kept[[blueprint$id]] <- droplevels(kept[[blueprint$id]])
  # The rows were checked for copies, and may have differed only in the columns that now go.
  structure(
    kept,
    cogtraj_accepted = accepted_faults(data, list(copies = TRUE)), cogtraj_reduced = TRUE
  )
}

#' The data frame in which to look for further variables
#' @param fit A checked fit.
#' @param data The user's argument. By default it is the data frame that was fitted, of which only
#'   the process that made the fit has every column.
#' @noRd
source_data <- function(fit, data = NULL) {
  if (is.null(data)) recall(fit$source)$data %||% check_people(fit)$data else check_data(data)
}

#' @describeIn source_data The same, where it must have the very rows that were fitted.
#' @noRd
source_rows <- function(fit, data = NULL) {
  if (!is.null(data)) {
    same <- function(name) {
      identical(as.character(find_column(data, name)), as.character(fit$data[[name]]))
    }
    read <- c(fit$cohort$blueprint$id, part_columns(check_people(fit)$cohort$blueprint$parts))
    if (!all(vapply(read, same, logical(1)))) {
      stop_input("{.arg data} must have the rows that the model was fitted to, in the same order.")
    }
  }
  source_data(fit, data)
}

#' Fits for a table to carry: whole in this process, and stripped once the table is saved
#' @param fits A named list of fits, with `NULL` for any that failed.
#' @noRd
carried_fits <- function(fits) {
  structure(lapply(fits, carried_fit), class = c("cogtraj_fits", "list"))
}

#' @describeIn carried_fits One of them, which `check_fit()` makes whole again.
#' @noRd
carried_fit <- function(fit) {
  if (!is.null(fit)) replace(without_people(fit), "whole", list(hold(fit)))
}

#' @export
`[[.cogtraj_fits` <- function(x, i) {
  fit <- unclass(x)[[i]]
  recall(fit$whole) %||% fit
}

#' @export
`$.cogtraj_fits` <- function(x, name) {
  x[[name]]
}

#' @export
`[.cogtraj_fits` <- function(x, i) {
  structure(unclass(x)[i], class = class(x))
}
