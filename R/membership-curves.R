#' Means and intervals of mixtures of the profiles' curves
#' @inheritParams predict_profiles
#' @param rows The cohort's rows to predict for.
#' @param weights A row per draw, and a column per profile within owner.
#' @param owner Whose weights each row takes.
#' @param alive_at A time from the origin for each row, or one for all.
#' @return A matrix: the mean of each state or of survival, and then the two limits.
#' @noRd
mix_curves <- function(fit, cohort, request, rows, weights, owner, alive_at = request$alive_at) {
  run <- execution(resolve_threads())
  if (request$survival) {
    times <- cohort$values$time[rows] - fit$arguments$origin
    return(membership_survival_curves(
      fit$model, request$draws, weights, owner - 1L, times, rep_len(alive_at, length(rows)),
      request$level, run
    ))
  }
  membership_state_curves(
    fit$model, request$draws, weights, owner - 1L, cohort$values$trajectory[rows, -1, drop = FALSE],
    request$state - 1L, request$level, run
  )
}

#' @describeIn mix_curves At the expected weights for each row's covariates.
#' @noRd
population_curves <- function(fit, cohort, request) {
  by_people(seq_along(cohort$ids), request$draws, fit, function(people) {
    covariates <- cohort$values$membership[people, seq_len(fit$model$covariates), drop = FALSE]
    unseen <- list(
      visits = integer(length(people)), states = integer(), terms = matrix(0, 0, fit$model$terms),
      covariates = covariates
    )
    unseen[c("entry", "exit", "died")] <- list(numeric(length(people)))
    weights <- weight_posterior(fit, unseen, seq_along(people), request$draws, sample = FALSE)
    rows <- rows_of_people(cohort$visits, people)
    mix_curves(fit, cohort, request, rows, weights$expected, cohort$person[rows] - people[1] + 1L)
  })
}

#' @describeIn mix_curves At each person's own weights. The means come from the weights' exact
#'   expectations, and only the intervals from draws of them.
#' @noRd
individual_curves <- function(fit, cohort, request) {
  data <- history_data(fit, cohort)
  alive_at <- pmax(data$last, request$alive_at)
  if (request$survival) {
    data$died[] <- 0
    data$exit <- alive_at
  }
  by_people(seq_along(cohort$ids), request$draws, fit, function(people) {
    rows <- rows_of_people(cohort$visits, people)
    person <- cohort$person[rows]
    mix <- function(weights, level) {
      request$level <- level
      mix_curves(fit, cohort, request, rows, weights, person - people[1] + 1L, alive_at[person])
    }
    weights <- weight_posterior(fit, data, people, request$draws, sample = request$level > 0)
    if (request$survival) {
      # Survival is a ratio, whose mean is a ratio of means over the weights given the visits alone.
      visits_alone <- replace(data, "exit", list(data$died))
      weights$expected <- weight_posterior(fit, visits_alone, people, request$draws, FALSE)$expected
    }
    curves <- mix(weights$expected, 0)
    limits <- ncol(curves) - 1:0
    if (request$level > 0) curves[, limits] <- mix(weights$draws, request$level)[, limits]
    curves
  })
}

#' Rows at so many times, with any other terms held at typical or given values
#' @param fit A mixed membership fit.
#' @param times Numbers.
#' @param given A data frame of one row whose columns override the typical values, or `NULL`.
#' @noRd
typical_rows <- function(fit, times, given = NULL) {
  typical <- overview(fit)$typical
  unknown <- setdiff(names(given), names(typical))
  if (length(given) > 0 && length(unknown) == length(given)) {
    stop_input("{.arg newdata} has none of the model's columns, {.val {names(typical)}}.")
  }
  known <- setdiff(names(given), unknown)
  typical[known] <- given[known]
  rows_at_times(typical, rep(1L, length(times)), times, fit$cohort)
}

#' Times that span those observed
#' @inheritParams typical_rows
#' @noRd
time_grid <- function(fit) {
  overview(fit)$grid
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
