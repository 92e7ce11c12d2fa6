#' Which rows have a person and all that the needed parts read
#' @param columns Cleaned columns.
#' @param people The result of `read_people()`.
#' @param parts Bound parts.
#' @param needed Names of parts.
#' @noRd
usable_rows <- function(columns, people, parts, needed) {
  complete <- function(names) {
    !Reduce(`|`, lapply(Filter(anyNA, columns[names]), is.na), FALSE)
  }
  usable <- !is.na(people$person)
  for (part in parts[needed]) {
    # One of several outcomes is enough.
    sets <- if (part$outcome) lapply(part$variables, all.vars) else list(part$columns)
    usable <- usable & Reduce(`|`, lapply(lapply(sets, intersect, names(columns)), complete))
  }
  usable
}

#' Put the usable rows in canonical order, and index their people
#' @inheritParams usable_rows
#' @param usable A logical per row.
#' @noRd
arrange_cohort <- function(columns, people, parts, usable) {
  rows <- which(usable)
  kept <- if (all(usable)) columns else lapply(columns, take_rows, rows)
  times <- lapply(Filter(function(part) part$kind == "time", parts), function(part) {
    time <- evaluate_variable(part$variables[[1]], kept, part$env, names(part$variables))
    if (NROW(time) == length(rows)) as_kind(time, "time", names(part$variables))
  })
  keys <- c(Filter(Negate(is.null), times), kept)
  rows <- rows[canonical_order(people$person[rows], keys)]
  runs <- rle(people$person[rows])
  list(
    rows = rows,
    person = rep.int(seq_along(runs$lengths), runs$lengths),
    ids = people$ids[runs$values],
    visits = runs$lengths,
    id_order = order(runs$values),
    n_rows = length(usable),
    dropped = c(rows = sum(!usable), people = length(people$ids) - length(runs$values))
  )
}

#' Refuse a row that has data but no id
#' @param person Each row's person.
#' @param columns Cleaned columns.
#' @param id The name of the id column.
#' @noRd
check_ids_present <- function(person, columns, id) {
  rows <- which(is.na(person))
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

#' One message on what was dropped and what was filled in
#' @param cohort The arranged cohort.
#' @param given,filled The columns before and after `fill_within_people()`.
#' @param usable A logical per row.
#' @noRd
report_dropped <- function(cohort, given, filled, usable) {
  causes <- names(Filter(function(x) anyNA(x[!usable]), filled))
  was_filled <- function(name) any(usable & is.na(given[[name]]) & !is.na(filled[[name]]))
  copied <- Filter(was_filled, intersect(names(filled), names(Filter(anyNA, given))))
  rows <- cohort$dropped[["rows"]]
  people <- cohort$dropped[["people"]]
  lines <- c(
    i = if (rows > 0) {
      "Dropped {rows} row{?s} and {people} {?person/people}, for missing values in {.val {causes}}."
    },
    i = if (length(copied) > 0) "Filled in {.val {copied}} from each person's other rows."
  )
  if (length(lines) > 0) inform_cogtraj(lines, "cogtraj_message_rows")
}

#' The position in a cohort of each person's first visit
#' @param cohort A cohort.
#' @noRd
first_visits <- function(cohort) {
  last_visits(cohort) - cohort$visits + 1L
}

#' @describeIn first_visits And of their last.
#' @noRd
last_visits <- function(cohort) {
  cumsum(cohort$visits)
}
