# A simulated cohort whose visits depend on what happens to people is a whole data frame. A template
# holds everything in it that is not drawn.

#' The names of the columns that a simulation fills: a list, by part
#' @param fit A checked fit.
#' @noRd
simulated_names <- function(fit) {
  parts <- fit$cohort$blueprint$parts
  lapply(parts[intersect(c("outcome", fate_parts), names(parts))], function(part) {
    name <- function(code, label) if (is.symbol(code)) as.character(code) else label
    unname(unlist(Map(name, part$variables, names(part$variables))))
  })
}

#' People whose outcomes are to be filled in
#' @inheritParams simulated_names
#' @param cohort The people.
#' @param data The data frame that they were read from.
#' @return A list: the `cohort`, its `columns` with a row per used visit, and the `names` of the
#'   simulated columns.
#' @noRd
replicate_template <- function(fit, cohort, data) {
  parts <- cohort$blueprint$parts
  names <- simulated_names(fit)
  sources <- setdiff(part_columns(parts[names(names)]), unlist(names))
  sources <- setdiff(sources, part_columns(parts[setdiff(names(parts), names(names))]))
  list(
    cohort = cohort, names = names,
    columns = lapply(data[!names(data) %in% sources], vctrs::vec_slice, cohort$rows)
  )
}

#' @describeIn replicate_template The fit's own people, with the `fitted` columns of their visits,
#'   and whether the data are `reduced` to the model's columns.
#' @noRd
fitted_template <- function(fit, data = NULL) {
  data <- plain_data_frame(source_rows(check_people(fit), data))
  template <- replicate_template(fit, fit$cohort, data)
  columns <- fitted_columns(fit)
  gaps <- intersect(names(columns), names(Filter(anyNA, template$columns)))
  template$columns[gaps] <- columns[gaps]
  fitted <- columns[part_columns(visit_parts(fit))]
  c(template, list(fitted = fitted, reduced = isTRUE(attr(data, "cogtraj_reduced"))))
}

#' @describeIn replicate_template The parts that describe a visit, and not its outcome.
#' @noRd
visit_parts <- function(fit) {
  Filter(function(part) part$per == "visit" && !part$outcome, fit$cohort$blueprint$parts)
}

#' @describeIn replicate_template New people, who are followed until their last row.
#' @noRd
newdata_template <- function(fit, newdata) {
  blueprint <- fit$cohort$blueprint
  entry <- if (all(blueprint$parts$entry$columns %in% names(newdata))) "entry"
  needed <- c(names(visit_parts(fit)), "membership", "hazard", entry)
  cohort <- read_newdata(blueprint, newdata, needed)
  if (has_events(fit)) {
    cohort <- in_visit_units(cohort)
    first <- cohort$values$time[first_visits(cohort)]
    entry <- cohort$values$entry %||% first
    cohort <- censor_cohort(cohort, cohort$values$time[last_visits(cohort)])
    cohort$values$entry <- entry
    cohort <- complete_follow_up(cohort)
  }
  replicate_template(fit, cohort, plain_data_frame(newdata))
}

#' @describeIn replicate_template The fit's own people on a `schedule`, as from `draw_schedule()`.
#' @noRd
extend_template <- function(fit, template, schedule) {
  visits <- rows_at_times(template$fitted, schedule$source, schedule$time, fit$cohort)
  blueprint <- fit$cohort$blueprint
  designs <- setdiff(names(visit_parts(fit)), "time")
  cohort <- subset_cohort(fit$cohort, schedule$source)
  # The designs may be far from the data now, and yet hold no mistake.
  visits <- accept_data(visits, names(visits))
  read <- read_newdata(blueprint, visits, designs, need_id = FALSE)
  cohort$values[designs] <- lapply(read$values[designs], to_data_rows, cohort = read)
  cohort$values[c("time", "exit")] <- list(schedule$time, schedule$end)
  columns <- lapply(template$columns, vctrs::vec_slice, schedule$source)
  changing <- setdiff(blueprint$parts$time$columns, blueprint$constant)
  moved <- c(changing, following_columns(blueprint$time))
  columns[moved] <- visits[moved]
  replace(template, c("cohort", "columns"), list(cohort, columns))
}

#' @describeIn replicate_template A template as a data frame, in order of id.
#' @param held Whether each visit takes place.
#' @param outcomes A list with a vector by visit for each outcome.
#' @param values A list that has any of `fate_parts`, by person.
#' @noRd
fill_template <- function(template, held, outcomes, values) {
  cohort <- template$cohort
  rows <- rows_of_people(cohort$visits, cohort$id_order)
  rows <- rows[held[rows]]
  columns <- lapply(template$columns, vctrs::vec_slice, rows)
  columns[template$names$outcome] <- lapply(outcomes, vctrs::vec_slice, rows)
  causes <- cohort$blueprint$parts$status$forms[[1]]$levels
  for (part in intersect(fate_parts, names(template$names))) {
    x <- values[[part]][cohort$person[rows]]
    columns[[template$names[[part]]]] <- if (part != "status") {
      as_time_column(x, cohort)
    } else if (is.null(causes)) {
      as.integer(x)
    } else {
      factor(causes[x + 1], causes)
    }
  }
  vctrs::new_data_frame(columns, length(rows))
}

#' Apply a function to each of so many replicates, on a template whose schedule is drawn afresh
#' @inheritParams replicate_template
#' @param template A template.
#' @param count The number of replicates.
#' @param prepare A function of a template, that gives a function of a replicate's number.
#' @inheritParams draw_schedule
#' @noRd
map_schedules <- function(fit, template, count, prepare, stopped = FALSE) {
  report <- progress_reporter("Simulating", count)
  # Schedules take far longer to draw than outcomes, and vary less, so replicates share them.
  batches <- split(seq_len(count), ceiling(seq_len(count) / ceiling(count / 20)))
  unlist(recursive = FALSE, lapply(unname(batches), function(batch) {
    report(batch[1] - 1)
    if (!is.null(template$fitted)) {
      template <- extend_template(fit, template, draw_schedule(fit$cohort, stopped))
    }
    lapply(batch, prepare(template))
  }))
}
