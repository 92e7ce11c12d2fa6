#' The positions in a cohort of scored visits that have the person and time of the one before
#' @param cohort The arranged cohort.
#' @param times The result of `visit_times()`.
#' @param scores The outcomes' columns, on the cohort's rows.
#' @noRd
repeated_visits <- function(cohort, times, scores) {
  if (is.null(times) || length(scores) == 0) {
    return(integer())
  }
  later <- which(diff(times[cohort$rows]) == 0) + 1L
  later <- later[cohort$person[later] == cohort$person[later - 1L]]
  # Different outcomes may well be on different rows.
  in_both <- function(x) !is.na(x[later]) & !is.na(x[later - 1L])
  later[Reduce(`|`, lapply(scores, in_both))]
}

#' Refuse scored rows that are copies of others
#'
#' Two measurements at one time can agree by chance, so a row that differs in a column that the
#' model does not use is a copy only if most repeats are like it. A merge leaves such rows.
#'
#' @inheritParams repeated_visits
#' @param data The user's data frame.
#' @param columns The model's columns, on the cohort's rows.
#' @param scores The names of the outcomes' columns.
#' @param repeated The result of `repeated_visits()`.
#' @noRd
check_copies <- function(cohort, data, columns, scores, repeated) {
  scored <- which(is_scored(columns[scores]))
  if (length(scored) == 0) {
    return(invisible())
  }
  # For each of some rows of a table, the first of them that is just like it.
  first_alike <- function(table, rows) rows[vctrs::vec_duplicate_id(vctrs::vec_slice(table, rows))]
  modelled <- list2DF(c(list(person = cohort$person), lapply(columns, unclass)))
  twins <- first_alike(modelled, scored)
  suspects <- scored[twins %in% twins[twins != scored]]
  suspects <- suspects[order(cohort$rows[suspects])]
  rows <- cohort$rows[suspects]
  merged <- length(repeated) > 0 && sum(twins != scored) > max(length(repeated) / 2, 2)
  originals <- if (merged) {
    cohort$rows[first_alike(modelled, suspects)]
  } else {
    first_alike(plain_data_frame(data), rows)
  }
  copies <- rows[originals != rows]
  if (length(copies) > 0) {
    stop_input(c(
      "{length(copies)} row{?s} {?is a copy/are copies}, and would count twice.",
      x = "Row {copies[1]} repeats row {originals[originals != rows][1]}. The copies are in rows
           {list_some(copies)}.",
      i = "Remove them. If they are separate measurements, use {.code {accepting('copies', TRUE)}}."
    ))
  }
}
