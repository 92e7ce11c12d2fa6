#' The rows that lack a person, or something that the needed parts read
#' @param columns Cleaned columns.
#' @param people The result of `read_people()`.
#' @param parts The bound parts that are needed.
#' @noRd
incomplete_rows <- function(columns, people, parts) {
  # A lone FALSE stands for all rows, so that complete data cost nothing.
  any_missing <- function(vectors) Reduce(`|`, lapply(Filter(anyNA, vectors), is.na), FALSE)
  incomplete <- any_missing(list(people$person))
  for (part in Filter(function(part) is.null(part$may_lack), parts)) {
    # One of several outcomes is enough.
    sets <- if (part$outcome) lapply(part$variables, all.vars) else list(part$columns)
    lacking <- lapply(sets, function(set) any_missing(columns[intersect(set, names(columns))]))
    incomplete <- incomplete | Reduce(`&`, lacking)
  }
  which(incomplete)
}

#' Put the usable rows in an order that depends on their contents alone, and index their people
#'
#' Seeded results thus survive a shuffle of the rows, or new ids. See src/core/row_order.h.
#'
#' @inheritParams incomplete_rows
#' @param times The result of `visit_times()`.
#' @param dropped The result of `incomplete_rows()`.
#' @param threads A checked thread count.
#' @noRd
arrange_cohort <- function(columns, people, times, dropped, threads) {
  count <- length(people$person)
  keep <- function(x) if (length(dropped) > 0) take_rows(x, -dropped) else x
  columns <- lapply(columns, keep)
  keys <- lapply(c(if (!is.null(times)) list(keep(times)), columns), as_sort_key)
  sorted <- cohort_order_rows(keep(people$person), keys, execution(threads))
  list(
    rows = keep(seq_len(count))[sorted$rows],
    person = rep.int(seq_along(sorted$counts), sorted$counts),
    ids = people$ids[sorted$people],
    visits = sorted$counts,
    id_order = order(sorted$people),
    n_rows = count,
    size = c(people = length(sorted$people), visits = length(sorted$rows)),
    dropped = c(rows = length(dropped), people = length(people$ids) - length(sorted$people))
  )
}

#' Each row's time, or `NULL` if no part says what that is
#' @inheritParams incomplete_rows
#' @param dropped Rows to pass over, which get `NA`.
#' @noRd
visit_times <- function(columns, parts, dropped) {
  part <- Find(function(part) part$kind == "time", parts)
  if (is.null(part)) {
    return(NULL)
  }
  columns <- columns[part$columns]
  times <- rep(NA_real_, length(columns[[1]]))
  rows <- if (length(dropped) > 0) -dropped else TRUE
  label <- names(part$variables)
  time <- evaluate_variable(part$variables[[1]], lapply(columns, take_rows, rows), part$env, label)
  if (NROW(time) == length(times) - length(dropped)) {
    replace(times, rows, as_kind(time, "time", label))
  }
}

#' A cleaned column as doubles, or as integers with none missing
#' @param x The column.
#' @noRd
as_sort_key <- function(x) {
  if (is.character(x)) x <- match(x, sort(unique(x), method = "radix"))
  if (is.logical(x) || anyNA(x)) as.double(x) else x
}

#' Refuse a row that has data but no id
#' @param person Each row's person.
#' @param columns Cleaned columns.
#' @param id The name of the id column.
#' @noRd
check_ids_present <- function(person, columns, id) {
  rows <- if (anyNA(person)) which(is.na(person))
  rows <- rows[Reduce(`|`, lapply(columns, function(x) !is.na(x[rows])), FALSE)]
  if (length(rows) > 0) {
    stop_input(c(
      "Column {.val {id}} is missing on {length(rows)} row{?s} with data, first in row {rows[1]}.",
      i = "Every visit needs an id. Fill it in, or remove the row."
    ))
  }
}

#' Say why no row can be used
#' @param columns Cleaned columns.
#' @noRd
stop_no_rows <- function(columns) {
  missing <- vapply(columns, function(x) sum(is.na(x)), integer(1))
  worst <- which.max(missing)
  stop_input(c(
    "No row has all the values that the model needs.",
    x = if (length(worst) > 0) "{.val {names(worst)}} is missing on {missing[[worst]]} row{?s}."
  ))
}

#' One message on what was dropped, what was filled in, and which visits share a time
#' @inheritParams count_filled
#' @param columns The filled columns that rows need.
#' @param dropped The result of `incomplete_rows()`.
#' @param repeated The result of `repeated_visits()`.
#' @noRd
report_rows <- function(cohort, columns, dropped, repeated) {
  causes <- names(Filter(function(x) anyNA(x[dropped]), columns))
  rows <- cohort$dropped[["rows"]]
  people <- cohort$dropped[["people"]]
  ids <- format_ids(cohort$ids[intersect(cohort$id_order, cohort$person[repeated])])
  counted <- function(count, one, more) paste(count, if (count == 1) one else more)
  lines <- c(
    i = if (rows > 0) {
      sprintf(
        "Dropped %s and %s, for missing values in %s.", counted(rows, "row", "rows"),
        counted(people, "person", "people"), join_items(encodeString(causes, quote = "\""), "and")
      )
    },
    i = if (length(cohort$filled) > 0) {
      sprintf("Filled in values from each person's other rows: %s.", describe_filled(cohort))
    },
    i = if (length(repeated) > 0) {
      sprintf(
        "%s the id and time of another, and %s used as well. %s: %s.",
        counted(length(repeated), "row repeats", "rows repeat"),
        if (length(repeated) == 1) "is" else "are",
        "Check that each of these ids is one person", list_some(ids)
      )
    }
  )
  # Most real cohorts get this message, and cli's markup would take longer than a small fit.
  if (length(lines) > 0) rlang::inform(lines, c("cogtraj_message_rows", "cogtraj_message"))
}
