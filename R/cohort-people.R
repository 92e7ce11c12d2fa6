#' Who each row belongs to
#'
#' @param data A data frame.
#' @param id The name of the id column.
#' @return A list: `ids`, the distinct ids as given, sorted; and `person`, each row's position in
#'   them, or `NA` if it has no id.
#' @noRd
read_people <- function(data, id) {
  given <- plain_column(data, id)
  attr(given, "labels") <- NULL
  check_exact_ids(given, id)
  # match() and order() would read an integer64's bits as a double.
  key <- if (inherits(given, "integer64")) formatC(as.character(given), width = 20) else given
  first <- which(!duplicated(key) & !is.na(given))
  if (is.character(given) || is.factor(given)) {
    text <- as.character(given[first])
    trimmed <- trim_text(text, id)
    blank <- is.na(trimmed)
    check_no_markers(trimmed[!blank], id)
    check_distinct_text(text[!blank], trimmed[!blank], id)
    first <- first[!blank]
  }
  first <- first[order(key[first], method = "radix")]
  list(ids = given[first], person = match(key, key[first]))
}

#' Refuse numeric ids that may have been merged by rounding
#' @param ids The id column.
#' @param name Its name.
#' @noRd
check_exact_ids <- function(ids, name) {
  if (is.double(ids) && !is.object(ids) && any(abs(ids) >= 2^53, na.rm = TRUE)) {
    example <- format(ids[which(abs(ids) >= 2^53)[1]], scientific = FALSE)
    stop_input(c(
      "Column {.val {name}} has ids too large to be stored exactly as numbers, such as {example}.",
      i = "Different people may have been merged. Read the column as text."
    ))
  }
}

#' An id as text for a message or a label
#' @param ids Ids as given.
#' @noRd
format_ids <- function(ids) {
  if (is.double(ids) && !is.object(ids)) sprintf("%.15g", ids) else as.character(ids)
}

#' Each row's value taken from the first of that person's rows that has one
#' @param x A cleaned column.
#' @param person Each row's person.
#' @noRd
first_known <- function(x, person) {
  take_rows(x, first_rows(person, which(!is.na(x))))
}

#' For each row, the first of the rows in `among` that belongs to the same person
#' @param person Each row's person.
#' @param among Indices of rows.
#' @noRd
first_rows <- function(person, among = seq_along(person)) {
  among <- rev(if (anyNA(person)) among[!is.na(person[among])] else among)
  row <- rep(NA_integer_, max(0L, person, na.rm = TRUE))
  row[person[among]] <- among
  row[person]
}

#' Copy per-person values to the person's rows that lack them
#'
#' @param columns Cleaned columns.
#' @param person Each row's person.
#' @param candidates Names of the columns that may be per-person values. One counts as such if it
#'   changes within nobody.
#' @return A list: the `columns`, and the names of those that are `constant` within people.
#' @noRd
fill_within_people <- function(columns, person, candidates) {
  constant <- character()
  leading <- first_rows(person)
  for (name in candidates) {
    x <- columns[[name]]
    first <- if (anyNA(x)) first_known(x, person) else x[leading]
    if (!is.na(first_difference(first, x))) next
    constant <- c(constant, name)
    if (anyNA(x)) columns[[name]][is.na(x)] <- first[is.na(x)]
  }
  list(columns = columns, constant = constant)
}

#' The first position at which two vectors differ by more than rounding error, or `NA`
#' @param a,b Vectors of one type and length.
#' @noRd
first_difference <- function(a, b) {
  a <- unclass(a)
  b <- unclass(b)
  unequal <- if (identical(a, b)) integer() else which(a != b)
  if (is.double(a)) unequal <- unequal[abs(a[unequal] - b[unequal]) > 1e-12 * abs(a[unequal])]
  unequal[1]
}

#' Refuse a per-person value that changes within a person
#' @param x A vector, by row.
#' @param person Each row's person.
#' @param ids The people's ids.
#' @param name The variable's name.
#' @noRd
check_constant_within <- function(x, person, ids, name) {
  first <- first_known(x, person)
  row <- first_difference(first, x)
  if (!is.na(row)) {
    stop_input(c(
      "{.val {name}} must be the same on all of a person's rows.",
      x = "Person {.val {format_ids(ids[person[row]])}} has {.val {as.character(first[row])}} and
           {.val {as.character(x[row])}}."
    ))
  }
}

#' An order of rows that depends on their contents, and not on their order or the id labels
#'
#' Seeded results thus survive a shuffle. See src/core/row_order.h.
#'
#' @param person Each row's person.
#' @param keys A list of vectors to sort by, time first.
#' @noRd
canonical_order <- function(person, keys) {
  as_numbers <- function(key) {
    as.double(if (is.character(key)) match(key, sort(unique(key), method = "radix")) else key)
  }
  cohort_order_rows(person, lapply(keys, as_numbers)) + 1L
}
