#' Copy what an expression needs from an environment into a small one of its own
#'
#' A fit must predict the same after the caller's variables have changed or gone, and must not carry
#' the rest of the caller's environment into a saved file.
#'
#' @param code A language object.
#' @param env Where it was written.
#' @param data A data frame whose columns need no copy, or `NULL`.
#' @param seen The user's functions that are being captured already, to end recursion.
#' @return An environment whose parent is base R.
#' @noRd
capture_names <- function(code, env, data = NULL, seen = character()) {
  env <- env %||% globalenv()
  variables <- setdiff(free_variables(code), names(data))
  found <- c(
    mget(setdiff(all.names(code), all.vars(code)), env, "function", list(NULL), inherits = TRUE),
    mget(variables, env, ifnotfound = list(NULL), inherits = TRUE)
  )
  captured <- new.env(hash = FALSE, parent = baseenv())
  for (i in which(!names(found) %in% seen)) {
    name <- names(found)[i]
    if (!is.null(found[[i]]) && !identical(found[[i]], get0(name, baseenv(), inherits = FALSE))) {
      captured[[name]] <- capture_value(found[[i]], c(seen, name))
    }
  }
  captured
}

#' A value as `capture_names()` keeps it: a user's function gets a small environment too
#' @noRd
capture_value <- function(value, seen) {
  if (!rlang::is_closure(value) || isNamespace(environment(value))) {
    return(value)
  }
  value <- utils::removeSource(value)
  definition <- call("function", formals(value), body(value))
  environment(value) <- capture_names(definition, environment(value), seen = seen)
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
#' @noRd
capture_formula <- function(formula, data) {
  sides <- as.call(c(as.name("list"), as.list(formula)[-1]))
  environment(formula) <- capture_names(sides, environment(formula), data)
  formula
}
