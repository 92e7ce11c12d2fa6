#' A person's risk of the event, from their scores so far
#'
#' @description
#' Gives the probability that a person who has had no event by `from` has one by each of `times`. It
#' uses their covariates and their scores up to `from`, so it sharpens as their visits accrue. They
#' need not be in the fit, and any events that `newdata` holds are not used.
#'
#' With competing causes, each risk is that of having this event first. For an illness-death model,
#' `"illness"` is the onset, whether or not a visit finds it, and `"death"` is with or without it.
#'
#' The interval shows how well the fit knows the risk of people with this history. It comes from the
#' delta method on the logit scale or, for mixed membership, from the posterior draws.
#'
#' @param fit A fit with `survival`: see [events].
#' @param newdata People's visits, with the id, the time, the covariates and any scores. With
#'   `from`, covariates alone will do.
#' @param times The times by which the event would come, on the scale of the visits.
#' @param from The time up to which they are known to have had no event. The default is each
#'   person's last scored visit.
#' @param horizon In place of `times`, lengths of time after `from`.
#' @param level The coverage of the intervals.
#' @return A data frame with a row for each person, time and cause: `id`, `time`, `cause`, the
#'   `estimate` with its `lower` and `upper` limits, `from`, and the number of `scores` used. The
#'   risk by a time before `from` is zero.
#' @examples
#' \donttest{
#' fit <- mixed_membership(
#'   diagnosis ~ age, simulated_community, "id",
#'   profiles = 2, survival = ~ Surv(exit_age, died), origin = 70, chains = 2, seed = 1
#' )
#' person <- data.frame(id = "new", age = c(76, 78, 80), diagnosis = c("normal", "MCI", "MCI"))
#' predict_risk(fit, person, times = c(85, 90))
#' plot(fit, "risk", newdata = person, horizon = 5)
#' }
#' @family events
#' @concept events
#' @export
predict_risk <- function(fit, newdata, times = NULL, from = NULL, horizon = NULL, level = 0.95) {
  fit <- check_events(check_fit(fit))
  check_level(level)
  if (is.null(times) == is.null(horizon)) stop_input("Give one of {.arg times} and {.arg horizon}.")
  if (!is.null(from)) from <- check_number(on_time_scale(from, fit, "from"), "from")
  cohort <- read_risk_people(fit, complete_risk_rows(fit, check_data(newdata), from))
  starts <- scored_time(cohort)
  starts <- ifelse(is.finite(starts), starts, cohort$values$time[first_visits(cohort)])
  if (!is.null(from)) {
    later <- sum(count_scores(cohort)) - sum(count_scores(scores_until(cohort, from)))
    if (later > 0) {
      inform_cogtraj("Left out {later} score{?s} after {.arg from}.", "cogtraj_message_rows")
    }
    cohort <- scores_until(cohort, from)
    starts[] <- from
  }
  ends <- if (is.null(horizon)) {
    outer(on_time_scale(times, fit, "times"), 0 * starts, `+`)
  } else {
    outer(on_time_scale(horizon, fit, "horizon", lower = 0), starts, `+`)
  }
  warn_if_extrapolating(fit$model$events, starts, ends)
  new_estimates(risk_table(fit, cohort, starts, ends, level), "predicted_risks", level)
}

#' Times that the user gives, checked and in the unit of the visits
#' @inheritParams check_number
#' @param fit A checked fit.
#' @noRd
on_time_scale <- function(x, fit, name, lower = -Inf) {
  units <- fit$cohort$blueprint$parts$time$forms[[1]]$units
  if (inherits(x, "difftime") && !is.null(units)) x <- as.double(x, units = units)
  check_numbers(x, name, lower)
}

#' New data, with the id and the time that people who have only covariates may lack
#' @inheritParams predict_risk
#' @noRd
complete_risk_rows <- function(fit, newdata, from) {
  blueprint <- fit$cohort$blueprint
  if (any(blueprint$parts$outcome$columns %in% names(newdata))) {
    return(newdata)
  }
  newdata <- plain_data_frame(newdata)
  newdata[[blueprint$id]] <- newdata[[blueprint$id]] %||% seq_len(nrow(newdata))
  time <- blueprint$parts$time$variables[[1]]
  if (is.symbol(time) && !is.null(from) && !as.character(time) %in% names(newdata)) {
    newdata[[as.character(time)]] <- as_time_column(from, fit$cohort)
  }
  newdata
}

#' A cohort without the scores that come after a time
#' @param cohort A cohort.
#' @param until One time, or one for each person.
#' @noRd
scores_until <- function(cohort, until) {
  later <- is_later(cohort$values$time, rep_len(until, length(cohort$visits))[cohort$person])
  if (!is.null(cohort$values$outcome)) cohort$values$outcome[later] <- NA
  cohort
}

#' Warn of risks for times at which nobody was followed
#' @param events The fit's.
#' @param starts,ends The times.
#' @noRd
warn_if_extrapolating <- function(events, starts, ends) {
  margin <- diff(events$range) / 20
  if (min(starts) < events$range[1] - margin || max(ends) > events$range[2] + margin) {
    warn_cogtraj(
      "The fit followed people from {format_number(events$range[1])} to
       {format_number(events$range[2])}, and these risks run from {format_number(min(starts))} to
       {format_number(max(ends))}. Outside that range they rest on the form of the hazard alone.",
      "cogtraj_warning_extrapolation"
    )
  }
}

#' Risks as the data frame that the user gets
#' @inheritParams person_risks
#' @noRd
risk_table <- function(fit, cohort, starts, ends, level) {
  causes <- fit$model$events$causes
  each <- length(causes) * nrow(ends)
  person <- rep(seq_along(starts), each = each)
  table <- list2DF(c(
    list(
      id = cohort$ids[person], time = rep(c(ends), each = length(causes)),
      cause = rep_len(causes, length(person))
    ),
    as.data.frame(person_risks(fit, cohort, starts, ends, level)),
    list(from = starts[person], scores = count_scores(cohort)[person])
  ))
  vctrs::vec_slice(table, rows_of_people(rep(each, length(starts)), cohort$id_order))
}

#' People's risks
#' @param fit A checked fit with events.
#' @param cohort The people, with no scores after their start.
#' @param starts Each one's time of no event.
#' @param ends A matrix of times, with a column for each person.
#' @param level The intervals' coverage, or `NULL` for none.
#' @param known `NULL`, or what the people may be in place of what their scores say: a function like
#'   `possibilities()`.
#' @return A matrix of `estimate`, `lower` and `upper`, by cause within time within person.
#' @noRd
person_risks <- function(fit, cohort, starts, ends, level, known = NULL) {
  causes <- length(fit$model$events$causes)
  check_memory(12 * length(ends) * causes, "These risks")
  bayesian <- inherits(fit, "mixed_membership")
  draws <- if (bayesian) 1000 else 1 + NCOL(fit$root) * !is.null(level)
  size <- 8 * ceiling(3e5 / (draws * (nrow(ends) * causes + lead_nodes)))
  batches <- split(seq_along(starts), (seq_along(starts) - 1) %/% size)
  do.call(rbind, lapply(unname(batches), function(people) {
    some <- subset_cohort(cohort, rows_of_people(cohort$visits, people))
    found <- (known %||% possibilities)(fit, some, starts[people], !is.null(level))
    owner <- rep(seq_along(people), each = nrow(ends))
    risks <- span_risks(
      fit$model, found, owner, starts[people][owner], c(ends[, people]),
      take_rows(hazard_design(some), owner)
    )
    if (!bayesian) {
      return(probability_intervals(risks, interval_reach(fit, level %||% 0)))
    }
    limits <- draw_intervals(risks, level %||% 0)
    cbind(estimate = colMeans(risks), lower = limits[, 1], upper = limits[, 2])
  }))
}

#' The risks over some spans of time, with a row per draw and a column per cause within span
#' @param model A model with events.
#' @param known The result of `possibilities()`.
#' @param owner Whose each span is.
#' @param starts,ends Its times.
#' @param covariates Those of the hazards, with a row for each span.
#' @param by_cause `FALSE` puts the risk of any event in the first cause's place.
#' @noRd
span_risks <- function(model, known, owner, starts, ends, covariates, by_cause = TRUE) {
  events <- model$events
  arrays <- spans(starts - events$origin, pmax(ends, starts) - events$origin, covariates)
  if (by_cause && length(events$hazards) > 1) {
    arrays[c("earliest", "latest", "ill")] <- arrays[c("entry", "exit", "status")]
  }
  model$events$widest_panel <- events$widest_panel / 2
  people <- list(
    weights = known$weights, leads = known$leads %||% matrix(0, 0, 0),
    count = ncol(known$weights) / (known$people %||% max(owner))
  )
  survival_risks(
    model, known$parameters, list(follow_up = arrays), people, as.integer(owner) - 1L,
    execution(resolve_threads())
  )
}

#' Each model's reading of the people whose risks are wanted
#' @inheritParams predict_risk
#' @return A cohort with the time, the hazards' covariates and any scores.
#' @noRd
read_risk_people <- function(fit, newdata) {
  UseMethod("read_risk_people")
}

#' What people may be, given their scores
#' @inheritParams person_risks
#' @param uncertain Whether intervals are wanted.
#' @return A list of the hazards' `parameters`, with a column for each draw or for each of
#'   `nearby_estimates()`; and the `weights` and any `leads` of src/survival/risks.h.
#' @noRd
possibilities <- function(fit, cohort, starts, uncertain) {
  UseMethod("possibilities")
}
