#' How well predicted risks do on people whom the fit has not seen
#'
#' @description
#' Takes everyone who has a score by the time `from` and no event yet, predicts their risk over the
#' next `horizon` from those scores, and compares it with what happened. Each person is predicted
#' from a fit that left out their fold.
#'
#' * `auc` is the chance that somebody who has the event was given a higher risk than somebody who
#'   does not. A half is guessing.
#' * `brier` is the mean squared error of the risk. Compare it with `null_brier`, which gives
#'   everyone the same risk.
#' * The risks are calibrated if `predicted` is near `observed`, and `slope` is near one. A slope
#'   below one means that they are too extreme.
#'
#' @details
#' People who were lost before the horizon are allowed for by weighting the others, by the inverse
#' of their probability of still being followed. That comes from a Cox model on the predicted risk,
#' since people at high risk are often lost sooner. Standard errors take those weights as known,
#' and allow for any clusters and strata.
#' Those who have a competing event count as not having this one. A horizon is refused if under ten
#' people are followed to it without an event, and more than that were lost.
#'
#' Each fold's fit keeps the number of classes, the family and the knots. It starts from the full
#' fit, except for mixed membership, which is sampled afresh.
#'
#' In an illness-death model a diagnosis is put in the middle of its interval. People who fell ill
#' and died between two visits cannot be seen, so `observed` is too low for the illness. For the
#' illness, a survivor counts as lost when last seen well. So does somebody who died long after
#' that: by more than twice the median interval in which a diagnosis lies.
#'
#' @param fit A fit with `survival`: see [events].
#' @param from One or more times at which to predict.
#' @param horizon One or more lengths of time after `from`.
#' @param folds The number of folds. People are dealt to them at random, evenly by their events.
#' @param seed A whole number. The default is the fit's.
#' @param threads The number of threads. Under a [future::plan()] the folds go to its workers.
#' @return A data frame with a row for each `from`, `horizon` and `cause`: the `people` at risk,
#'   their `events` within the horizon, and the measures above with standard errors. A measure that
#'   needs events is `NA` where there are none.
#' @examplesIf rlang::is_installed("lcmm")
#' fit <- growth_mixture(
#'   IST ~ age, lcmm::paquid, "ID", classes = 2, random = ~age, seed = 1,
#'   survival = Surv(age_init, agedem, dem) ~ CEP
#' )
#' risk_accuracy(fit, from = c(80, 85), horizon = 5)
#' @family events
#' @concept events
#' @export
risk_accuracy <- function(fit, from, horizon, folds = 5, seed = NULL,
                          threads = getOption("cogtraj.threads", 2)) {
  fit <- check_people(check_events(check_fit(fit)))
  from <- on_time_scale(from, fit, "from")
  horizon <- on_time_scale(horizon, fit, "horizon", lower = 1e-100)
  cohort <- fit$cohort
  check_count(folds, lower = 2, upper = length(cohort$ids))
  fold <- with_fixed_seed(resolve_seed(seed %||% fit$arguments$seed), {
    shuffled <-
      order(spells_of(cohort$values)$hazard[seq_along(cohort$ids)], sample(length(cohort$ids)))
    rep_len(seq_len(folds), length(shuffled))[order(shuffled)]
  })
  at_risk <- lapply(from, people_at_risk, cohort)
  found <- spread_tasks(folds, predict_folds, resolve_threads(threads), fit, fold, from, horizon)
  causes <- fit$model$events$causes
  rows <- expand.grid(cause = seq_along(causes), horizon = horizon, from = seq_along(from))
  measures <- Map(function(cause, span, i, column) {
    people <- at_risk[[i]]
    risks <- do.call(rbind, lapply(found, `[[`, i))[order(order(fold[people])), column]
    seen <- lapply(observed_fates(cohort, cause), `[`, people)
    check_still_followed(seen, from[i] + span)
    error <- function(parts) total_error(parts, people, cohort)
    score_risks(risks, seen, from[i] + span, person_weights(cohort)[people], error)
  }, rows$cause, rows$horizon, rows$from, seq_len(length(causes) * length(horizon)))
  new_estimates(kind = "risk_accuracy", data.frame(
    from = from[rows$from], horizon = rows$horizon, cause = causes[rows$cause],
    vctrs::vec_rbind(!!!measures)
  ))
}

#' The positions of the people who have a score by some time, and no event yet
#' @param from The time.
#' @param cohort A cohort with events.
#' @noRd
people_at_risk <- function(from, cohort) {
  entered <- pmax(cohort$values$entry, cohort$values$time[first_visits(cohort)])
  # Survivors whose visits have stopped count too, as those who later die do.
  until <- spells_of(cohort$values)$exit[seq_along(cohort$visits)]
  people <- which(!is_later(entered, from) & until > from)
  if (length(people) < 10) {
    stop_input(c(
      "{length(people)} {?person has/people have} a score by {from} and no event yet, which is too
       few to judge risks by.",
      i = "{.arg from} is on the scale of {.val {part_label(cohort, 'time')}}, which runs from
           {format_number(min(cohort$values$time))} to {format_number(max(cohort$values$time))}."
    ))
  }
  people
}

#' Refuse a horizon that nearly everybody without an event was lost before
#' @inheritParams score_risks
#' @noRd
check_still_followed <- function(seen, end) {
  followed <- sum(seen$time > end | (seen$lost & seen$time == end))
  lost <- sum(seen$lost & seen$time < end)
  if (followed < 10 && lost > followed) {
    stop_input(c(
      "Only {followed} {?person is/people are} known to have had no event by {end}, and {lost}
       {?was/were} lost before it. That is too few to judge risks by.",
      i = "Use a shorter {.arg horizon}, or an earlier {.arg from}."
    ))
  }
}

#' What was seen of one cause
#' @inheritParams people_at_risk
#' @param cause Its number.
#' @return Each person's `time`, and whether it was a `case` of that cause or they were `lost`.
#' @noRd
observed_fates <- function(cohort, cause) {
  values <- cohort$values
  if (has_illness(cohort) && cause == 2) {
    return(list(time = values$exit, case = values$status == 1, lost = values$status == 0))
  }
  first <- spells_of(values)[seq_along(cohort$visits), ]
  lost <- first$hazard == 0
  if (has_illness(cohort)) {
    usual <- stats::median(values$first_ill - values$last_well, na.rm = TRUE)
    lost[which(first$hazard == 2 & first$exit - values$last_well > 2 * usual)] <- TRUE
  }
  list(
    time = ifelse(lost, values$last_well %||% first$exit, first$exit),
    case = first$hazard == cause, lost = lost
  )
}

#' Some folds' risks, for `spread_tasks()`
#' @inheritParams risk_accuracy
#' @param indices The folds' numbers.
#' @param fold Each person's.
#' @return For each fold and each `from`, a matrix of people by cause within horizon.
#' @noRd
predict_folds <- function(indices, threads, fit, fold, from, horizon) {
  withr::local_options(cogtraj.threads = threads)
  cohort <- fit$cohort
  report <- progress_reporter("Fitting folds", length(indices))
  lapply(indices, function(number) {
    report(match(number, indices) - 1)
    trained <- refit_cohort(fit, subset_cohort(cohort, which(fold[cohort$person] != number)))
    lapply(from, function(start) {
      people <- intersect(people_at_risk(start, cohort), which(fold == number))
      if (length(people) == 0) {
        return(NULL)
      }
      held_out <- scores_until(subset_cohort(cohort, rows_of_people(cohort$visits, people)), start)
      ends <- matrix(start + horizon, length(horizon), length(people))
      risks <- person_risks(trained, held_out, rep(start, length(people)), ends, NULL)
      matrix(risks[, "estimate"], length(people), byrow = TRUE)
    })
  })
}

#' A fit whose estimates or draws are those for some of its people, and good only for their risks
#' @param fit A checked fit.
#' @param cohort Those people.
#' @noRd
refit_cohort <- function(fit, cohort) {
  UseMethod("refit_cohort")
}
