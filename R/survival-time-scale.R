# Events on another scale than the visits, or ages with no entry, give a fit that looks fine.

#' Whether exits lie far from the visits, as ages or months do from years of study
#' @param time Each visit's time.
#' @param cohort The cohort of those visits.
#' @param fates Its people's `exit` and `status`, with `NA` where they are not known.
#' @noRd
is_off_scale <- function(time, cohort, fates) {
  span <- diff(range(time))
  gaps <- fates$exit - time[last_visits(cohort)]
  # Visits may go on after an event, but seldom after follow-up for it.
  censored <- gaps[which(fates$status == 0)]
  min(gaps, na.rm = TRUE) > span || stats::median(gaps, na.rm = TRUE) > 2 * span ||
    mean(fates$exit < time[first_visits(cohort)], na.rm = TRUE) > 0.5 ||
    (length(censored) > 4 && mean(censored < -0.05 * span) > 0.5)
}

#' @describeIn is_off_scale The columns of `data` that are the cohort's time in some unit and from
#'   some zero, and that end near the exits; on the cohort's rows.
#' @noRd
suitable_clocks <- function(data, cohort, fates) {
  numbers <- Filter(function(x) is.numeric(x) && !is.object(x) && !is.array(x), as.list(data))
  Filter(function(x) {
    all(is.finite(x)) && stats::sd(x) > 0 && stats::cor(x, cohort$values$time) > 1 - 1e-6 &&
      !is_off_scale(x, cohort, fates) &&
      stats::median(fates$exit - x[last_visits(cohort)], na.rm = TRUE) < diff(range(x)) / 2
  }, lapply(numbers, `[`, cohort$rows))
}

#' Refuse exits that seem to be on another scale than the visits
#' @param cohort The result of `in_visit_units()`.
#' @param data The data frame that it was read from.
#' @noRd
check_one_time_scale <- function(cohort, data) {
  values <- cohort$values
  columns <- cohort$blueprint$parts$exit$columns
  if (!is_off_scale(values$time, cohort, values) ||
    all(columns %in% cohort$blueprint$accepted$values)) {
    return(invisible())
  }
  last <- values$time[last_visits(cohort)]
  person <- usual_row(values$exit - last)
  clocks <- if (!is.null(cohort$blueprint$time)) names(suitable_clocks(data, cohort, values))
  stop_input(c(
    "{.val {part_label(cohort, 'exit')}} may be on another scale than
     {.val {part_label(cohort, 'time')}}.",
    x = "Person {.val {format_ids(cohort$ids[person])}} is typical, with a last visit at
         {format_number(last[person])} and an exit at {format_number(values$exit[person])}.",
    i = if (length(clocks) > 0) "Set {.code time = {deparse1(clocks[1])}}. The formula can stay.",
    i = if (length(clocks) == 0) "Put the exits and the visits on one scale.",
    i = "If they are on one already, use {.code {accepting('values', columns)}}."
  ))
}

#' Refuse to count as survived a long time before people were first seen
#' @inheritParams check_one_time_scale
#' @param first The time of each person's first visit.
#' @noRd
check_entry_given <- function(cohort, first) {
  origin <- cohort$blueprint$follow_up$origin
  waits <- (first - origin) / stats::median(cohort$values$exit - origin)
  if (is.null(cohort$values$entry) && isTRUE(stats::median(waits) > 0.25)) {
    person <- usual_row(waits)
    example <-
      sprintf("Surv(entry, %s, %s)", part_label(cohort, "exit"), part_label(cohort, "status"))
    stop_input(c(
      "The events need an entry time. Without one everybody counts as at risk from {origin},
       though they had to be free of the event to be seen at all.",
      x = "Person {.val {format_ids(cohort$ids[person])}} was not seen before
           {format_number(first[person])}.",
      i = "Give the time or age at entry, as in {.code {example}}. If follow-up did begin at
           {origin} for everyone, write that number there."
    ))
  }
}
