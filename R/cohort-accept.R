#' Keep data that look faulty but are right
#'
#' @description
#' The fitters refuse three things that are usually mistakes, and that would move the estimates:
#'
#' * Values that look like codes for "missing", such as -9 or 999, or that stand far apart from all
#'   the rest of their column.
#' * A covariate that is missing at a person's early visits and known at later ones. Copying it back
#'   is right for their sex, but wrong for a treatment that began later.
#' * Rows that are copies of other rows.
#'
#' When you have checked the rows that the error names, and they are right, pass the data through
#' `accept_data()`. A fit remembers what was accepted, for `newdata` too.
#'
#' @param data A data frame.
#' @param values Names of columns whose values are all real.
#' @param fill_back Names of columns that never change, so that a later value holds for a person's
#'   earlier visits.
#' @param copies Whether identical rows are separate measurements.
#' @return `data`, marked. Some ways to subset or merge a data frame lose the mark, so do this last.
#' @examples
#' visits <- simulated_autopsy
#' visits$tangles[duplicated(visits$id, fromLast = TRUE)] <- NA
#' try(growth_mixture(cognition ~ time + tangles, visits, "id", classes = 1))
#' growth_mixture(cognition ~ time + tangles, accept_data(visits, fill_back = "tangles"), "id", 1)
#' @concept shared
#' @export
accept_data <- function(data, values = character(), fill_back = character(), copies = FALSE) {
  check_data(data)
  if (!is.character(values) || !is.character(fill_back)) {
    stop_input("{.arg values} and {.arg fill_back} must be names of columns, in quotes.")
  }
  lapply(c(values, fill_back), find_column, data = data)
  more <- list(values = values, fill_back = fill_back, copies = check_flag(copies))
  attr(data, "cogtraj_accepted") <- accepted_faults(data, more)
  data
}

#' What [accept_data()] has marked on a data frame
#' @param data A data frame.
#' @param more Further marks, in the form of the result.
#' @noRd
accepted_faults <- function(data, more = NULL) {
  own <- attr(data, "cogtraj_accepted")
  list(
    values = as.character(union(own$values, more$values)),
    fill_back = as.character(union(own$fill_back, more$fill_back)),
    copies = any(own$copies, more$copies)
  )
}

#' The call that accepts a fault, as text for a message
#' @param argument The name of an argument of [accept_data()].
#' @param value Its value.
#' @noRd
accepting <- function(argument, value) {
  sprintf("accept_data(data, %s = %s)", argument, deparse1(value))
}
