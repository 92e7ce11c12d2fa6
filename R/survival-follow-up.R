# A cohort with events has these per-person `values`, all in the unit of its visits' times: `entry`,
# `exit`, `status` (the number of the cause, or 0) and, with an illness, `last_well` and
# `first_ill`.

#' Read a cohort to fit, with its events checked and any scores after them left out
#' @inheritParams read_cohort
#' @param arguments The fitter's checked arguments.
#' @param ... For `read_cohort()`.
#' @param first_visit_enters Whether entry is by default at the first visit, and not at the origin.
#' @noRd
read_joint_cohort <- function(data, parts, arguments, ..., first_visit_enters = FALSE) {
  parts <- c(parts, survival_parts(arguments$survival))
  read_before_events(data, function(data) {
    cohort <- read_cohort(data, arguments$id, parts, ...)
    if (is.null(arguments$survival)) {
      return(cohort)
    }
    cohort$blueprint$follow_up <- follow_up_rules(arguments, first_visit_enters)
    check_not_from_future(cohort$blueprint$parts)
    cohort <- in_visit_units(cohort)
    check_one_time_scale(cohort, data)
    if (!first_visit_enters) check_entry_given(cohort, cohort$values$time[first_visits(cohort)])
    complete_follow_up(cohort)
  })
}

#' @describeIn read_joint_cohort What a blueprint holds of how follow-up is read.
#' @noRd
follow_up_rules <- function(arguments, first_visit_enters) {
  list(
    origin = arguments$origin, drops = arguments$after_event == "drop",
    weibull = arguments[["hazard"]] == "weibull", first_visit_enters = first_visit_enters
  )
}

#' Read a cohort, and again without any scores that come after its events
#' @param data A data frame.
#' @param read A function of one, that gives a cohort whose follow-up is complete.
#' @noRd
read_before_events <- function(data, read) {
  cohort <- read(data)
  late <- late_visits(cohort)
  if (!any(late)) {
    return(cohort)
  }
  data <- plain_data_frame(data)
  for (name in score_columns(cohort$blueprint$parts)) data[[name]][cohort$rows[late]] <- NA
  kept <- suppressMessages(read(data))
  kept[c("dropped", "late")] <- list(cohort$dropped, cohort$size - kept$size)
  report_late_visits(sum(late), kept$late[["people"]])
  kept
}

#' Which visits are to be left out, for coming after the event or the end of follow-up
#' @param cohort A cohort.
#' @noRd
late_visits <- function(cohort) {
  values <- cohort$values
  if (!isTRUE(cohort$blueprint$follow_up$drops) || is.null(values$time)) {
    return(FALSE)
  }
  end <- pmin(values$exit, values$first_ill %||% Inf, na.rm = TRUE)
  is_later(values$time, end[cohort$person]) %in% TRUE
}

#' @describeIn late_visits Say so.
#' @param visits,people How many of each.
#' @noRd
report_late_visits <- function(visits, people = 0) {
  inform_cogtraj(c(
    i = "Left out {visits} visit{?s} after the event, or after follow-up for it had ended. To use
         them, set {.code after_event = \"keep\"}.",
    i = if (people > 0) "That leaves out {people} {?person/people} with no earlier score."
  ), "cogtraj_message_rows")
}

#' A cohort with its follow-up in the unit of its visits, and its status as a number
#' @inheritParams late_visits
#' @noRd
in_visit_units <- function(cohort) {
  for (part in intersect(setdiff(event_parts, c("status", "hazard")), names(cohort$values))) {
    cohort$values[[part]] <- cohort$values[[part]] * time_unit_ratio(cohort, part)
  }
  status <- cohort$values$status
  if (is.factor(status)) cohort$values$status <- as.double(status) - 1
  cohort
}

#' What turns a `difftime` part into the unit of the visit times
#' @inheritParams part_label
#' @noRd
time_unit_ratio <- function(cohort, part) {
  units <- lapply(cohort$blueprint$parts[c(part, "time")], function(x) x$forms[[1]]$units)
  if (any(lengths(units) == 0)) 1 else as.double(as.difftime(1, units = units[[1]]), units[[2]])
}

#' Give everyone an entry time, and check the order of events
#' @param cohort The result of `in_visit_units()`.
#' @noRd
complete_follow_up <- function(cohort) {
  rules <- cohort$blueprint$follow_up
  values <- cohort$values
  check_exits(cohort, values$time[last_visits(cohort)] %||% -Inf)
  source <- if (!is.null(values$entry)) "entry" else if (rules$first_visit_enters) "time"
  cohort$values$entry <- entry <- values$entry %||% if (rules$first_visit_enters) {
    pmin(values$time[first_visits(cohort)], values$exit)
  } else {
    rep(rules$origin, length(cohort$ids))
  }
  refuse <- function(...) refuse_follow_up(cohort, ...)
  refuse(
    rules$weibull & is_later(rules$origin, entry),
    "Somebody enters before the survival clock starts.",
    list(entry, rules$origin), c(source, "origin")
  )
  refuse(
    is_later(entry, values$exit), "Somebody leaves before they enter.",
    list(entry, values$exit), c(source %||% "origin", "exit")
  )
  first <- if (has_illness(cohort)) "first_ill" else "exit"
  ended <- has_illness(cohort) | (values$status > 0 & !exits_by_death(cohort))
  refuse(
    ended & identical(source, "entry") & values[[first]] <= entry,
    "Somebody has had the event already when they enter, and so was never at risk. Remove them.",
    list(entry, values[[first]]), c("entry", first)
  )
  if (has_illness(cohort)) check_onsets(cohort)
  cohort
}

#' @describeIn complete_follow_up For each person, whether their exit is known to be a death.
#' @noRd
exits_by_death <- function(cohort) {
  cohort$values$status %in% which(is_death(exit_causes(cohort)))
}

#' @describeIn complete_follow_up Check the exits against the visits and the origin.
#' @param last The time of each person's last visit.
#' @noRd
check_exits <- function(cohort, last) {
  values <- cohort$values
  rules <- cohort$blueprint$follow_up
  final <- exits_by_death(cohort) | all(is_death(exit_causes(cohort)))
  refuse_follow_up(
    cohort, final & is_later(last, values$exit),
    "A visit comes after death or the end of follow-up.",
    list(last, values$exit), c("time", "exit")
  )
  event <- if (all(is_death(exit_causes(cohort)))) "dies" else "has the event"
  refuse_follow_up(
    cohort, rules$weibull & values$status > 0 & values$exit <= rules$origin,
    paste("Somebody", event, "no later than the start of the survival clock."),
    list(values$exit, rules$origin), c("exit", "origin")
  )
}

#' @describeIn complete_follow_up Check that the times of an illness are in order.
#' @noRd
check_onsets <- function(cohort) {
  causes <- list(
    "Somebody was last seen well before they entered." = c("entry", "last_well"),
    "Somebody was seen well after their diagnosis." = c("last_well", "first_ill"),
    "Somebody was seen well after their exit." = c("last_well", "exit"),
    "Somebody was diagnosed after their exit." = c("first_ill", "exit")
  )
  values <- cohort$values
  for (cause in names(causes)) {
    times <- values[causes[[cause]]]
    if (all(lengths(times) > 0)) {
      refuse_follow_up(cohort, is_later(times[[1]], times[[2]]), cause, times, causes[[cause]])
    }
  }
}

#' Stop at the first person whose times are impossible
#' @inheritParams part_label
#' @param wrong A logical per person.
#' @param cause Plain sentences.
#' @param times Two vectors, each per person or of length one.
#' @param parts The parts that they come from, or `"origin"`.
#' @noRd
refuse_follow_up <- function(cohort, wrong, cause, times, parts) {
  person <- intersect(cohort$id_order, which(wrong))
  if (length(person) == 0) {
    return(invisible())
  }
  facts <- vapply(1:2, function(i) {
    time <- rep_len(times[[i]], length(wrong))[person[1]]
    paste(part_label(cohort, parts[i]) %||% parts[i], "is", format(time))
  }, character(1))
  stop_input(c(
    "{cause}",
    x = "For person {.val {format_ids(cohort$ids[person[1]])}}, {facts[1]} and {facts[2]}.",
    x = if (length(person) > 1) "The same goes for {length(person) - 1} more.",
    i = "Visits, entry, exit and {.arg origin} must all be on one time scale."
  ))
}

#' Whether one time is after another by more than rounding error
#' @param a,b Numbers.
#' @noRd
is_later <- function(a, b) a - b > 1e-10 * abs(a)
