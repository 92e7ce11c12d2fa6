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
#' @param object A fit from [mixed_membership()].
#' @param nsim The number of cohorts.
#' @param seed A whole number, or `NULL` to draw one from R's generator.
#' @param stop_at_end Whether visits stop at the end state. By default they do if at most 5% of the
#'   real people who reached it were seen again.
#' @param data The data frame that was fitted, for a saved fit that no longer has all its columns.
#' @param ... Not used.
#' @return A list of `nsim` data frames with the data's columns. An outcome, exit time or event that
#'   the fit computed, such as `I(score < 24)`, is a column of that name in place of its sources.
#' @examples
#' fit <- mixed_membership(diagnosis ~ age, simulated_community, "id", profiles = 1, seed = 1)
#' head(simulate(fit, seed = 1)[[1]])
#' @family mixed membership
#' @concept membership
#' @importFrom stats simulate
#' @export
simulate.mixed_membership <- function(object, nsim = 1, seed = NULL, stop_at_end = NULL,
                                      data = NULL, ...) {
  check_dots(...)
  object <- warn_if_modes_differ(check_people(check_fit(object)))
  template <- replicate_template(object, data)
  check_memory(2 * check_count(nsim) * prod(dim(template$frame)), "The simulation")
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
  stop_at_end <- stop_at_end %||% stops_at_end(fit$cohort, fit$end_state)
  stop_state <- fit$end_state * check_flag(stop_at_end)
  draws <- model_draws(fit)
  report <- execution(1, "Simulating", count)$report %||% identity
  # Schedules take far longer to draw than outcomes, and vary less, so replicates share them.
  batches <- split(seq_len(count), ceiling(seq_len(count) / ceiling(count / 20)))
  with_fixed_seed(seed, {
    chosen <- rep_len(sample.int(ncol(draws)), count)
    unlist(recursive = FALSE, lapply(unname(batches), function(batch) {
      report(batch[1] - 1)
      plan <- draw_plan(fit, template, stop_state)
      lapply(batch, function(r) {
        outcomes <- membership_replicate(fit$model, plan$data, draws[, chosen[r]], seed, r)
        use(replicate_frame(fit, template, plan, outcomes))
      })
    }))
  })
}

#' The real cohort in the form that its replicates take
#' @inheritParams map_replicates
#' @return A list: the `frame`, a row per used visit; the `model_columns` that the trajectory reads;
#'   the `names` of the columns that hold the outcome, exit and died parts; and whether the frame
#'   is `reduced` to the model's columns.
#' @noRd
replicate_template <- function(fit, data = NULL) {
  cohort <- fit$cohort
  parts <- cohort$blueprint$parts
  columns <- fitted_columns(fit)
  data <- plain_data_frame(source_rows(fit, data))
  frame <- vctrs::vec_slice(list2DF(c(data)), cohort$rows)
  gaps <- names(Filter(anyNA, frame[names(columns)]))
  frame[gaps] <- columns[gaps]
  simulated <- intersect(c("outcome", "exit", "died"), names(parts))
  names <- vapply(simulated, function(part) {
    code <- parts[[part]]$variables[[1]]
    if (is.symbol(code)) as.character(code) else part_label(cohort, part)
  }, character(1))
  inputs <- part_columns(parts[setdiff(names(parts), simulated)])
  frame[setdiff(part_columns(parts[simulated]), c(inputs, names))] <- NULL
  if (!names[["outcome"]] %in% names(frame)) frame[[names[["outcome"]]]] <- cohort$values$outcome
  if (fit$model$survival) {
    frame[[names[["exit"]]]] <- as_time_column(cohort$values$exit[cohort$person], cohort)
    frame[[names[["died"]]]] <- as.integer(cohort$values$died[cohort$person])
  }
  list(
    frame = frame, model_columns = columns[parts$trajectory$columns], names = names,
    reduced = isTRUE(attr(data, "cogtraj_reduced"))
  )
}

#' One schedule of visits, as a list of columns and as the C++ code reads it
#' @inheritParams map_replicates
#' @param stop_state The state that ends visits, or 0.
#' @noRd
draw_plan <- function(fit, template, stop_state) {
  cohort <- fit$cohort
  schedule <- draw_schedule(cohort, stop_state)
  visits <- rows_at_times(template$model_columns, schedule$source, schedule$time, cohort)
  read <- read_newdata(cohort$blueprint, visits, "trajectory", need_id = FALSE)
  origin <- fit$arguments$origin
  person <- cohort$person[schedule$source]
  data <- membership_data(cohort, fit$arguments)
  entry <- pmax(cohort$values$time[first_visits(cohort)], cohort$values$entry %||% -Inf)
  data[c("visits", "terms", "times", "entry", "exit", "stop_state")] <- list(
    tabulate(person), to_data_rows(read, read$values$trajectory)[, -1, drop = FALSE],
    schedule$time - origin, entry - origin, schedule$end - origin, stop_state - 1L
  )
  frame <- vctrs::vec_slice(template$frame, schedule$source)
  moved <- c(cohort$blueprint$time$column, following_columns(cohort$blueprint$time))
  frame[moved] <- visits[moved]
  by_id <- order(order(cohort$id_order)[person])
  list(data = data, columns = as.list(frame), person = person, end = schedule$end, by_id = by_id)
}

#' A replicate as a data frame
#' @inheritParams draw_plan
#' @param plan Its result.
#' @param outcomes The result of `membership_replicate()`.
#' @noRd
replicate_frame <- function(fit, template, plan, outcomes) {
  rows <- plan$by_id[outcomes$states[plan$by_id] >= 0]
  names <- template$names
  columns <- lapply(plan$columns, vctrs::vec_slice, rows)
  # Copying a real visit in each state keeps the column's own type and coding.
  examples <- match(seq_along(fit$states), as.integer(fit$cohort$values$outcome))
  columns[[names[["outcome"]]]] <- vctrs::vec_slice(
    template$frame[[names[["outcome"]]]], examples[outcomes$states[rows] + 1L]
  )
  if (fit$model$survival) {
    exit <- pmin(outcomes$deaths + fit$arguments$origin, plan$end)
    columns[[names[["exit"]]]] <- as_time_column(exit[plan$person[rows]], fit$cohort)
    columns[[names[["died"]]]] <- as.integer(is.finite(outcomes$deaths))[plan$person[rows]]
  }
  vctrs::new_data_frame(columns, length(rows))
}
