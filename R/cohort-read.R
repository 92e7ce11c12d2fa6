#' Check a data frame and lay it out for fitting
#'
#' @param data The user's data frame, one row per visit.
#' @param id The name of its id column.
#' @param parts A named list of parts (see cohort-parts.R). `NULL` elements are skipped.
#' @param threads A checked thread count.
#' @return A cohort, which is a list:
#'   * `values`: each part's vector or matrix, with a row per used visit or per person.
#'   * `rows`: where each used visit is in `data`, and `person`: whose it is, from 1 up. A person's
#'     visits are adjacent and in time order. People are sorted by their number of visits.
#'   * `ids` and `visits`: each person's id as given, and number of visits.
#'   * `id_order`: the people in order of id, which is how results list them.
#'   * `n_rows`: the rows in `data`; `dropped`: how many rows and people were not used.
#'   * `blueprint`: what `read_newdata()` needs.
#' @noRd
read_cohort <- function(data, id, parts, threads = 1L) {
  check_data(data)
  check_name(id)
  parts <- lapply(Filter(Negate(is.null), parts), bind_part, data)
  people <- read_people(data, id)
  columns <- clean_columns(data, parts)
  check_ids_present(people$person, columns, id)

  visit_bound <- part_columns(Filter(function(part) part$outcome || part$kind == "time", parts))
  filled <- fill_within_people(columns, people$person, setdiff(names(columns), visit_bound))
  dropped <- incomplete_rows(filled$columns, people, parts)
  cohort <- arrange_cohort(filled$columns, people, parts, dropped, threads)
  report_dropped(cohort, columns, filled$columns, dropped)

  columns <- lapply(filled$columns, take_rows, cohort$rows)
  parts <- lapply(parts, learn_part, columns)
  cohort$values <- lapply(parts, part_value, columns, cohort)
  Map(check_informative, parts, cohort$values)
  timed <- Filter(function(x) inherits(x, "difftime"), columns)
  cohort$blueprint <- list(
    id = id, parts = parts, constant = filled$constant, units = lapply(timed, units)
  )
  cohort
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

  incomplete <- names(Filter(anyNA, columns))
  filled <- fill_within_people(columns, people$person, intersect(blueprint$constant, incomplete))
  dropped <- incomplete_rows(filled$columns, people, parts[needed])
  cohort <- arrange_cohort(filled$columns, people, parts[needed], dropped, threads)
  report_dropped(cohort, columns, filled$columns[part_columns(parts[needed])], dropped)

  columns <- lapply(filled$columns, take_rows, cohort$rows)
  cohort$values <- lapply(parts, part_value, columns, cohort)
  cohort$blueprint <- blueprint
  cohort
}
