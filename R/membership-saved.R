# nolint start: object_name_linter. These are methods of generics in fit-*.R.

#' @export
upgrade_fit.mixed_membership <- function(fit) {
  fit <- NextMethod()
  fit$arguments[c(
    "hazard", "hazard_by_class", "after_event"
  )] <- list("weibull", "separate", "drop")
  if (fit$model$survival) {
    rename <- function(x) rlang::set_names(x, sub("^died$", "status", names(x)))
    fit$cohort$values <- rename(fit$cohort$values)
    fit$cohort$blueprint$parts <- rename(fit$cohort$blueprint$parts)
    fit$cohort$blueprint$follow_up <- follow_up_rules(fit$arguments, first_visit_enters = TRUE)
    fit$model$events <- event_model(fit$cohort, fit$arguments)
  }
  fit$arguments$persistence <- FALSE
  fit$model <- c(fit$model, persistence_model(fit$cohort, FALSE, as.integer(fit$end_state)))
  fit$model$table <- membership_table(fit$model)
  blueprint <- fit$cohort$blueprint
  column <- blueprint$parts$time$columns
  columns <- fitted_columns(fit)
  fit$cohort$blueprint$time <-
    time_axis(column, blueprint$parts["trajectory"], columns, blueprint$constant)
  # Format 1 took the first term for time, even if it was a fact about the person.
  if (length(constant_columns(columns[column], fit$cohort$person)) == 0) {
    fit$arguments$time <- column
  } else if (max(fit$cohort$visits) > 1) {
    fit$notes <- c(fit$notes, sprintf(
      "This fit took %s for time, so its curves and survival are wrong. update() fits it again.",
      column
    ))
  }
  fit
}

#' @export
summarise_people.mixed_membership <- function(fit) {
  values <- fit$cohort$values
  blueprint <- fit$cohort$blueprint
  read <- names(blueprint$parts) %in% c("time", "trajectory", "membership", "hazard")
  columns <- fitted_columns(fit, blueprint$parts[read])
  codes <- state_codes(fit$cohort)
  states <- item_states(fit$cohort)
  examples <- function(item, name) {
    rows <- fit$cohort$rows[match(seq_along(states[[item]]), codes[, item])]
    given <- fit$data[[name]]
    if (is.null(given)) ordered(states[[item]], states[[item]]) else vctrs::vec_slice(given, rows)
  }
  list(
    # For each item, its states in the column's own type and coding.
    codes = Map(examples, seq_along(states), simulated_names(fit)[["outcome"]]),
    entry = usual_entry(fit),
    stops_at_end = stops_at_end(fit$cohort, fit$end_state),
    typical = lapply(columns, function(x) take_rows(x, usual_row(x))),
    grid = curve_times(values$time, 80, blueprint$parts$trajectory, blueprint$time)
  )
}

#' @export
idle_arguments.mixed_membership <- function(fit, arguments) {
  c(idle_event_arguments(arguments), if (is.null(arguments$survival)) "delayed_entry")
}

# nolint end
