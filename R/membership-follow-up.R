#' The per-person parts that a `Surv()` call names
#' @param survival A one-sided formula, or `NULL`.
#' @noRd
survival_parts <- function(survival) {
  if (is.null(survival)) {
    return(list())
  }
  call <- rlang::f_rhs(survival)
  given <- if (rlang::is_call(call, "Surv")) {
    tryCatch(as.list(match.call(function(time, time2, event) NULL, call))[-1], error = identity)
  }
  if (inherits(given, "error") || !length(given) %in% 2:3) {
    stop_input("{.arg survival} must be like ~ Surv(exit, died) or ~ Surv(entry, exit, died).")
  }
  kinds <- utils::tail(c(entry = "number", exit = "number", died = "event"), length(given))
  Map(function(kind, code) value_part(code, kind, "person", environment(survival)), kinds, given)
}

#' Give everyone an entry time, and check the order of events
#' @inheritParams part_label
#' @param origin Where the survival clock starts.
#' @noRd
complete_follow_up <- function(cohort, origin) {
  cohort <- check_exits(cohort, cohort$values$time[last_visits(cohort)], origin)
  source <- if (is.null(cohort$values$entry)) "time" else "entry"
  entry <- cohort$values[[source]] * time_unit_ratio(cohort, source)
  if (source == "time") entry <- entry[first_visits(cohort)]
  exit <- cohort$values$exit
  refuse_follow_up(
    cohort, is_later(origin, entry), "Somebody enters before the survival clock starts.",
    list(entry, origin), c(part_label(cohort, source), "origin")
  )
  refuse_follow_up(
    cohort, is_later(entry, exit), "Somebody leaves before they enter.",
    list(entry, exit), c(part_label(cohort, source), part_label(cohort, "exit"))
  )
  cohort$values$entry <- entry
  cohort
}

#' Put the exit times in the visits' unit, and check them
#' @inheritParams complete_follow_up
#' @param last The time of each person's last visit.
#' @noRd
check_exits <- function(cohort, last, origin) {
  exit <- cohort$values$exit * time_unit_ratio(cohort, "exit")
  refuse_follow_up(
    cohort, is_later(last, exit), "A visit comes after death or the end of follow-up.",
    list(last, exit), c(part_label(cohort, "time"), part_label(cohort, "exit"))
  )
  refuse_follow_up(
    cohort, cohort$values$died == 1 & exit <= origin,
    "Somebody dies no later than the start of the survival clock.",
    list(exit, origin), c(part_label(cohort, "exit"), "origin")
  )
  cohort$values$exit <- exit
  cohort
}

#' Refuse a trajectory that is told the time of death, which the model is to predict
#' @param parts A cohort's parts.
#' @noRd
check_not_from_future <- function(parts) {
  known <- part_columns(parts[intersect(c("entry", "time"), names(parts))])
  future <- setdiff(part_columns(parts[c("exit", "died")]), known)
  future <- intersect(future, parts$trajectory$columns)
  if (length(future) > 0) {
    stop_input(c(
      "The formula uses {.val {future}}, which {.arg survival} models as an outcome.",
      i = "Leave it out of the formula, or fit the model without {.arg survival}."
    ))
  }
}

#' Refuse exit times that are far past the visits, as ages or months are past years of study
#' @inheritParams part_label
#' @noRd
check_one_time_scale <- function(cohort) {
  columns <- cohort$blueprint$parts$exit$columns
  gaps <- cohort$values$exit - cohort$values$time[last_visits(cohort)]
  span <- diff(range(cohort$values$time))
  if ((min(gaps) > span || stats::median(gaps) > 2 * span) &&
    !all(columns %in% cohort$blueprint$accepted$values)) {
    stop_input(c(
      "{.val {part_label(cohort, 'exit')}} may be on another scale than
       {.val {part_label(cohort, 'time')}}.",
      x = "The visits span {format_number(span)}, and the usual exit comes
           {format_number(stats::median(gaps))} after the person's last one.",
      i = "Put the exits on the visits' scale, or name as {.arg time} a column on theirs.",
      i = "If follow-up did go on so long, use {.code {accepting('values', columns)}}."
    ))
  }
}

#' What turns a `difftime` part into the unit of the visit times
#' @inheritParams part_label
#' @noRd
time_unit_ratio <- function(cohort, part) {
  units <- lapply(cohort$blueprint$parts[c(part, "time")], function(x) x$forms[[1]]$units)
  if (any(lengths(units) == 0)) 1 else as.double(as.difftime(1, units = units[[1]]), units[[2]])
}

#' Stop at the first person whose times are impossible
#' @inheritParams part_label
#' @param wrong A logical per person.
#' @param cause A plain sentence.
#' @param times Two vectors, each per person or of length one.
#' @param labels Their names.
#' @noRd
refuse_follow_up <- function(cohort, wrong, cause, times, labels) {
  person <- which(wrong)[1]
  if (is.na(person)) {
    return(invisible())
  }
  stop_input(c(
    "{cause}",
    x = "For person {.val {format_ids(cohort$ids[person])}}, {.val {labels[1]}} is
         {times[[1]][person]} and {.val {labels[2]}} is
         {rep_len(times[[2]], length(wrong))[person]}.",
    i = "Visits, entry, exit and {.arg origin} must all be on one time scale."
  ))
}

#' Whether one time is after another by more than rounding error
#' @param a,b Numbers.
#' @noRd
is_later <- function(a, b) a - b > 1e-10 * abs(a)
