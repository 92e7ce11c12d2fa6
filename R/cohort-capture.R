#' Copy what an expression needs from an environment into a small one of its own
#'
#' A fit must predict the same after the caller's variables have changed or gone, and must not carry
#' the rest of the caller's environment into a saved file.
#'
#' @param code A language object.
#' @param env Where it was written.
#' @param columns The names of the data's columns, which need no copy.
#' @param keep A function of a value and its name that says whether to copy it.
#' @param seen The user's functions that are being captured already, to end recursion.
#' @return An environment whose parent is base R.
#' @noRd
capture_names <- function(code, env, columns, keep, seen = character()) {
  env <- env %||% globalenv()
  variables <- setdiff(free_variables(code), columns)
  found <- c(
    mget(setdiff(all.names(code), all.vars(code)), env, "function", list(NULL), inherits = TRUE),
    mget(variables, env, ifnotfound = list(NULL), inherits = TRUE)
  )
  captured <- new.env(hash = FALSE, parent = baseenv())
  for (i in which(!names(found) %in% seen)) {
    name <- names(found)[i]
    value <- found[[i]]
    if (is.null(value) || identical(value, get0(name, baseenv(), inherits = FALSE))) next
    if (keep(value, name)) captured[[name]] <- capture_value(value, keep, c(seen, name))
  }
  captured
}

#' A value as `capture_names()` keeps it: a user's function gets a small environment too
#' @noRd
capture_value <- function(value, keep, seen) {
  if (!rlang::is_closure(value) || isNamespace(environment(value))) {
    return(value)
  }
  value <- utils::removeSource(value)
  definition <- call("function", formals(value), body(value))
  environment(value) <- capture_names(definition, environment(value), character(), keep, seen)
  environment(value)[[seen[length(seen)]]] <- value
  value
}

#' The variables that `code` reads from outside itself
#' @param code A language object.
#' @noRd
free_variables <- function(code) {
  if (!is.call(code)) {
    return(if (is.symbol(code)) setdiff(as.character(code), "") else character())
  }
  within <- function(parts) unique(as.character(unlist(lapply(parts, free_variables))))
  arguments <- as.list(code)[-1]
  switch(if (is.symbol(code[[1]])) as.character(code[[1]]) else "",
    "::" = character(),
    "$" = within(arguments[1]),
    "function" = setdiff(within(c(as.list(code[[2]]), code[[3]])), names(code[[2]])),
    "{" = setdiff(within(arguments), assigned_names(arguments)),
    within(c(if (is.call(code[[1]])) code[[1]], arguments))
  )
}

#' The names that statements set before anything has read them
#' @param statements A list of language objects.
#' @noRd
assigned_names <- function(statements) {
  read <- assigned <- character()
  for (statement in statements) {
    sets <- rlang::is_call(statement, c("<-", "=")) && is.symbol(statement[[2]])
    read <- c(read, free_variables(if (sets) statement[[3]] else statement))
    if (sets) assigned <- c(assigned, setdiff(as.character(statement[[2]]), read))
  }
  assigned
}

#' A formula that keeps only what it needs of its environment
#' @param formula A formula.
#' @param data The user's data frame.
#' @param with_data Whether to keep tables and long vectors, which may describe people.
#' @noRd
capture_formula <- function(formula, data, with_data = FALSE) {
  variables <- attr(stats::terms(formula), "variables")
  keep <- function(value, name) with_data || !(holds_table(value) || length(value) > 50)
  environment(formula) <- capture_names(variables, environment(formula), names(data), keep)
  formula
}

#' Whether a value is a data frame or an environment, or a list that holds one
#' @param x Anything.
#' @noRd
holds_table <- function(x) {
  is.data.frame(x) || is.environment(x) || (is.list(x) && any(vapply(x, holds_table, logical(1))))
}

#' An expression in which each part that reads only the caller's variables is replaced by its value
#'
#' `mean(cohort$age)` thus needs one number, and not the cohort.
#' @inheritParams capture_names
#' @param data The user's data frame.
#' @noRd
fold_constants <- function(code, env, data) {
  read <- free_variables(code)
  if (!is.call(code) || rlang::is_call(code, "function") || all(read %in% names(data))) {
    return(code)
  }
  if (any(read %in% names(data))) {
    calls <- c(FALSE, vapply(as.list(code)[-1], is.call, logical(1)))
    code[calls] <- lapply(as.list(code)[calls], fold_constants, env, data)
    return(code)
  }
  value <- compute(code, list(), env %||% globalenv(), deparse1(code))
  check_not_data(value, deparse1(code), data)
  value
}

#' Refuse data that a formula takes from outside the data frame
#' @param value What the formula names.
#' @param name How it does.
#' @param data The user's data frame.
#' @noRd
check_not_data <- function(value, name, data) {
  if (holds_table(value) || NROW(value) == nrow(data)) {
    stop_input(c(
      "The formula takes {.code {name}} from outside {.arg data}, so it cannot be matched to rows.",
      i = "Compute the term as a column of the data, and use that column."
    ))
  }
  TRUE
}
