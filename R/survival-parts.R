#' Events: dementia, death and dropout
#'
#' @description
#' All three fitters can model an event together with the scores, through their `survival` argument.
#' The fit then gives each class's risk, and its curves allow for people leaving because of the
#' event. [predict_risk()] turns a person's scores into their risk.
#'
#' ```r
#' survival = Surv(entry, exit, event) ~ sex + education   # covariates on the hazard
#' survival = ~ Surv(exit, status)                         # none, and everyone enters at zero
#' survival = illness_death(entry, last_well, first_ill, exit, died) ~ sex
#' ```
#'
#' `event` is 0 or 1. For competing causes it is a factor whose first level means no event. Every
#' time is on the scale of the visits' `time`, or for progression that of the formula's time. With
#' age as time, give the age at entry: otherwise the years before it would count as survived.
#'
#' `illness_death()` is for a diagnosis that is made only at visits. The onset lies between the last
#' visit without it and the first with it, and somebody who died undiagnosed may have fallen ill
#' after their last visit. There are three hazards: well to ill, well to dead and ill to dead.
#'
#' @section Reading the coefficients:
#' | Name | Meaning |
#' |---|---|
#' | `hazard:sex` | A log hazard ratio. `tidy(exponentiate = TRUE)` gives the ratio |
#' | `hazard:shape`, `hazard:scale` | The cumulative hazard is `((time - origin) / scale)^shape` |
#' | `hazard:weight1`, ... | The hazard in each piece, or the weights of the spline |
#' | `class2:hazard` | With proportional hazards, the log ratio of class 2 to class 1 |
#' | `association` | Progression: the log hazard ratio for being one unit of time further on |
#'
#' Baseline hazards hold where the covariates are zero. A covariate that is far from zero, such as
#' a calendar year, is taken near its mean instead, and the fit prints where.
#'
#' With several hazards each name has its cause, as in `hazard:death:sex`. A mixed membership fit
#' gives every profile its own hazards and ratios, named as in `shape[1]` and `hazard[sex,1]`.
#'
#' Under delayed entry, `membership` coefficients describe people before any had the event. The
#' class shares that a fit prints are those at entry. The model takes the event to be all that
#' changes the mix of classes with the age at entry. If older entrants are more often in one class
#' for other reasons, the classes' hazards are biased: give `membership` the age at entry. A growth
#' mixture cautions you where it sees this.
#'
#' @section Scores after the event:
#' Scores that come after a diagnosis make the classes predict it by construction. So by default
#' they are left out, with a message, as are scores after follow-up for the event has ended. A score
#' at the visit of diagnosis is kept. If the event's name says that it is death, a later score is an
#' error.
#'
#' A forecast of a score is for somebody who is still free of the event at that time. With
#' `after_event = "keep"`, it is for somebody who was free of it at their first visit. Mixed
#' membership differs: its chances of each state do not assume that the person stays free of the
#' event, and its population curves are for the mix of profiles before anybody had one.
#'
#' The limits are 8 causes and 20 knots, and by maximum likelihood a Weibull's shape is at least
#' 0.1. `vignette("methods-events")` has the likelihoods and their validation.
#'
#' @param entry When the person came under observation, free of the illness.
#' @param last_well When they were last known to be free of it.
#' @param first_ill When it was diagnosed, or `NA` if it never was.
#' @param exit When they died, or were last known to be alive.
#' @param died 1 or `TRUE` if they died.
#' @return `illness_death()` has a meaning only inside `survival`, and is an error anywhere else.
#' @examplesIf rlang::is_installed("lcmm")
#' fit <- growth_mixture(
#'   IST ~ age, lcmm::paquid, "ID", classes = 2, random = ~age, seed = 1,
#'   survival = Surv(age_init, agedem, dem) ~ CEP
#' )
#' tidy(fit, exponentiate = TRUE, effects = "fixed")
#' plot(fit, "incidence")
#' @family events
#' @concept events
#' @aliases events
#' @export
illness_death <- function(entry, last_well, first_ill, exit, died) {
  stop_input(
    "{.fn illness_death} belongs in a formula, as in {.code survival = ~ illness_death(...)}."
  )
}

# The parts that say what happened to a person, and all those that `survival` adds.
fate_parts <- c("last_well", "first_ill", "exit", "status")
event_parts <- c("entry", fate_parts, "hazard")

#' Check a fitter's arguments about events, and return them
#' @inheritParams growth_mixture
#' @noRd
check_event_arguments <- function(survival, hazard, hazard_by_class, hazard_knots, after_event,
                                  origin) {
  if (!is.null(survival)) follow_up_variables(survival)
  if (length(hazard_knots) == 1) check_count(hazard_knots, lower = 2, upper = 20)
  if (length(hazard_knots) > 1) {
    check_limit(length(check_numbers(hazard_knots)), 20, "knots of the hazard")
    if (is.unsorted(hazard_knots, strictly = TRUE)) stop_input("{.arg hazard_knots} must increase.")
  }
  list(
    survival = survival, hazard = check_choice(hazard, c("weibull", "piecewise", "spline")),
    hazard_by_class = check_choice(hazard_by_class, c("separate", "proportional")),
    hazard_knots = hazard_knots, after_event = check_choice(after_event, c("drop", "keep")),
    origin = check_number(origin)
  )
}

#' The names of the arguments about events that have no effect, given the others
#' @param arguments A fitter's arguments.
#' @noRd
idle_event_arguments <- function(arguments) {
  c(
    if (is.null(arguments$survival)) c("hazard", "hazard_by_class", "after_event", "origin"),
    if (is.null(arguments$survival) || identical(arguments[["hazard"]], "weibull")) "hazard_knots"
  )
}

#' @describeIn idle_event_arguments When that is so, as a phrase for `check_idle()`.
#' @noRd
when_events_idle <- function(arguments) {
  if (is.null(arguments$survival)) "without `survival`" else "on a Weibull hazard"
}

#' The expressions that a formula's `Surv()` or `illness_death()` names, by part
#' @param survival The user's formula.
#' @noRd
follow_up_variables <- function(survival) {
  call <- if (inherits(survival, "formula")) survival[[2]]
  illness <- rlang::is_call(call, "illness_death")
  definition <- if (illness) illness_death else function(time, time2, event) NULL
  given <- if (illness || rlang::is_call(call, "Surv")) {
    tryCatch(as.list(match.call(definition, call))[-1], error = function(error) NULL)
  }
  if (!length(given) %in% if (illness) 5 else 2:3) {
    stop_input(c(
      "{.arg survival} must be like {.code Surv(entry, exit, event) ~ sex} or
       {.code ~ Surv(exit, event)}.",
      i = "For a diagnosis made at visits, use
           {.code illness_death(entry, last_well, first_ill, exit, died)}."
    ))
  }
  names <- if (illness) c("entry", fate_parts) else c("entry", "exit", "status")
  given <- rlang::set_names(given, utils::tail(names, length(given)))
  # A part must read the data, so an entry that everyone shares is tied to their exit.
  if (is.numeric(given$entry)) given$entry <- bquote(.(given$entry) + 0 * as.double(.(given$exit)))
  given
}

#' The per-person parts that `survival` names
#' @param survival The user's formula, or `NULL`.
#' @noRd
survival_parts <- function(survival) {
  if (is.null(survival)) {
    return(list())
  }
  given <- follow_up_variables(survival)
  illness <- !is.null(given$first_ill)
  parts <- Map(function(code, name) {
    kind <- if (name != "status") "number" else if (illness) "event" else "status"
    value_part(code, kind, "person", environment(survival))
  }, given, names(given))
  if (illness) parts$first_ill$may_lack <- TRUE
  if (length(survival) == 3) {
    parts$hazard <- c(design_part(survival[-2], "person", intercept = FALSE), from_reference = TRUE)
  }
  Filter(function(part) length(part$variables) > 0, parts)
}

#' An event indicator, or a factor of causes whose first level is none
#' @inheritParams as_kind
#' @noRd
as_status <- function(x, label) {
  labels <- sort(attr(x, "labels", exact = TRUE))
  if (length(labels) > 2) x <- factor(x, labels, names(labels))
  if (is.character(x) || (is.factor(x) && is_death(levels(x)[1]))) {
    stop_input(c(
      "It is not clear which value of {.val {label}} means no event.",
      i = "Make it a factor with that level first. Its values are {.val {levels(factor(x))}}."
    ))
  }
  if (is.factor(x)) x else as_event(x, label, "For competing causes, use a factor.")
}

#' Whether the names of events say that they are deaths
#' @param names Text.
#' @noRd
is_death <- function(names) {
  words <- gsub("([a-z])([A-Z])", "\\1_\\2", names)
  grepl("(^|[^a-z])(died|dead|deaths?|deceased)($|[^a-z])", words, ignore.case = TRUE) &
    !grepl("(^|[^a-z])(no|not|or)($|[^a-z])|[|!]", words, ignore.case = TRUE)
}

#' The names of the events that can end follow-up
#' @param cohort A cohort with events.
#' @noRd
exit_causes <- function(cohort) {
  status <- cohort$blueprint$parts$status
  if (has_illness(cohort)) {
    return("death")
  }
  if (is.null(status$forms[[1]]$levels)) names(status$variables) else status$forms[[1]]$levels[-1]
}

#' @describeIn exit_causes Whether they are those of an illness-death model.
#' @noRd
has_illness <- function(cohort) {
  !is.null(cohort$blueprint$parts$first_ill)
}

#' Refuse a model of the scores that is told the event, which it is to predict
#' @param parts A cohort's parts.
#' @noRd
check_not_from_future <- function(parts) {
  known <- part_columns(parts[intersect(c("entry", "time"), names(parts))])
  used <- part_columns(Filter(function(part) part$kind == "design", parts))
  for (part in parts[intersect(fate_parts, names(parts))]) {
    future <- setdiff(part$columns, known)
    if (length(future) > 0 && all(future %in% used)) {
      stop_input(c(
        "A formula uses {.val {future}}, which {.arg survival} models as an outcome.",
        i = "Leave it out of the formula, or fit the model without {.arg survival}."
      ))
    }
  }
}
