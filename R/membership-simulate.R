#' Simulate cohorts from a mixed membership fit
#'
#' @description
#' Each replicate takes one posterior draw, and gives the same people new weights, states and
#' events. As in the real cohort, nobody has had an event at entry and visits stop at it. They also
#' stop at the end state if the real ones did.
#'
#' A replicate may last longer than the real person. It then borrows the spacing of its further
#' visits, and the length of its follow-up, from people who were followed for longer. Other columns
#' keep their values from the last real visit. An item is missing where it was in the data.
#'
#' With `newdata`, its rows are the planned visits, and none is added. Each person has had no event
#' at their first row, and is followed until their last. Any states and events in it are replaced.
#'
#' @param object A fit from [mixed_membership()].
#' @param nsim The number of cohorts.
#' @param seed A whole number, or `NULL` to draw one from R's generator.
#' @param stop_at_end Whether visits stop at the end state, of every item. By default they do if at
#'   most 5% of the real people who reached it were seen again.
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
  facts <- overview(fit)
  stops <- check_flag(stop_at_end %||% facts$stops_at_end, "stop_at_end")
  draws <- model_draws(fit)
  stopped <- stops & is_at_end(fit$cohort, fit$end_state)[last_visits(fit$cohort)]
  with_fixed_seed(seed, {
    chosen <- rep_len(sample.int(ncol(draws)), count)
    map_schedules(fit, template, count, stopped = stopped, function(plan) {
      data <- membership_data(plan$cohort, fit$model, NULL)
      if (has_events(fit)) data$follow_up <- planned_follow_up(fit, plan$cohort)
      data$stop_states <- as.integer(fit$end_state * stops - 1)
      function(r) {
        drawn <- membership_replicate(fit$model, data, draws[, chosen[r]], seed, r)
        codes <- matrix(match(drawn$states, 0:max(fit$model$states)), nrow(data$states))
        seen <- list(cohort = plan$cohort, held = rowSums(!is.na(codes)) > 0)
        if (has_events(fit)) seen <- observe_fates(fit, plan$cohort, drawn$fates, seen$held)
        use(fill_template(plan, seen$held, decode_states(facts$codes, codes), seen$cohort$values))
      }
    })
  })
}

#' @describeIn map_replicates A list of each item's states, from the `examples` of them that
#'   `overview()` has and a matrix of `codes`.
#' @noRd
decode_states <- function(examples, codes) {
  lapply(seq_along(examples), function(i) vctrs::vec_slice(examples[[i]], codes[, i]))
}

#' Whether the cohort's visits stop when every item is in its end state
#' @param cohort A fit's cohort.
#' @param end_state Each item's.
#' @noRd
stops_at_end <- function(cohort, end_state) {
  ended <- which(is_at_end(cohort, end_state))
  first <- ended[!duplicated(cohort$person[ended])]
  isTRUE(mean(first != last_visits(cohort)[cohort$person[first]]) <= 0.05)
}

#' @describeIn stops_at_end Whether that is so at each visit.
#' @noRd
is_at_end <- function(cohort, end_state) {
  colSums(t(state_codes(cohort)) == end_state, na.rm = TRUE) == length(end_state)
}
