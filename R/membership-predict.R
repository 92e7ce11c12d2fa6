#' Predict from a mixed membership fit
#'
#' @description
#' `predict()` gives the probability of each state, or of being alive, at the times in `newdata`.
#' State probabilities are cross-sectional: they are not cumulative risks.
#'
#' With persistence, an individual prediction starts from the last state seen before that row, and
#' follows visits at the usual spacing from there. The other types follow such visits from the
#' cohort's median time of entry. Neither depends on which other rows are asked for.
#'
#' `fitted()` is each visit's probability of the end state, at the person's own weights.
#' `residuals()` is 1 or 0, as that state was seen or not, less the fitted value. Both have `NA` for
#' rows of the data that were not used.
#'
#' @param object A fit from [mixed_membership()].
#' @param newdata Rows to predict for, or `NULL` for the fit's own data.
#' @param type Whose curve. The default is `"individual"` if `newdata` has the id and the state, and
#'   otherwise `"population"`.
#'   * `"population"`: the average of people with the row's membership covariates.
#'   * `"individual"`: the person's own, given the states that `newdata` holds for them. To
#'     forecast, add rows whose state is `NA`. State probabilities also use any exit time and death.
#'     Survival does not, and is conditional on being alive at the last scored visit.
#'   * `"profile"`: that of a canonical profile.
#'   * `"landmarks"`: the table of [profile_landmarks()] instead.
#' @param outcome `"state"`, or `"survival"` for the probability of having had no event. See
#'   [predict_risk()] for the risk of each cause.
#' @param state The state that `estimate` and its interval refer to. The default is the end state.
#' @param profile For `type = "profile"`, one profile's number, or one for each row. The default
#'   repeats the rows for every profile in turn.
#' @param alive_at For survival, a time at which everybody is known to be alive. The default is the
#'   origin.
#' @param interval `"credible"` or `"none"`.
#' @param level The probability of the pointwise central intervals.
#' @param draws The most posterior draws to use.
#' @param item With several items, the name of the only one to predict.
#' @param ... Not used.
#' @return A data frame with a row per row of `newdata`: the posterior mean `estimate`, its `lower`
#'   and `upper` limits, and for states a column of means for each, such as `prob_MCI`. For
#'   `type = "profile"` it starts with the `profile` and the time. With several items, each has
#'   those columns with its name at the end, as in `estimate_bathing`.
#' @examples
#' \donttest{
#' fit <- mixed_membership(
#'   diagnosis ~ age, simulated_community, "id",
#'   profiles = 3, membership = ~apoe4, survival = ~ Surv(exit_age, died), origin = 70,
#'   chains = 2, seed = 1
#' )
#' predict(fit, data.frame(age = c(80, 90)), type = "profile")
#' predict(fit, data.frame(age = 90, apoe4 = 0:1), outcome = "survival", alive_at = 80)
#'
#' person <- data.frame(id = 1, apoe4 = 1, age = c(75, 78, 85), diagnosis = c("normal", "MCI", NA))
#' predict(fit, person)
#' }
#' @family mixed membership
#' @concept membership
#' @export
predict.mixed_membership <- function(object, newdata = NULL, type = NULL, outcome = "state",
                                     state = NULL, profile = NULL, alive_at = NULL,
                                     interval = "credible", level = 0.95, draws = 1000,
                                     item = NULL, ...) {
  check_dots(...)
  object <- pick_item(warn_if_modes_differ(check_fit(object)), item, state)
  type <- prediction_type(type, object, newdata, c("profile", "landmarks"))
  if (type != "profile") check_idle("profile", "unless `type = \"profile\"`")
  if (type == "landmarks") {
    check_idle(c("outcome", "state", "alive_at", "interval"), "on landmarks")
    return(profile_landmarks(object, newdata, level, draws))
  }
  survival <- check_choice(outcome, c("state", "survival")) == "survival"
  if (survival) check_idle("item", "on survival")
  banded <- check_choice(interval, c("credible", "none")) == "credible"
  if (!banded) check_idle("level", "without an interval")
  cohort <- read_curve_rows(object, newdata, type, survival)
  spread_items(if (survival) as_item(object, 1L) else object, function(fit) {
    request <- curve_request(fit, outcome, state, alive_at, draws)
    request$level <- check_level(level) * banded
    if (type == "profile") {
      return(predict_profiles(fit, cohort, request, profile))
    }
    curves <- weighted_curves(fit, cohort, request, type == "individual")
    to_data_rows(cohort, curve_table(curves, fit, request))
  }, shared = 2 * (type == "profile"))
}

#' @rdname predict.mixed_membership
#' @export
fitted.mixed_membership <- function(object, newdata = NULL, ...) {
  check_dots(...)
  object <- check_fit(object)
  found <- stats::predict(object, newdata, type = "individual", interval = "none")
  if (!has_items(object)) {
    return(found$estimate)
  }
  items <- names(object$states)
  `colnames<-`(as.matrix(found[paste0("estimate_", items)]), items)
}

#' @rdname predict.mixed_membership
#' @export
residuals.mixed_membership <- function(object, newdata = NULL, ...) {
  check_dots(...)
  object <- check_fit(object)
  was_seen(object, newdata) - stats::fitted(object, newdata)
}

#' Whether each row has the `state`, or else the end state: a matrix if there are several items
#' @inheritParams curve_request
#' @noRd
was_seen <- function(fit, newdata, state = NULL) {
  observed <- observed_outcome(fit, newdata)
  if (has_items(fit)) {
    return(observed == rep(fit$end_state, each = nrow(observed)))
  }
  codes <- if (is.matrix(observed)) observed[, shown_item(fit$model)] else as.integer(observed)
  fit$states[codes] == (state %||% fit$states[fit$end_state])
}

# nolint start: object_name_linter. This is a method of a generic in fit-*.R.

#' @export
augmented_columns.mixed_membership <- function(fit, newdata, ..., outcome = "state", state = NULL,
                                               interval = "none", item = NULL) {
  seen <- function() was_seen(pick_item(fit, item), newdata, state)
  predicted_columns(
    fit, newdata, if (identical(outcome, "state")) seen, ...,
    outcome = outcome, state = state, interval = interval, item = item
  )
}

# nolint end

#' What to predict, checked
#' @param fit A mixed membership fit.
#' @inheritParams predict.mixed_membership
#' @noRd
curve_request <- function(fit, outcome, state, alive_at, draws) {
  survival <- check_choice(outcome, c("state", "survival")) == "survival"
  if (survival && !fit$model$survival) stop_input("The fit has no survival part.")
  if (!is.null(if (survival) state else alive_at)) {
    stop_input("{.arg state} applies only to states, and {.arg alive_at} only to survival.")
  }
  state <- as.character(state %||% fit$states[fit$end_state])
  list(
    survival = survival,
    column = if (survival) 1L else match(check_choice(state, fit$states), fit$states),
    alive_at = if (is.null(alive_at)) -Inf else check_number(alive_at),
    draws = model_draws(fit, check_count(draws))
  )
}

#' The cohort to predict for
#' @inheritParams curve_request
#' @param survival Whether survival is asked for.
#' @noRd
read_curve_rows <- function(fit, newdata, type, survival) {
  if (is.null(newdata)) {
    return(check_people(fit)$cohort)
  }
  needed <- c("time", if (survival) "hazard" else "trajectory", "membership"[type != "profile"])
  if (type == "individual") {
    columns <- fit$cohort$blueprint$parts$outcome$columns
    if (!has_states(fit, newdata)) lapply(columns, find_column, data = newdata)
    return(read_new_people(fit, newdata, needed))
  }
  read_newdata(fit$cohort$blueprint, newdata, needed, need_id = FALSE)
}

#' Curves as the data frame that the user gets
#' @param curves The result of `mix_curves()`.
#' @inheritParams curve_request
#' @param request Its result, with the `level`, which is 0 for no interval.
#' @noRd
curve_table <- function(curves, fit, request) {
  colnames(curves) <- c(
    if (request$survival) "alive" else paste0("prob_", fit$states), "lower", "upper"
  )
  table <- data.frame(estimate = unname(curves[, request$column]))
  if (request$level > 0) table[c("lower", "upper")] <- curves[, c("lower", "upper"), drop = FALSE]
  if (request$survival) table else cbind(table, curves[, seq_along(fit$states), drop = FALSE])
}

#' The prediction for canonical profiles
#' @inheritParams curve_table
#' @param cohort The result of `read_curve_rows()`.
#' @param profile The user's argument.
#' @noRd
predict_profiles <- function(fit, cohort, request, profile) {
  count <- fit$model$profiles
  if (is.null(profile)) {
    each <- lapply(seq_len(count), function(k) predict_profiles(fit, cohort, request, k))
    return(do.call(rbind, each))
  }
  valid <- is.numeric(profile) && all(profile %in% seq_len(count))
  if (!valid || !length(profile) %in% c(1, cohort$n_rows)) {
    stop_input("{.arg profile} must be a number from 1 to {count}, or one for each row.")
  }
  profile <- rep_len(as.integer(profile), cohort$n_rows)
  cohort$values$outcome <- NULL
  weights <- matrix(diag(count), ncol(request$draws), count^2, byrow = TRUE)
  curves <- mix_curves(fit, cohort, request, seq_along(cohort$rows), weights, profile[cohort$rows])
  table <- to_data_rows(cohort, curve_table(curves, fit, request))
  keys <- data.frame(profile, to_data_rows(cohort, cohort$values$time))
  labels <- make.unique(c(names(table), "profile", part_label(cohort, "time")))
  names(keys) <- utils::tail(labels, 2)
  cbind(keys, table)
}
