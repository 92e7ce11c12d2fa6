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
  # Unused levels would name people who are not in the data.
  if (is.factor(given)) given <- droplevels(given)
  # An integer64's bits would be read as a double.
  key <- if (inherits(given, "integer64")) {
    replace(formatC(as.character(given), width = 20), is.na(given), NA)
  } else if (is.character(given)) {
    enc2utf8(given)
  } else {
    unclass(given)
  }
  person <- vctrs::vec_rank(as.vector(key), ties = "dense", incomplete = "na")
  ids <- given[first_row_of_each(person)]
  if (!is.character(given) && !is.factor(given)) {
    return(list(ids = ids, person = person))
  }
  trimmed <- trim_text(as.character(ids), id)
  named <- !is.na(trimmed)
  check_no_markers(trimmed[named], id)
  check_distinct_text(as.character(ids)[named], trimmed[named], id)
  list(ids = ids[named], person = replace(cumsum(named), !named, NA)[person])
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
  if (!is.double(ids) || is.object(ids)) {
    return(enc2utf8(as.character(ids)))
  }
  sprintf(c("%.15g", "%.0f")[1 + (ids == round(ids)) %in% TRUE], ids)
}

#' Each row's value taken from the first of that person's rows that has one
#' @param x A cleaned column.
#' @param person Each row's person.
#' @noRd
first_known <- function(x, person) {
  take_rows(x, first_row_of_each(person, which(!is.na(x)))[person])
}

#' For each person, the first of their rows that is in `among`
#' @param person Each row's person.
#' @param among Indices of rows, or `NULL` for all.
#' @noRd
first_row_of_each <- function(person, among = NULL) {
  cohort_first_rows(person, among)
}

#' The names of the columns that change within nobody
#' @param columns Cleaned columns.
#' @param person Each row's person.
#' @noRd
constant_columns <- function(columns, person) {
  as.character(names(Filter(function(x) is.na(first_change(x, person)), columns)))
}

#' The first row that differs from its person's first value by more than rounding error, or `NA`
#' @inheritParams first_known
#' @noRd
first_change <- function(x, person) {
  if (!typeof(x) %in% c("double", "integer")) x <- match(x, unique(x), incomparables = NA)
  cohort_first_change(x, person)
}

#' Refuse a per-person value that changes within a person
#' @param x A vector, by row.
#' @param person Each row's person.
#' @param ids The people's ids.
#' @param name The variable's name.
#' @noRd
check_constant_within <- function(x, person, ids, name) {
  row <- first_change(x, person)
  if (!is.na(row)) {
    first <- first_known(x, person)
    stop_input(c(
      "{.val {name}} must be the same on all of a person's rows.",
      x = "Person {.val {format_ids(ids[person[row]])}} has {.val {as.character(first[row])}} and
           {.val {as.character(x[row])}}."
    ))
  }
}
