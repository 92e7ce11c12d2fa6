#' The time of each person's last scored visit, or `-Inf` if they have none
#' @param cohort A cohort, whose visits may be in any order.
#' @param last `FALSE` for their first.
#' @noRd
scored_time <- function(cohort, last = TRUE) {
  values <- cohort$values
  found <- rep(-Inf, length(cohort$visits))
  if (is.null(values$outcome) || is.null(values$time)) {
    return(found)
  }
  scored <- which(rowSums(!is.na(cbind(values$outcome))) > 0 & !is.na(values$time))
  scored <- scored[order(values$time[scored], decreasing = !last)]
  replace(found, cohort$person[scored], values$time[scored])
}

#' Until when a fit takes new people to have been free of the event, if their scores are all it has
#' @param fit A fit with events.
#' @param cohort A cohort of new data.
#' @noRd
event_free_until <- function(fit, cohort) {
  scored_time(cohort, last = fit$cohort$blueprint$follow_up$drops)
}

#' A cohort of people who are known only to have had no event
#' @inheritParams event_free_until
#' @param until Up to when, for each.
#' @noRd
censor_cohort <- function(cohort, until) {
  cohort$values[c("last_well", "first_ill")] <- NULL
  cohort$values[c("entry", "exit", "status")] <-
    list(rep(-Inf, length(until)), until, numeric(length(until)))
  cohort
}

#' New people with whatever is known of their events, and without any scores after those
#' @inheritParams event_free_until
#' @param cohort A cohort of new data, for which `fate_parts` were optional.
#' @param until For people whose events are not given, when they were last known to have had none.
#' @noRd
known_follow_up <- function(fit, cohort, until = event_free_until(fit, cohort)) {
  force(until)
  cohort <- in_visit_units(cohort)
  values <- cohort$values
  unknown <- is.na(values$exit + values$status + (values$last_well %||% 0))
  # An exit with no status is a time at which they had had no event.
  if (!has_illness(cohort)) until <- pmax(until, values$exit, na.rm = TRUE)
  check_exits(cohort, scored_time(cohort))
  if (has_illness(cohort)) check_onsets(cohort)
  late <- late_visits(cohort) & !unknown[cohort$person]
  if (any(late) && !is.null(values$outcome)) {
    report_late_visits(sum(late))
    values$outcome[late] <- NA
  }
  values$entry <- rep(-Inf, length(until))
  values$exit[unknown] <- until[unknown]
  values$status[unknown] <- 0
  if (has_illness(cohort)) {
    values$last_well[unknown] <- until[unknown]
    values$first_ill[unknown] <- NA
  }
  replace(cohort, "values", list(values))
}

#' For each visit to forecast, the time by which its person is taken to have had no event
#' @inheritParams event_free_until
#' @noRd
forecast_conditions <- function(fit, cohort) {
  time <- cohort$values$time
  if (fit$cohort$blueprint$follow_up$drops) {
    pmax(time, scored_time(cohort)[cohort$person])
  } else {
    time[first_visits(cohort)][cohort$person]
  }
}
