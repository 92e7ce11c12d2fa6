#' Simulate cohorts from a mixed membership fit
#'
#' @description
#' Each replicate takes one posterior draw, and gives the same people new weights, states and
#' deaths. As in the real cohort, everybody is alive at entry and visits stop at death. They also
#' stop at the end state if the real ones did.
#'
#' A replicate may last longer than the real person. It then borrows the spacing of its further
#' visits, and the length of its follow-up, from people who were followed for longer. Other columns
#' keep their values from the last real visit.
#'
#' With `newdata`, its rows are the planned visits, and none is added. Each person is alive at their
#' first row and is followed until their last. Any states, exit times and deaths in it are replaced.
#'
#' @param object A fit from [mixed_membership()].
#' @param nsim The number of cohorts.
#' @param seed A whole number, or `NULL` to draw one from R's generator.
#' @param stop_at_end Whether visits stop at the end state. By default they do if at most 5% of the
#'   real people who reached it were seen again.
#' @param data The data frame that was fitted, for a saved fit that no longer has all its columns.
#' @param newdata Other people to simulate: a row per visit, with the id, the time and the
#'   covariates. A fit from [strip_data()] needs it.
#' @param ... Not used.
#' @return A list of `nsim` data frames with the data's columns. An outcome, exit time or event that
#'   the fit computed, such as `I(score < 24)`, is a column of that name in place of its sources.
#' @examples
#' fit <- mixed_membership(diagnosis ~ age, simulated_community, "id", profiles = 1, seed = 1)
#' head(simulate(fit, seed = 1)[[1]])
#'
#' planned <- expand.grid(age = c(75, 85, 95), id = 1:2)
#' simulate(fit, seed = 1, newdata = planned)
#' @family mixed membership
#' @concept membership
#' @importFrom stats simulate
#' @export
simulate.mixed_membership <- function(object, nsim = 1, seed = NULL, stop_at_end = NULL,
                                      data = NULL, newdata = NULL, ...) {
  check_dots(...)
  object <- warn_if_modes_differ(check_fit(object))
  if (!is.null(newdata)) check_idle("data", "with `newdata`")
  template <-
    if (is.null(newdata)) fitted_template(object, data) else newdata_template(object, newdata)
  check_memory(2 * check_count(nsim) * sum(lengths(template$columns)), "The simulation")
  cohorts <- map_replicates(object, template, nsim, resolve_seed(seed), stop_at_end, identity)
  stats::setNames(cohorts, paste0("sim_", seq_len(nsim)))
}

#' Apply a function to each of so many replicated cohorts
#' @param fit A mixed membership fit.
#' @param template The result of `replicate_template()`.
#' @param count The number of replicates.
#' @param seed A resolved seed.
#' @inheritParams simulate.mixed_membership
#' @param use A function of a data frame.
#' @noRd
map_replicates <- function(fit, template, count, seed, stop_at_end, use) {
  stop_state <- fit$end_state * check_flag(stop_at_end %||% template$stops_at_end, "stop_at_end")
  draws <- model_draws(fit)
  report <- execution(1, "Simulating", count)$report %||% identity
  # Schedules take far longer to draw than outcomes, and vary less, so replicates share them.
  batches <- split(seq_len(count), ceiling(seq_len(count) / ceiling(count / 20)))
  with_fixed_seed(seed, {
    chosen <- rep_len(sample.int(ncol(draws)), count)
    unlist(recursive = FALSE, lapply(unname(batches), function(batch) {
      report(batch[1] - 1)
      plan <- if (is.null(template$fitted)) template else extend_template(fit, template, stop_state)
      data <- replicate_data(fit, plan$cohort, stop_state)
      lapply(batch, function(r) {
        drawn <- membership_replicate(fit$model, data, draws[, chosen[r]], seed, r)
        exit <- pmin(drawn$deaths + fit$arguments$origin, plan$cohort$values$exit %||% Inf)
        use(fill_template(plan, drawn$states + 1L, exit, is.finite(drawn$deaths)))
      })
    }))
  })
}

#' The names of the columns that hold the outcome and, with a survival part, `exit` and `died`
#' @inheritParams map_replicates
#' @noRd
simulated_names <- function(fit) {
  parts <- fit$cohort$blueprint$parts
  vapply(intersect(c("outcome", "exit", "died"), names(parts)), function(part) {
    code <- parts[[part]]$variables[[1]]
    if (is.symbol(code)) as.character(code) else part_label(fit$cohort, part)
  }, character(1))
}

#' People whose outcomes are to be filled in
#' @inheritParams map_replicates
#' @param cohort The people.
#' @param data The data frame that they were read from.
#' @return A list: the `cohort`, its `columns` with a row per used visit, those rows `by_id`, the
#'   `names` of the simulated columns, and the overview's `codes` and `stops_at_end`.
#' @noRd
replicate_template <- function(fit, cohort, data) {
  parts <- cohort$blueprint$parts
  names <- simulated_names(fit)
  sources <- setdiff(part_columns(parts[names(names)]), names)
  sources <- setdiff(sources, part_columns(parts[setdiff(names(parts), names(names))]))
  c(overview(fit)[c("codes", "stops_at_end")], list(
    cohort = cohort, names = names, by_id = order(order(cohort$id_order)[cohort$person]),
    columns = lapply(data[!names(data) %in% sources], vctrs::vec_slice, cohort$rows)
  ))
}

#' @describeIn replicate_template The fit's own people, with the `fitted` columns of the trajectory,
#'   and whether the data are `reduced` to the model's columns.
#' @noRd
fitted_template <- function(fit, data) {
  data <- plain_data_frame(source_rows(check_people(fit), data))
  template <- replicate_template(fit, fit$cohort, data)
  columns <- fitted_columns(fit)
  gaps <- intersect(names(columns), names(Filter(anyNA, template$columns)))
  template$columns[gaps] <- columns[gaps]
  fitted <- columns[fit$cohort$blueprint$parts$trajectory$columns]
  c(template, list(fitted = fitted, reduced = isTRUE(attr(data, "cogtraj_reduced"))))
}

#' @describeIn replicate_template New people, who are followed until their last row.
#' @noRd
newdata_template <- function(fit, newdata) {
  blueprint <- fit$cohort$blueprint
  entry <- if (all(blueprint$parts$entry$columns %in% names(newdata))) "entry"
  cohort <- read_newdata(blueprint, newdata, c("time", "trajectory", "membership", entry))
  if (fit$model$survival) {
    cohort$values$exit <- cohort$values$time[last_visits(cohort)] / time_unit_ratio(cohort, "exit")
    cohort <- complete_follow_up(cohort, fit$arguments$origin)
  }
  replicate_template(fit, cohort, plain_data_frame(newdata))
}

#' @describeIn replicate_template The fit's own people on one draw of their schedule.
#' @param stop_state The state that ends visits, or 0.
#' @noRd
extend_template <- function(fit, template, stop_state) {
  cohort <- fit$cohort
  schedule <- draw_schedule(cohort, stop_state)
  visits <- rows_at_times(template$fitted, schedule$source, schedule$time, cohort)
  read <- read_newdata(cohort$blueprint, visits, "trajectory", need_id = FALSE)
  cohort$person <- cohort$person[schedule$source]
  cohort$visits <- tabulate(cohort$person)
  cohort$values[c("time", "trajectory", "exit")] <-
    list(schedule$time, to_data_rows(read, read$values$trajectory), schedule$end)
  columns <- lapply(template$columns, vctrs::vec_slice, schedule$source)
  moved <- c(cohort$blueprint$time$column, following_columns(cohort$blueprint$time))
  columns[moved] <- visits[moved]
  by_id <- order(order(cohort$id_order)[cohort$person])
  replace(template, c("cohort", "columns", "by_id"), list(cohort, columns, by_id))
}

#' @describeIn replicate_template A template's cohort as the C++ code reads it.
#' @noRd
replicate_data <- function(fit, cohort, stop_state) {
  times <- cohort$values$time - fit$arguments$origin
  data <- membership_data(cohort, replace(fit$arguments, "delayed_entry", TRUE))
  data$entry <- pmax(data$entry, times[first_visits(cohort)])
  c(data, list(times = times, stop_state = stop_state - 1L))
}

#' @describeIn replicate_template A template as a data frame, in order of id.
#' @param states By visit, with 0 for one that does not take place.
#' @param exit,died By person.
#' @noRd
fill_template <- function(template, states, exit, died) {
  rows <- template$by_id[states[template$by_id] > 0]
  person <- template$cohort$person[rows]
  columns <- lapply(template$columns, vctrs::vec_slice, rows)
  columns[template$names] <- c(
    list(vctrs::vec_slice(template$codes, states[rows])),
    if ("exit" %in% names(template$names)) {
      list(as_time_column(exit[person], template$cohort), as.integer(died)[person])
    }
  )
  vctrs::new_data_frame(columns, length(rows))
}
