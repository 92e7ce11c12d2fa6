#' Teach a part what its variables look like in the data being fitted
#' @param part A bound part.
#' @param columns Cleaned columns, on the rows used.
#' @param cohort The arranged cohort.
#' @return The part, with its `variables` frozen and their `forms` recorded.
#' @noRd
learn_part <- function(part, columns, cohort) {
  part$variables <- lapply(part$variables, freeze_variable, columns, part$env)
  part$forms <- Map(function(code, label) {
    raw <- evaluate_variable(code, columns, part$env, label)
    check_row_by_row(code, raw, columns, cohort, part$env, label)
    converted <- as_kind(raw, part$kind, label)
    if (part$kind == "state" && nlevels(converted) == 0) {
      stop_input("{.val {label}} has no values in the rows used.")
    }
    if (nlevels(converted) == 1 && part$kind %in% c("design", "state")) {
      stop_constant(label, levels(converted))
    }
    if (part$kind == "design") {
      check_visit_levels(converted, cohort$person, label)
      check_contrasts_kept(raw, converted, label)
    }
    form_of(raw, converted)
  }, part$variables, names(part$variables))
  if (isTRUE(part$from_reference)) {
    part$reference <- reference_values(part_value(part, columns, cohort))
  }
  part
}

#' A learned part's vector or matrix
#' @param part A learned part.
#' @param columns Cleaned columns, on the cohort's rows.
#' @param cohort The arranged cohort.
#' @noRd
part_value <- function(part, columns, cohort) {
  rows <- length(cohort$rows)
  columns <- columns[part$columns]
  if (part$per == "person") {
    rows <- length(cohort$ids)
    columns <- Map(person_column, columns, names(columns), list(cohort))
  }
  variables <- Map(function(code, label, form) {
    value <- as_kind(evaluate_variable(code, columns, part$env, label), part$kind, label, form)
    inputs <- columns[intersect(all.vars(code), names(columns))]
    if (is.call(code) && is.null(part$may_lack)) check_computed(value, inputs, label)
    value
  }, part$variables, names(part$variables), part$forms)

  if (part$kind == "design") {
    design <- build_design(part, variables, rows)
    if (is.null(part$reference)) design else design - rep(part$reference, each = rows)
  } else if (part$outcome && (part$kind != "state" || length(variables) > 1)) {
    do.call(cbind, lapply(variables, as.double))
  } else {
    variables[[1]]
  }
}

#' A column's one value for each person
#' @param x A cleaned column, on the cohort's rows.
#' @param name Its name.
#' @param cohort The arranged cohort.
#' @noRd
person_column <- function(x, name, cohort) {
  check_constant_within(x, cohort$person, cohort$ids, name)
  take_rows(first_known(x, cohort$person), last_visits(cohort))
}

#' Refuse a constant outcome or time, or a collinear design
#' @param part A learned part.
#' @param value Its value.
#' @noRd
check_informative <- function(part, value) {
  if (part$kind == "design" && ncol(value) > 0) check_full_rank(value, part$intercept)
  if (part$kind == "time" || (part$outcome && part$kind != "state")) {
    found <- cohort_summarise_columns(value)
    for (j in seq_along(found$count)) {
      label <- names(part$variables)[j]
      if (found$count[j] == 0) stop_input("{.val {label}} has no values in the rows used.")
      if (found$least[j] == found$most[j]) stop_constant(label, found$least[j])
    }
  }
}
