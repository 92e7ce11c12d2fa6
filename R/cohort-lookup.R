#' Further variables for a fit's people or visits, with `NA` where they are not known
#'
#' @param cohort A fit's cohort.
#' @param data A data frame with the same id column.
#' @param formula A one-sided formula that lists the variables.
#' @param per `"person"`, for which any of a person's rows may hold the value, or `"visit"`, which
#'   gives a value for every row of `data`, used in the fit or not.
#' @return A named list of numeric vectors and factors.
#' @param baseline_by `NULL`, or a time column. A person's column that changes is then taken at
#'   their earliest time, and the attribute `baseline` says which variables read such a one.
#' @noRd
cohort_variables <- function(cohort, data, formula, per = "person", baseline_by = NULL) {
  part <- bind_part(design_part(formula), data)
  orders <- attr(part$terms, "order")
  if (any(orders > 1) || length(part$variables) > length(orders)) {
    stop_input("{.code {deparse1(formula)}} must list variables, joined by {.code +}.")
  }
  columns <- clean_columns(data, list(part))
  all_rows <- list(rows = seq_len(nrow(data)))
  check_stray_values(columns, all_rows, list(part), accepted_faults(data)$values)
  changing <- NULL
  if (per == "person") {
    people <- read_people(data, cohort$blueprint$id)
    rows <- first_row_of_each(people$person)[match(format_ids(cohort$ids), format_ids(people$ids))]
    if (anyNA(rows)) {
      absent <- sort(format_ids(cohort$ids[is.na(rows)]))
      stop_input("{.arg data} lacks {length(absent)} of the fit's people: {list_some(absent)}.")
    }
    if (isTRUE(baseline_by %in% names(data))) {
      changing <- setdiff(names(columns), constant_columns(columns, people$person))
    }
    columns[changing] <-
      lapply(columns[changing], at_earliest, clean_column(data, baseline_by), people$person)
    columns <- Map(function(x, name) {
      check_constant_within(x, people$person, people$ids, name)
      take_rows(first_known(x, people$person), rows)
    }, columns, names(columns))
  }
  values <- Map(function(code, label) {
    value <- as_kind(evaluate_variable(code, columns, part$env, label), "any", label)
    check_computed(value, columns[intersect(all.vars(code), names(columns))], label)
    if (is.factor(value)) value else as_number(value, label)
  }, part$variables, names(part$variables))
  reads <- function(code) any(all.vars(code) %in% changing)
  structure(values, baseline = unname(vapply(part$variables, reads, logical(1))))
}

#' A column with `NA` on all but each person's earliest rows
#' @param x,time,person Parallel vectors.
#' @noRd
at_earliest <- function(x, time, person) {
  time <- as.double(time)
  earliest <- time[first_row_of_each(person, order(time, na.last = NA))][person]
  replace(x, !(time == earliest) %in% TRUE, NA)
}

#' The columns that a fit read, cleaned and filled in, on the visits that it used
#' @param fit A fit.
#' @param parts Those of its parts whose columns are wanted.
#' @param names Those of the columns, if not all are.
#' @noRd
fitted_columns <- function(fit, parts = fit$cohort$blueprint$parts, names = part_columns(parts)) {
  blueprint <- fit$cohort$blueprint
  columns <- clean_columns(fit$data, parts, names)
  incomplete <- intersect(blueprint$constant, names(Filter(anyNA, columns)))
  if (length(incomplete) > 0) {
    person <- read_people(fit$data, blueprint$id)$person
    columns <- fill_within_people(columns, person, incomplete)
  }
  lapply(columns, take_rows, fit$cohort$rows)
}

#' A row that holds a column's median, or its commonest category
#' @param x A cleaned column.
#' @param rows The rows to look at.
#' @noRd
usual_row <- function(x, rows = seq_along(x)) {
  rows <- if (all(is.na(x[rows]))) which(!is.na(x)) else rows[!is.na(x[rows])]
  if (!is_categorical(x)) {
    return(rows[order(x[rows])[ceiling(length(rows) / 2)]])
  }
  rows[which.max(tabulate(match(x[rows], x[rows])))]
}

#' What the user called a one-variable part
#' @param cohort A cohort.
#' @param part The part's name.
#' @noRd
part_label <- function(cohort, part) {
  names(cohort$blueprint$parts[[part]]$variables)[1]
}
