#' The span in which each simulated person may have an event, as C++ reads it
#'
#' They are in the cohort only if they reach their first visit without one.
#' @param fit A fit with events.
#' @param cohort A template's cohort.
#' @noRd
planned_follow_up <- function(fit, cohort) {
  values <- cohort$values
  cohort <- censor_cohort(cohort, values$exit)
  cohort$values$entry <- pmax(values$entry, values$time[first_visits(cohort)])
  follow_up_arrays(fit$model$events, cohort, scaled = FALSE)
}

#' Draw what befalls a likelihood model's people
#' @inheritParams planned_follow_up
#' @param class Each one's class.
#' @param leads For progression, each one's stage plus shift.
#' @return A matrix with a column for each field of a `Fate` (see src/survival/hazards.h).
#' @noRd
draw_fates <- function(fit, cohort, class = rep(1L, length(cohort$ids)),
                       leads = numeric(length(class))) {
  model <- fit$model
  exponentials <- stats::rexp(length(class) * length(model$events$hazards))
  survival_fates(
    model, class_hazards(fit), list(follow_up = planned_follow_up(fit, cohort)), class - 1L, leads,
    matrix(exponentials, ncol = length(class))
  )
}

#' What a study would record of people's fates
#' @inheritParams planned_follow_up
#' @param fates As from `draw_fates()`.
#' @param held Whether each visit takes place, as far as anything else decides that.
#' @return A list: the `cohort` with its new follow-up, and which visits are `held`.
#' @noRd
observe_fates <- function(fit, cohort, fates, held = TRUE) {
  origin <- fit$model$events$origin
  time <- cohort$values$time
  person <- cohort$person
  cohort <-
    replace_values(cohort, exit = fates[, 2] + origin, status = fates[, 3], first_ill = NULL)
  held <- held & !is_later(time, visits_end(cohort)[person])
  if (has_illness(cohort)) {
    seen <- held & !is_later(time, cohort$values$exit[person])
    ill <- time > fates[person, 1] + origin
    well <- which(seen & !ill)
    cohort <- replace_values(
      cohort, first_ill = time[first_row_of_each(person, which(seen & ill))],
      last_well = pmax(replace(cohort$values$entry, person[well], time[well]), cohort$values$entry)
    )
    held <- held & !is_later(time, visits_end(cohort)[person])
  }
  list(cohort = cohort, held = held)
}

#' @describeIn observe_fates A cohort with some of its values changed.
#' @noRd
replace_values <- function(cohort, ...) {
  cohort$values <- utils::modifyList(cohort$values, list(...))
  cohort
}

#' Each likelihood model's draw of people's latent `scores`, by visit, and their `fates`
#' @inheritParams planned_follow_up
#' @noRd
draw_with_events <- function(fit, cohort) {
  UseMethod("draw_with_events")
}

#' A likelihood fit's cohorts, with visits that stop at events
#' @inheritParams simulate.cogtraj_likelihood
#' @param mapped Whether to put the scores into their own points.
#' @noRd
simulate_with_events <- function(object, nsim, seed, newdata, mapped) {
  template <- if (is.null(newdata)) fitted_template(object) else newdata_template(object, newdata)
  check_memory(2 * as.double(nsim) * sum(lengths(template$columns)), "The simulation")
  cohorts <- with_fixed_seed(seed, map_schedules(object, template, nsim, function(plan) {
    function(number) {
      drawn <- draw_with_events(object, plan$cohort)
      if (is.null(newdata)) drawn$scores[is.na(plan$cohort$values$outcome)] <- NA
      seen <- observe_fates(object, plan$cohort, drawn$fates)
      outcomes <- lapply(seq_len(ncol(drawn$scores)), function(k) {
        if (mapped) drawn_scores(object, drawn$scores[, k], k) else drawn$scores[, k]
      })
      fill_template(plan, seen$held, outcomes, seen$cohort$values)
    }
  }))
  rlang::set_names(cohorts, paste0("sim_", seq_len(nsim)))
}
