#' Teach a part what its variables look like in the data being fitted
#' @param part A bound part.
#' @param columns Cleaned columns, on the rows used.
#' @return The part, with its `variables` frozen and their `forms` recorded.
#' @noRd
learn_part <- function(part, columns) {
  part$variables <- lapply(part$variables, freeze_variable, columns, part$env)
  part$forms <- Map(function(code, label) {
    raw <- evaluate_variable(code, columns, part$env, label)
    check_row_by_row(code, raw, columns, part$env, label)
    converted <- as_kind(raw, part$kind, label)
    if (nlevels(converted) == 1 && part$kind %in% c("design", "state")) {
      stop_constant(label, levels(converted))
    }
    form_of(raw, converted)
  }, part$variables, names(part$variables))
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
    if (is.call(code)) check_computed(value, inputs, label)
    value
  }, part$variables, names(part$variables), part$forms)

  if (part$kind == "design") {
    build_design(part, variables, rows)
  } else if (part$outcome && part$kind == "number") {
    do.call(cbind, variables)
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
  if (part$kind == "time" || (part$outcome && part$kind == "number")) {
    value <- as.matrix(value)
    for (j in seq_len(ncol(value))) check_varies(value[, j], names(part$variables)[j])
  }
}

#' Refuse a variable that has one value or none
#' @param x A numeric vector.
#' @param label Its name.
#' @noRd
check_varies <- function(x, label) {
  if (anyNA(x)) x <- x[!is.na(x)]
  if (length(x) == 0) stop_input("{.val {label}} has no values in the rows used.")
  if (min(x) == max(x)) stop_constant(label, x[1])
}

#' Further variables for a fit's people or visits, with `NA` where they are not known
#'
#' @param cohort A fit's cohort.
#' @param data The data frame that it was read from.
#' @param formula A one-sided formula that lists the variables.
#' @param per `"person"`, for which any of a person's rows may hold the value, or `"visit"`, which
#'   gives a value for every row of `data`, used in the fit or not.
#' @return A named list of numeric vectors and factors.
#' @noRd
cohort_variables <- function(cohort, data, formula, per = "person") {
  part <- bind_part(design_part(formula), data)
  columns <- clean_columns(data, list(part))
  if (per == "person") {
    people <- read_people(data, cohort$blueprint$id)
    columns <- Map(function(x, name) {
      check_constant_within(x, people$person, people$ids, name)
      take_rows(first_known(x, people$person), cohort$rows[last_visits(cohort)])
    }, columns, names(columns))
  }
  Map(function(code, label) {
    value <- as_kind(evaluate_variable(code, columns, part$env, label), "any", label)
    check_computed(value, columns[intersect(all.vars(code), names(columns))], label)
    if (is.factor(value)) value else as_number(value, label)
  }, part$variables, names(part$variables))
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
  if (is.matrix(values)) values[source, , drop = FALSE] else values[source]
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
