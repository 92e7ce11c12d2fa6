#' Copy per-person values to the person's rows that lack them
#' @inheritParams constant_columns
#' @param constant The names of the columns to fill.
#' @noRd
fill_within_people <- function(columns, person, constant) {
  for (name in intersect(constant, names(Filter(anyNA, columns)))) {
    gaps <- is.na(columns[[name]])
    columns[[name]][gaps] <- first_known(columns[[name]], person)[gaps]
  }
  columns
}

#' Refuse to copy a covariate into visits from before it was first recorded
#'
#' A column of a per-person part, such as an exit time, may stand on any row.
#'
#' @param cohort The arranged cohort, with its counts of `filled` values.
#' @param given,filled The columns before and after `fill_within_people()`.
#' @param person Each row's person.
#' @param parts Bound parts.
#' @param blueprint A blueprint, of which `time` and `accepted` are used.
#' @noRd
check_filled_back <- function(cohort, given, filled, person, parts, blueprint) {
  per_person <- part_columns(Filter(function(part) part$per == "person", parts))
  names <- setdiff(names(cohort$filled), c(per_person, blueprint$accepted$fill_back))
  if (length(names) == 0) {
    return(invisible())
  }
  clock <- intersect(c(blueprint$time$column, blueprint$time$candidates), names(given))
  untimed <- which(Reduce(`|`, lapply(filled[parts$time$columns], is.na), FALSE))
  times <- visit_times(filled, parts, untimed) %||%
    if (length(clock) > 0) as.double(given[[clock[1]]]) else seq_along(person)
  # A row with no time holds what is known of the person throughout.
  in_time <- order(times, na.last = FALSE)
  for (name in names) {
    x <- given[[name]]
    recorded <- times[first_row_of_each(person, in_time[!is.na(x[in_time])])][person]
    rows <- intersect(which(is.na(x) & times < recorded), cohort$rows)
    if (length(rows) > 0) {
      stop_input(c(
        "{.val {name}} is missing at {length(rows)} visit{?s} and known only at the same person's
         later ones: rows {list_some(rows)}.",
        i = "If it began later, as a treatment does, give those rows their own value, such as 0.",
        i = "If it never changes, use {.code {accepting('fill_back', name)}}."
      ))
    }
  }
}

#' How many of each column's values in a cohort were filled in
#' @param cohort The arranged cohort.
#' @param given,filled The columns before and after `fill_within_people()`.
#' @noRd
count_filled <- function(cohort, given, filled) {
  counts <- vapply(names(Filter(anyNA, given)), function(name) {
    sum(is.na(given[[name]][cohort$rows]) & !is.na(filled[[name]][cohort$rows]))
  }, integer(1))
  counts[counts > 0]
}

#' @describeIn count_filled Those counts as a phrase.
#' @noRd
describe_filled <- function(cohort) {
  toString(paste(format_count(cohort$filled), "of", names(cohort$filled)))
}
