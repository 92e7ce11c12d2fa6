#' Place people on the disease timeline
#'
#' Gives each person's disease time, given their scores. By default that is at time zero, which is
#' their baseline when time counts from it, and is then their stage effect plus their shift. If zero
#' is far from the data, as it is for age, the default is their first visit.
#'
#' New people can be staged from their stage covariates alone, from one score, or from a history.
#' The interval holds quantiles of the exact posterior, which is skewed for people on the flat part
#' of the curve. It includes the uncertainty of the parameters.
#'
#' A fit with `survival` also uses a scored person's events. If `newdata` lacks those, they count as
#' having had none by their last score.
#'
#' @param fit A fit from [disease_progression()].
#' @param newdata New people's visits, or `NULL` for the people in the fit. Without scores it needs
#'   only the stage and pace covariates and, for a change point, those of the rate.
#' @param level The interval's coverage.
#' @param threads The number of threads.
#' @param at When: a time, each person's `"first"` or `"last"` row, or all their `"visits"`.
#'   Covariates keep their values from the row before, or else from the first.
#' @return A data frame with a row per person: `id`, `estimate` (the posterior mean), `sd`, `lower`,
#'   `upper`, and `scores`, the number of scores used. If the fit found no curvature, the estimates
#'   are `NA`, with a warning. If it has no standard errors, the intervals are. Unless it is for
#'   time zero, it also has the `time`. For `"visits"` it has a row per visit.
#'
#'   A fit with a pace adds `pace`, `pace_lower` and `pace_upper`, where 2 is twice as fast as
#'   usual. The estimate is a geometric mean. By visit, its limits are `NA` where the pace
#'   covariates have changed: give that time as `at` to get them.
#'
#'   A change point adds `change_point`, `change_point_lower` and `change_point_upper`: the time at
#'   which the person reaches the bend, with any outcome's name after each. They are `NA` for
#'   somebody whose stage or rate covariates change.
#' @examples
#' fit <- disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status)
#' head(disease_time(fit))
#'
#' disease_time(fit, data.frame(status = "LMCI"))
#' disease_time(fit, data.frame(id = "new", status = "LMCI", month = c(0, 12), adas = c(19, 24)))
#'
#' # Reported age at onset against age at disease time zero
#' lm(onset_age ~ I(age - .disease_time / 12), augment(fit), subset = month == 0)
#' @family progression
#' @concept progression
#' @export
disease_time <- function(fit, newdata = NULL, level = 0.95,
                         threads = getOption("cogtraj.threads", 2), at = NULL) {
  fit <- check_fit(fit, "disease_progression")
  check_level(level)
  at <- check_moment(at, fit$model)
  cohort <- staging_rows(fit, newdata, resolve_threads(threads))
  by_visit <- identical(at, "visits")
  marked <- mark_visits(cohort, if (by_visit) "first" else at)
  stages <- forecast_stages(fit, marked, level, threads, target = if (by_visit) "time" else "stage")
  others <- c(list(scores = count_scores(cohort)), timeline_columns(fit, marked, level, threads))
  time <- as.vector(marked$values$time)
  if (by_visit) {
    rows <- rows_of_people(cohort$visits, cohort$id_order)
    columns <- c(list(time = time), stages, lapply(others, `[`, cohort$person))
    if (length(fit$model$at$pace) > 0) columns <- follow_pace(fit, cohort, columns)
    return(list2DF(lapply(c(list(id = cohort$ids[cohort$person]), columns), `[`, rows)))
  }
  when <- if (!identical(at, 0)) list(time = time[marked$values$marks == 1])
  person_table(cohort, c(stages, others, when), id = "id")
}

#' Some `columns` by visit, with the first visit's pace moved to each visit's own covariates
#' @inheritParams forecast_stages
#' @noRd
follow_pace <- function(fit, cohort, columns) {
  moved <- change_from_first(cohort$values$pace, cohort)
  columns$pace <- columns$pace * exp(as.vector(moved %*% fit$estimates[fit$model$at$pace]))
  limits <- c("pace_lower", "pace_upper")
  replace(columns, limits, lapply(columns[limits], replace, rowSums(moved != 0) > 0, NA))
}

#' When people are to be staged
#' @param at The user's argument.
#' @param model A model.
#' @noRd
check_moment <- function(at, model) {
  if (is.null(at)) {
    return(if (abs(model$usual_entry) > 4 * model$scaling$time$sd) "first" else 0)
  }
  if (is.numeric(at)) as.double(check_number(at)) else check_choice(
    at, c("first", "last", "visits")
  )
}

#' A cohort with the `marks` of the visit at which each person is staged, which is added if need be
#' @param cohort A cohort.
#' @param at A time, `"first"` or `"last"`.
#' @noRd
mark_visits <- function(cohort, at) {
  if (is.character(at)) {
    rows <- if (at == "first") first_visits(cohort) else last_visits(cohort)
    return(replace_values(cohort, marks = replace(numeric(length(cohort$person)), rows, 1)))
  }
  earlier <- tabulate(cohort$person[cohort$values$time <= at], length(cohort$visits))
  rows <- sort(c(seq_along(cohort$person), first_visits(cohort) + pmax(earlier - 1L, 0L)))
  cohort <- subset_cohort(cohort, rows, cohort$visits + 1L)
  added <- first_visits(cohort) + earlier
  cohort$values$time[added] <- at
  cohort$values$outcome[added, ] <- NA
  replace_values(cohort, marks = replace(numeric(length(rows)), added, 1))
}

#' The columns of people's paces and change points, if the fit has those
#' @inheritParams forecast_latent
#' @noRd
timeline_columns <- function(fit, cohort, level, threads) {
  staged <- can_be_staged(fit, cohort)
  limits <- function(target, name) {
    found <- forecast_cohort(fit, cohort, target, level, threads)[c("estimate", "lower", "upper")]
    rlang::set_names(found, paste0(name, c("", "_lower", "_upper")))
  }
  c(
    if (has_pace(fit$model)) lapply(limits("pace", "pace"), function(x) exp(x[, 1])),
    if (fit$model$curve == "change_point") {
      terms <- cbind(cohort$values$stage, cohort$values$rate)
      staged[cohort$person[rowSums(change_from_first(terms, cohort) != 0) > 0]] <- FALSE
      lapply(outcome_columns(limits("change", "change_point")), replace, !staged, NA)
    }
  )
}

#' @describeIn timeline_columns Whether a `model`'s people differ in their pace.
#' @noRd
has_pace <- function(model) {
  model$random_pace || length(model$at$pace) > 0
}

#' The cohort to stage
#' @inheritParams disease_time
#' @noRd
staging_rows <- function(fit, newdata, threads) {
  blueprint <- fit$cohort$blueprint
  if (is.null(newdata)) {
    return(check_people(fit)$cohort)
  }
  scores <- intersect(blueprint$parts$outcome$columns, names(check_data(newdata)))
  if (!all(vapply(scores, function(name) all(is.na(newdata[[name]])), logical(1)))) {
    return(scored_rows(fit, newdata, threads))
  }
  # Time still decides which of a person's rows is the first.
  timed <- all(blueprint$parts$time$columns %in% names(newdata))
  needed <- c(if (timed) "time", "stage", "pace", if (fit$model$curve == "change_point") "rate")
  cohort <- read_newdata(blueprint, newdata, needed, need_id = FALSE, threads = threads)
  if (!timed) cohort$values$time <- rep(fit$model$usual_entry, length(cohort$rows))
  complete_cohort(fit$model, cohort)
}

#' @describeIn staging_rows That of new people who have scores, with what is known of their events.
#' @noRd
scored_rows <- function(fit, newdata, threads = resolve_threads()) {
  further <- list(needed = "hazard", optional = fate_parts)
  cohort <- progression_rows(fit, newdata, with_scores = TRUE, threads, further)
  if (has_events(fit)) known_follow_up(fit, cohort) else cohort
}

#' The cohort of `newdata` with its scores and events, or else the fit's own
#' @inheritParams disease_time
#' @noRd
known_rows <- function(fit, newdata) {
  if (is.null(newdata)) check_people(fit)$cohort else scored_rows(fit, newdata)
}

#' People's stages as a list of vectors, with `NA` and a warning for those who cannot be staged
#' @param fit A fit.
#' @param cohort A cohort.
#' @param ... Passed to `forecast_cohort()`.
#' @param target `"time"` gives those of their visits instead.
#' @noRd
forecast_stages <- function(fit, cohort, ..., target = "stage") {
  if (!fit$curved) warn_no_curvature()
  staged <- can_be_staged(fit, cohort)
  if (fit$curved && !all(staged)) {
    warn_cogtraj(
      "{sum(!staged)} {?person gets/people get} no disease time. {fit$problems[1]}",
      "cogtraj_warning_curvature"
    )
  }
  if (target == "time") staged <- staged[cohort$person]
  lapply(forecast_cohort(fit, cohort, target, ...), function(x) replace(x[, 1], !staged, NA))
}

#' The stage covariates' effect at each visit, in units of time
#' @param fit A fit.
#' @param cohort A cohort.
#' @noRd
stage_effects <- function(fit, cohort) {
  as.vector(cohort$values$stage %*% fit$estimates[fit$model$at$stage])
}

#' The posterior mean of each person's shift
#' @inheritParams stage_effects
#' @noRd
person_shifts <- function(fit, cohort) {
  stages <- forecast_stages(fit, cohort)$estimate
  stages - stage_effects(fit, cohort)[first_visits(cohort)]
}

#' Each visit's disease time
#' @inheritParams stage_effects
#' @noRd
visit_disease_times <- function(fit, cohort) {
  forecast_stages(fit, cohort, target = "time")$estimate
}
