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

#' The positions of some people's visits
#' @param visits Each person's number of visits.
#' @param people Their positions.
#' @noRd
rows_of_people <- function(visits, people) {
  sequence(visits[people], cumsum(visits)[people] - visits[people] + 1L)
}

#' An order of a cohort's visits that any cohort of the same rows shares, whatever its covariates
#' @param cohort A cohort.
#' @param ... Vectors by visit, which order the visits of one person.
#' @noRd
order_by_id <- function(cohort, ...) {
  order(vctrs::vec_rank(format_ids(cohort$ids))[cohort$person], ..., method = "radix")
}

#' Per-visit results on the rows of the user's data, with `NA` for rows that were not used
#' @param cohort A cohort.
#' @param values A vector, matrix or data frame with a row per used visit.
#' @noRd
to_data_rows <- function(cohort, values) {
  source <- rep(NA_integer_, cohort$n_rows)
  source[cohort$rows] <- seq_along(cohort$rows)
  if (is.data.frame(values)) {
    return(list2DF(lapply(values, `[`, source)))
  }
  take_rows(values, source)
}

#' Per-person results as a data frame in order of id
#' @param cohort A cohort.
#' @param values A named list, data frame or matrix with a row per person, in the cohort's order.
#' @param id The name for the id column. The default is its name in the data.
#' @noRd
person_table <- function(cohort, values, id = cohort$blueprint$id) {
  if (is.matrix(values)) values <- as.data.frame(values)
  columns <- c(list(cohort$ids), values)
  names(columns) <- c(utils::tail(make.unique(c(names(values), id)), 1), names(values))
  list2DF(lapply(columns, function(x) unname(x[cohort$id_order])))
}

#' Sampling weights with a mean of one
#' @param cohort A cohort.
#' @noRd
person_weights <- function(cohort) {
  weights <- cohort$values$weights %||% rep(1, length(cohort$visits))
  weights / mean(weights)
}

#' A cohort of some visits, which may be repeated
#' @param cohort A cohort.
#' @param rows Their positions, person by person.
#' @param visits How many of them each new person has. By default each old one gives one.
#' @noRd
subset_cohort <- function(cohort, rows, visits = rle(cohort$person[rows])$lengths) {
  people <- cohort$person[rows[cumsum(visits)]]
  by_person <- names(cohort$values) %in% c("membership", survey_arguments, event_parts)
  cohort$values <- Map(take_rows, cohort$values, list(rows, people)[1 + by_person])
  cohort[c("rows", "person", "ids", "visits", "id_order")] <- list(
    cohort$rows[rows], rep.int(seq_along(visits), visits), cohort$ids[people], visits,
    order(match(people, cohort$id_order))
  )
  cohort
}

#' The number of scores that each person has
#' @param cohort A cohort.
#' @noRd
count_scores <- function(cohort) {
  scored <- !is.na(cbind(cohort$values$outcome %||% NA))
  tabulate(rep.int(cohort$person, ncol(scored))[scored], length(cohort$visits))
}

#' The positive times between one person's visits
#' @param cohort A cohort with a time.
#' @noRd
visit_spacings <- function(cohort) {
  spacings <- diff(as.vector(cohort$values$time))[diff(cohort$person) == 0]
  spacings[spacings > 0]
}

#' How far each row of a matrix is from the person's first
#' @param values A matrix with a row per visit.
#' @param cohort A cohort.
#' @noRd
change_from_first <- function(values, cohort) {
  values - take_rows(values, first_visits(cohort)[cohort$person])
}
