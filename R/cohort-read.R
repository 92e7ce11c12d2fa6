#' Check a data frame and lay it out for fitting
#'
#' @param data The user's data frame, one row per visit.
#' @param id The name of its id column.
#' @param parts A named list of parts (see cohort-parts.R). `NULL` elements are skipped.
#' @param threads A checked thread count.
#' @param time `NULL`, or the result of `time_request()` to have the part `time` found and added.
#' @return A cohort, which is a list:
#'   * `values`: each part's vector or matrix, with a row per used visit or per person.
#'   * `rows`: where each used visit is in `data`, and `person`: whose it is, from 1 up. A person's
#'     visits are adjacent and in time order. People are sorted by their number of visits.
#'   * `ids` and `visits`: each person's id as given, and number of visits.
#'   * `id_order`: the people in order of id, which is how results list them.
#'   * `n_rows`: the rows in `data`; `size` and `dropped`: how many were used, and how many not.
#'   * `filled` and `repeats`: how many values were filled in, and how many rows share a time.
#'   * `design`: as from `survey_design()`.
#'   * `blueprint`: what `read_newdata()` needs.
#' @noRd
read_cohort <- function(data, id, parts, threads = 1L, time = NULL) {
  check_data(data)
  check_name(id)
  if (!is.null(time$column)) parts$time <- time_part(time$column)
  parts <- lapply(Filter(Negate(is.null), parts), bind_part, data)
  people <- read_people(data, id)
  given <- clean_columns(data, parts)
  check_ids_present(people$person, given, id)

  scores <- score_columns(parts)
  constant <- constant_columns(given[setdiff(names(given), scores)], people$person)
  axis <- if (!is.null(time)) find_time(time, parts, given, people$person, constant)
  if (!is.null(axis$column)) parts$time <- bind_part(time_part(axis$column), data)
  blueprint <- list(
    id = id, constant = setdiff(constant, parts$time$columns), time = axis,
    accepted = accepted_faults(data),
    units = lapply(Filter(function(x) inherits(x, "difftime"), given), units)
  )
  used <- use_rows(data, given, people, parts, blueprint, threads)
  cohort <- used$cohort
  blueprint$ranges <- check_stray_values(used$columns, cohort, parts, blueprint$accepted$values)
  blueprint$parts <- lapply(parts, learn_part, used$columns, cohort)
  cohort$values <- lapply(blueprint$parts, part_value, used$columns, cohort)
  Map(check_informative, blueprint$parts, cohort$values)
  cohort$blueprint <- blueprint
  cohort$design <- survey_design(cohort, given, people$person)
  # New data need no cluster, whose levels could identify people.
  cohort$values$cluster <- NULL
  if (!is.null(parts$cluster)) cohort$blueprint$parts$cluster$forms <- NULL
  cohort
}

#' Fill in, check and arrange the rows that can be used, and say what was done
#' @inheritParams read_cohort
#' @param given The cleaned columns.
#' @param people The result of `read_people()`.
#' @param blueprint A blueprint, of which `constant`, `time` and `accepted` are used.
#' @param needed The bound parts that a row must have.
#' @return A list: the arranged `cohort`, and the `columns` on its rows.
#' @noRd
use_rows <- function(data, given, people, parts, blueprint, threads, needed = parts) {
  filled <- fill_within_people(given, people$person, blueprint$constant)
  dropped <- incomplete_rows(filled, people, needed)
  if (length(dropped) == nrow(data)) stop_no_rows(filled[part_columns(needed)])
  times <- visit_times(filled, needed, dropped)
  cohort <- arrange_cohort(filled, people, times, dropped, threads)
  cohort$filled <- count_filled(cohort, given, filled)
  check_filled_back(cohort, given, filled, people$person, parts, blueprint)

  columns <- lapply(filled, take_rows, cohort$rows)
  scores <- score_columns(parts)
  repeated <- repeated_visits(cohort, times, columns[scores])
  if (!blueprint$accepted$copies && (is.null(times) || length(repeated) > 0)) {
    check_copies(cohort, data, columns, scores, repeated)
  }
  cohort$repeats <- length(repeated)
  needed <- Filter(function(part) is.null(part$may_lack), needed)
  report_rows(cohort, filled[part_columns(needed)], dropped, repeated)
  list(cohort = cohort, columns = columns)
}

#' Lay new data out as a fit's own were
#'
#' @param blueprint A cohort's blueprint.
#' @param newdata A data frame.
#' @param needed The names of the parts to read. Rows that lack one are left out, with a message.
#' @param optional Names of further parts, which are `NA` where `newdata` lacks them.
#' @param need_id `FALSE` lets `newdata` have no id column, and each row is then its own person.
#' @param threads A checked thread count.
#' @return A cohort, as from `read_cohort()`.
#' @noRd
read_newdata <- function(blueprint, newdata, needed, optional = character(), need_id = TRUE,
                         threads = resolve_threads()) {
  check_data(newdata)
  parts <- blueprint$parts[intersect(c(needed, optional), names(blueprint$parts))]
  needed <- intersect(needed, names(parts))
  blueprint$accepted <- accepted_faults(newdata, blueprint$accepted)
  newdata <- add_time(newdata, blueprint, part_columns(parts))
  newdata <- add_time_followers(newdata, blueprint, part_columns(parts))
  attr(newdata, "cogtraj_accepted") <- blueprint$accepted
  people <- if (need_id || blueprint$id %in% names(newdata)) {
    read_people(newdata, blueprint$id)
  } else {
    list(ids = seq_len(nrow(newdata)), person = seq_len(nrow(newdata)))
  }
  absent <- setdiff(part_columns(parts), c(names(newdata), part_columns(parts[needed])))
  columns <- clean_columns(newdata, parts, setdiff(part_columns(parts), absent))
  columns[absent] <- list(rep(NA, nrow(newdata)))
  for (name in intersect(names(blueprint$units), names(columns))) {
    if (inherits(columns[[name]], "difftime")) units(columns[[name]]) <- blueprint$units[[name]]
  }
  check_ids_present(people$person, columns, blueprint$id)

  incomplete <- intersect(blueprint$constant, names(Filter(anyNA, columns)))
  blueprint$constant <- constant_columns(columns[incomplete], people$person)
  used <- use_rows(newdata, columns, people, parts, blueprint, threads, parts[needed])
  cohort <- used$cohort
  check_new_values(used$columns, cohort, parts, blueprint)
  cohort$values <- lapply(parts, part_value, used$columns, cohort)
  cohort$columns <- used$columns
  cohort$blueprint <- blueprint
  cohort
}

#' Whether new data hold the id and the outcome, so that they describe particular people
#' @inheritParams read_newdata
#' @noRd
has_scores <- function(blueprint, newdata) {
  blueprint$id %in% names(newdata) && has_outcome(blueprint, newdata)
}

#' @describeIn has_scores Whether they hold an outcome.
#' @noRd
has_outcome <- function(blueprint, newdata) {
  is_given <- function(variable) {
    all(intersect(all.vars(variable), blueprint$parts$outcome$columns) %in% names(newdata))
  }
  any(vapply(blueprint$parts$outcome$variables, is_given, TRUE))
}
