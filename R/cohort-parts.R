# A model asks the input layer for named parts. Each part lists expressions in the data's columns,
# says whether they belong to a visit or a person, and says what kind of value they must give.

#' A design matrix
#'
#' @param formula A formula, of which the right side is used.
#' @param per `"visit"`, or `"person"` for one row per person.
#' @param intercept `FALSE` codes factors against an intercept and then leaves that column out.
#' @noRd
design_part <- function(formula, per = "visit", intercept = TRUE) {
  check_plain_formula(formula)
  # Only the right side, and none of the caller's environment, is kept.
  right <- rlang::new_formula(NULL, rlang::f_rhs(formula), baseenv())
  terms <- stats::terms(right)
  if (!is.null(attr(terms, "offset"))) {
    stop_input("{.fn offset} is not supported. Subtract the offset from the outcome instead.")
  }
  if (!intercept) attr(terms, "intercept") <- 1L
  variables <- as.list(attr(terms, "variables"))[-1]
  new_part("design", variables, per, environment(formula), terms = terms, intercept = intercept)
}

#' The left side of a formula
#'
#' @param formula A two-sided formula.
#' @param kind `"number"` gives a matrix with a named column per outcome; `"state"` gives an ordered
#'   factor.
#' @param several Whether `cbind(a, b)` is allowed. A row is then kept if it has any of them.
#' @noRd
outcome_part <- function(formula, kind = "number", several = FALSE) {
  left <- rlang::f_lhs(formula)
  variables <- if (rlang::is_call(left, "cbind")) as.list(left)[-1] else list(left)
  if (length(variables) == 0 || (length(variables) > 1 && !several)) {
    stop_input("This model takes one outcome, not {.code {deparse1(left)}}.")
  }
  new_part(kind, variables, "visit", environment(formula), outcome = TRUE)
}

#' One vector
#'
#' @param variable A symbol or call. For a column's name use `as.name()`.
#' @param kind `"number"`; `"time"`, a number by which each person's rows are sorted; `"weight"`, a
#'   positive number; `"event"`, 0 or 1; `"category"`, a factor; or `"any"`, a number or a factor.
#' @param per `"visit"`, or `"person"` for one value per person.
#' @param env Where to find the functions and constants that `variable` uses.
#' @noRd
value_part <- function(variable, kind = "number", per = "visit", env = baseenv()) {
  new_part(kind, list(variable), per, env)
}

#' @describeIn value_part The fields that all parts have.
#' @noRd
new_part <- function(kind, variables, per, env, outcome = FALSE, ...) {
  labels <- rlang::names2(variables)
  labels[labels == ""] <- vapply(variables[labels == ""], deparse1, character(1))
  names(variables) <- labels
  list(kind = kind, variables = variables, per = per, env = env, outcome = outcome, ...)
}

#' Refuse formula syntax that belongs to other packages, and would be misread
#' @param formula A formula.
#' @noRd
check_plain_formula <- function(formula) {
  if ("." %in% all.vars(formula)) {
    stop_input("A formula cannot use {.code .} here. Name each column.")
  }
  operators <- c("+", "-", "*", ":", "(", "~")
  has_bar <- function(x) {
    rlang::is_call(x, c("|", "||")) ||
      (rlang::is_call(x, operators) && any(vapply(as.list(x)[-1], has_bar, logical(1))))
  }
  if (has_bar(rlang::f_rhs(formula))) {
    stop_input(c(
      "{.code {deparse1(formula)}} has a {.code |} term.",
      i = "Leave it out: people are named by {.arg id}. For a logical or, use {.code I(a | b)}."
    ))
  }
}

#' Record which columns a part reads, and cut it loose from the caller's environment
#' @param part A part.
#' @param data The user's data frame.
#' @noRd
bind_part <- function(part, data) {
  used <- as.call(c(as.name("list"), unname(part$variables)))
  part$columns <- intersect(all.vars(used), names(data))
  part$env <- capture_names(used, part$env, data)
  for (variable in part$variables) check_variable_source(variable, part$env, names(data))
  part
}

#' Refuse a variable that does not come from the data
#' @param variable A symbol or call.
#' @param env The result of `capture_names()`.
#' @param columns The names of the data's columns.
#' @noRd
check_variable_source <- function(variable, env, columns) {
  outside <- setdiff(free_variables(variable), columns)
  is_constant <- function(name) exists(name, env) && !is.function(get(name, env))
  absent <- if (any(all.vars(variable) %in% columns)) {
    outside[!vapply(outside, exists, logical(1), env)]
  } else {
    c(Filter(Negate(is_constant), outside), outside, deparse1(variable))[1]
  }
  if (length(absent) > 0) stop_input("The data have no column {.val {absent[1]}}.")
  if (any(c("is.na", "addNA") %in% all.names(variable))) {
    stop_input(c(
      "{.code {deparse1(variable)}} handles missing values, but rows that have them are dropped.",
      i = "Compute it as a column of the data, and use that column."
    ))
  }
}
