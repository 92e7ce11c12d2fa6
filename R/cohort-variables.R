#' Evaluate one of a part's variables
#' @param code A symbol or call.
#' @param columns Cleaned columns.
#' @param env The part's environment.
#' @param label The variable's name in messages.
#' @noRd
evaluate_variable <- function(code, columns, env, label = deparse1(code)) {
  if (is.symbol(code)) {
    return(columns[[as.character(code)]])
  }
  # A column's value labels do not describe what is computed from it.
  codes <- lapply(columns[intersect(all.vars(code), names(columns))], `attr<-`, "labels", NULL)
  compute(code, codes, env, label)
}

#' @describeIn evaluate_variable `eval()`, with an error that names the variable.
#' @noRd
compute <- function(code, columns, env, label) {
  tryCatch(eval(code, columns, env), error = function(error) {
    stop_input(c("{.code {label}} could not be computed.", x = "{conditionMessage(error)}"))
  })
}

#' Fix whatever an expression learns from the data, so that it means the same for new rows
#'
#' That covers a spline's knots and the like, at any depth, and summaries such as `mean(age)`.
#'
#' @param code A symbol, call or constant.
#' @inheritParams evaluate_variable
#' @param nested Whether `code` is an argument of another call.
#' @noRd
freeze_variable <- function(code, columns, env, nested = FALSE) {
  reads_data <- function(x) {
    is.call(x) && !rlang::is_call(x, "function") && any(all.vars(x) %in% names(columns))
  }
  if (!reads_data(code)) {
    return(code)
  }
  value <- evaluate_variable(code, columns, env)
  if (nested && NROW(value) != length(columns[[1]])) {
    return(value)
  }
  inner <- c(FALSE, vapply(as.list(code)[-1], reads_data, logical(1)))
  code[inner] <- lapply(as.list(code)[inner], freeze_variable, columns, env, nested = TRUE)
  if (nested && is_factor_call(code)) {
    return(call("factor", code, levels = levels(value)))
  }
  if (is.matrix(value)) predict_call(value, code, env) else code
}

#' `makepredictcall()`, which knows functions by their bare names and arguments by their full ones
#' @param value What `code` gave.
#' @inheritParams freeze_variable
#' @noRd
predict_call <- function(value, code, env) {
  name <- code[[1]]
  definition <- eval(name, env)
  if (!rlang::is_closure(definition) || rlang::is_call(code, "I")) {
    return(code)
  }
  code <- match.call(definition, code)
  code[[1]] <- if (rlang::is_call(name, "::")) name[[3]] else name
  code <- stats::makepredictcall(value, code)
  code[[1]] <- name
  code
}

#' Refuse an expression whose value for one row depends on the others, such as `rank(age)`
#' @param value What `code` gives on all rows.
#' @param cohort The arranged cohort.
#' @inheritParams evaluate_variable
#' @noRd
check_row_by_row <- function(code, value, columns, cohort, env, label) {
  count <- length(cohort$rows)
  if (NROW(value) != count) {
    stop_input("{.code {label}} must give one value per row, but gives {NROW(value)} for {count}.")
  }
  if (is.symbol(code)) {
    return(invisible())
  }
  columns <- columns[intersect(all.vars(code), names(columns))]
  plain <- function(x) if (is.factor(x)) levels(x)[x] else as.vector(x)
  agrees <- function(rows) {
    alone <- plain(tryCatch(
      suppressWarnings(evaluate_variable(code, lapply(columns, take_rows, rows), env)),
      cogtraj_error = function(error) NULL
    ))
    together <- plain(take_rows(value, rows))
    missing <- length(alone) == length(together) && all(is.na(c(alone, together)))
    missing || identical(alone, together) || isTRUE(all.equal(alone, together))
  }
  # A value that is drawn from a person's other rows, however rare, changes in one of these.
  selections <- list(
    as_given = order(cohort$rows), first = first_visits(cohort), last = last_visits(cohort),
    few = thin_evenly(rev(seq_len(count)), min(5, ceiling(count / 2)))
  )
  if (!all(vapply(selections, agrees, logical(1)))) {
    stop_input(c(
      "{.code {label}} depends on more than each row's own values, so new rows cannot be matched.",
      i = "Compute it as a column of the data, and use that column."
    ))
  }
}

#' Refuse a computed value that is missing or infinite although its inputs are not
#' @param value A vector or matrix.
#' @param inputs The cleaned columns that it was computed from.
#' @param label The variable's name.
#' @noRd
check_computed <- function(value, inputs, label) {
  broken <- if (is.numeric(value)) !is.finite(value) else is.na(value)
  if (is.matrix(broken)) broken <- rowSums(broken) > 0
  if (!any(broken)) {
    return(invisible())
  }
  row <- which(broken & !Reduce(`|`, lapply(inputs, is.na)))[1]
  if (!is.na(row)) {
    example <- paste(names(inputs), "is", vapply(inputs, function(x) format(x[row]), ""))
    stop_input("{.code {label}} is missing or infinite where {example}.")
  }
}
