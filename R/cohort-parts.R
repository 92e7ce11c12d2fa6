# A model asks the input layer for named parts. Each part lists expressions in the data's columns,
# says whether they belong to a visit or a person, and says what kind of value they must give.
# A row needs every part, but for one that is marked `may_lack`. A design that is marked
# `from_reference` is counted from its `reference_values()`.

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
  if (!intercept) attr(terms, "intercept") <- 1L
  variables <- as.list(attr(terms, "variables"))[-1]
  new_part("design", variables, per, environment(formula), terms = terms, intercept = intercept)
}

#' The left side of a formula
#'
#' @param formula A two-sided formula.
#' @param kind `"score"` gives a matrix with a named column per outcome, in which an ordered factor
#'   has its codes; `"state"` gives an ordered factor, or for several such a matrix.
#' @param several Whether `cbind(a, b)` is allowed. A row is then kept if it has any of them.
#' @noRd
outcome_part <- function(formula, kind = "score", several = FALSE) {
  left <- rlang::f_lhs(formula)
  variables <- if (rlang::is_call(left, "cbind")) as.list(left)[-1] else list(left)
  if (length(variables) == 0 || (length(variables) > 1 && !several)) {
    stop_input("This model takes one outcome, not {.code {deparse1(left)}}.")
  }
  lapply(variables, check_not_sum, several)
  part <- new_part(kind, variables, "visit", environment(formula), outcome = TRUE)
  repeated <- unique(names(part$variables)[duplicated(names(part$variables))])
  if (length(repeated) > 0) stop_input("{.val {repeated[1]}} is given twice as an outcome.")
  part
}

#' Refuse a bare sum of outcomes, which is how lcmm lists several
#' @param variable An outcome's expression.
#' @inheritParams outcome_part
#' @noRd
check_not_sum <- function(variable, several) {
  if (rlang::is_call(variable, "+", n = 2) && all(lengths(lapply(variable[-1], all.vars)) > 0)) {
    joint <- deparse1(as.call(c(quote(cbind), lapply(all.vars(variable), as.name))))
    stop_input(c(
      "The outcome {.code {deparse1(variable)}} could mean one total score, or several outcomes.",
      i = "For the total, write {.code I({deparse1(variable)})}.",
      i = if (several) "For several outcomes, write {.code {joint}}.",
      i = if (!several) "This model takes one outcome, not {.code {joint}}: fit each in turn."
    ))
  }
}

#' One vector
#'
#' @param variable A symbol or call. For a column's name use `as.name()`.
#' @param kind `"number"`; `"time"`, a number by which each person's rows are sorted; `"weight"`, a
#'   positive number; `"event"`, 0 or 1; `"status"`, that or a factor of causes; `"category"`, a
#'   factor; or `"any"`, a number or a factor.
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
#' @param has_random Whether the model has the argument `random`.
#' @noRd
check_plain_formula <- function(formula, has_random = FALSE) {
  if ("." %in% all.vars(formula)) {
    stop_input("A formula cannot use {.code .} here. Name each column.")
  }
  variables <- as.list(attr(stats::terms(formula), "variables"))[-1]
  if (any(vapply(variables, rlang::is_call, logical(1), "offset"))) {
    stop_input(c(
      "{.fn offset} is not supported. Leave it out.",
      i = "To take a known amount off a score, write the outcome as {.code I(score - amount)}."
    ))
  }
  special <- Find(function(x) rlang::is_call(x, c("strata", "cluster", "frailty", "tt")), variables)
  if (!is.null(special)) {
    stop_input(c(
      "{.code {deparse1(special)}} is not supported in a formula.",
      i = "Use the variable as a covariate. For clustered errors, give the fitter {.arg cluster}."
    ))
  }
  bar <- Find(function(x) rlang::is_call(x, c("|", "||")), variables)
  if (!is.null(bar)) {
    instead <- sprintf("random = ~%s, id = %s", deparse1(bar[[2]]), deparse1(deparse1(bar[[3]])))
    stop_input(c(
      "{.code {deparse1(formula)}} has a {.code |} term.",
      i = if (has_random) "In its place, give the arguments {.code {instead}}.",
      i = if (!has_random) "Leave it out: the model has its own differences between people.",
      i = "For a logical or, use {.code I(a | b)}."
    ))
  }
}

#' Record which columns a part reads, and cut it loose from the caller's environment
#' @param part A part.
#' @param data The user's data frame.
#' @noRd
bind_part <- function(part, data) {
  lapply(part$variables, check_variable_source, part$env, data)
  part$variables <- lapply(part$variables, fold_constants, part$env, data)
  used <- as.call(c(as.name("list"), unname(part$variables)))
  part$columns <- intersect(all.vars(used), names(data))
  keep <- function(value, name) check_not_data(value, name, data)
  part$env <- capture_names(used, part$env, names(data), keep)
  part
}

#' Refuse a variable that does not come from the data
#' @param variable A symbol or call.
#' @param env Where it was written.
#' @inheritParams bind_part
#' @noRd
check_variable_source <- function(variable, env, data) {
  env <- env %||% globalenv()
  read <- free_variables(variable)
  outside <- setdiff(read, names(data))
  is_constant <- function(name) exists(name, env) && !is.function(get(name, env))
  absent <- if (any(read %in% names(data))) {
    outside[!vapply(outside, exists, logical(1), env)]
  } else {
    c(Filter(Negate(is_constant), outside), deparse1(variable))
  }
  if (length(absent) > 0) stop_no_column(absent[1], data)
  if (any(c("is.na", "addNA") %in% all.names(variable))) {
    stop_input(c(
      "{.code {deparse1(variable)}} handles missing values, but rows that have them are dropped.",
      i = "Compute it as a column of the data, and use that column."
    ))
  }
}
