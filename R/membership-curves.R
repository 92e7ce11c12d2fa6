#' Means and intervals of mixtures of the profiles' curves
#' @inheritParams predict_profiles
#' @param rows The cohort's rows to predict for.
#' @param weights A row per draw, and a column per profile within owner.
#' @param owner Whose weights each row takes.
#' @param alive_at A time for each row, or one for all.
#' @return A matrix: the mean of each state or of survival, and then the two limits. If the
#'   request is `by_draw`, its one state has a column for each draw instead.
#' @noRd
mix_curves <- function(fit, cohort, request, rows, weights, owner, alive_at = request$alive_at) {
  if (request$survival) {
    starts <- rep_len(pmax(alive_at, fit$model$events$start), length(rows))
    return(survival_curves(fit, cohort, request, rows, weights, owner, starts))
  }
  mixtures <- c(visit_paths(fit, cohort, rows), list(
    weights = weights, spread = request$spread %||% matrix(0, 0, 0), owner = owner - 1L,
    item = shown_item(fit$model) - 1L
  ))
  membership_curves(
    fit$model, request$draws, mixtures, request$column - 1L, request$level, isTRUE(request$by_draw),
    execution(resolve_threads())
  )
}

#' @describeIn mix_curves Those of survival.
#' @param starts For each row, when they were known to have had no event.
#' @noRd
survival_curves <- function(fit, cohort, request, rows, weights, owner, starts) {
  known <- list(
    parameters = hazard_draws(fit, request$draws), weights = weights,
    people = ncol(weights) / fit$model$profiles
  )
  first_cause <- seq_along(fit$model$events$causes) == 1
  by_people(seq_along(rows), request$draws, fit, function(some) {
    covariates <- take_rows(hazard_design(cohort), cohort$person[rows[some]])
    times <- cohort$values$time[rows[some]]
    risks <- span_risks(fit$model, known, owner[some], starts[some], times, covariates, FALSE)
    alive <- 1 - risks[, first_cause, drop = FALSE]
    cbind(colMeans(alive), draw_intervals(alive, request$level))
  })
}

#' @describeIn mix_curves At each person's weights, whose exact expectations give the means.
#' @param individual Whether the weights are given the person's history, with intervals from draws
#'   of them, or are those expected from the covariates alone.
#' @noRd
weighted_curves <- function(fit, cohort, request, individual) {
  if (!individual) cohort$values[c("outcome", "entry", fate_parts)] <- NULL
  data <- history_data(fit, cohort)
  if (individual) cohort$values$outcome <- data$outcome
  if (fit$model$persistent) fit$overview <- overview(fit)
  alive_at <- pmax(data$last, request$alive_at)
  # Survival is a ratio, whose mean is a ratio of means over the weights given the visits alone.
  if (request$survival) data$follow_up <- NULL
  sample <- individual && request$level > 0
  alive <- data
  if (sample && request$survival) {
    alive$follow_up <- follow_up_arrays(fit$model$events, censor_cohort(cohort, alive_at), FALSE)
  }
  by_people(seq_along(cohort$ids), request$draws, fit, function(people) {
    rows <- rows_of_people(cohort$visits, people)
    person <- cohort$person[rows]
    mix <- function(weights, level, spread = NULL) {
      request[c("level", "spread")] <- list(level, spread)
      mix_curves(fit, cohort, request, rows, weights, person - people[1] + 1L, alive_at[person])
    }
    weights <- weight_posterior(fit, data, people, request$draws, sample && !request$survival)
    spread <- weight_spread(fit, data, people, request$draws)
    curves <- mix(weights$expected, request$level * !sample, spread)
    if (sample) {
      if (request$survival) weights <- weight_posterior(fit, alive, people, request$draws)
      limits <- ncol(curves) - 1:0
      curves[, limits] <- mix(weights$draws, request$level)[, limits]
    }
    curves
  })
}

#' Rows at so many times, with any other terms held at typical or given values
#' @param fit A mixed membership fit.
#' @param times Numbers.
#' @param given A data frame of one row whose columns override the typical values, or `NULL`.
#' @noRd
typical_rows <- function(fit, times, given = NULL) {
  if (!is.null(given) && nrow(check_data(given)) != 1) {
    stop_input("{.arg newdata} must have one row, not {nrow(given)}.")
  }
  typical <- overview(fit)$typical
  unknown <- setdiff(names(given), names(typical))
  if (length(given) > 0 && length(unknown) == length(given)) {
    stop_input("{.arg newdata} has none of the model's columns, {.val {names(typical)}}.")
  }
  known <- setdiff(names(given), unknown)
  typical[known] <- given[known]
  rows_at_times(typical, rep(1L, length(times)), times, fit$cohort)
}

#' A sentence on whose times these are, if the formula counts time from each person's own origin
#' @inheritParams typical_rows
#' @noRd
origin_sentence <- function(fit, given) {
  axis <- fit$cohort$blueprint$time
  if (!is.null(axis$origin)) {
    origin <- format_number(as.double(typical_rows(fit, 0, given)[[axis$origin]]))
    sprintf("Times are values of %s, for someone whose %s is %s.", axis$column, axis$origin, origin)
  }
}
