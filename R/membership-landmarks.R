#' Landmark times of each profile
#'
#' The time at which each middle state is most probable, and the time at which the end state
#' reaches a probability of one half. In a profile that improves, that is when it falls to one half.
#'
#' Each is the first crossing within the times that were observed. `Inf` means later than all of
#' those, or never, and `-Inf` means earlier.
#'
#' @inheritParams membership_effects
#' @param fit A fit from [mixed_membership()].
#' @param newdata One row with the values of any terms besides time. By default each is at its
#'   median or its commonest level.
#' @param draws The most posterior draws to use.
#' @return A data frame: `profile`, `state`, `landmark` (`"peak"` or `"half"`), the posterior median
#'   `estimate`, `lower` and `upper`. With several items it starts with the `item`.
#' @examples
#' fit <- mixed_membership(diagnosis ~ age, simulated_community, "id", profiles = 1, seed = 1)
#' profile_landmarks(fit)
#' @family mixed membership
#' @concept membership
#' @export
profile_landmarks <- function(fit, newdata = NULL, level = 0.95, draws = 1000) {
  fit <- warn_if_modes_differ(check_fit(fit, "mixed_membership"))
  fit$overview <- overview(fit)
  probabilities <- c(0.5, (1 + c(-1, 1) * check_level(level)) / 2)
  draws <- model_draws(fit, check_count(draws))
  whose <- origin_sentence(fit, newdata)
  if (!is.null(whose)) inform_cogtraj("{whose}", "cogtraj_message_time")
  times <- overview(fit)$grid
  cohort <- read_newdata(
    fit$cohort$blueprint, typical_rows(fit, times, newdata), c("time", "trajectory"),
    need_id = FALSE
  )
  find <- if (fit$model$persistent) followed_landmarks else exact_landmarks
  table <- stack_items(fit, function(one) {
    middle <- seq_along(one$states)[-c(1, length(one$states))]
    do.call(rbind, lapply(seq_len(fit$model$profiles), function(k) {
      limits <- sapply(find(one, cohort, draws, k), stats::quantile, probabilities, type = 1)
      data.frame(
        profile = k, state = one$states[c(middle, one$end_state)],
        landmark = c(rep("peak", length(middle)), "half"),
        estimate = limits[1, ], lower = limits[2, ], upper = limits[3, ], row.names = NULL
      )
    }))
  })
  new_estimates(table, "profile_landmarks", level)
}

#' A list of the draws of each landmark of profile `k`, from its logits
#' @param fit A fit of one item.
#' @param cohort Rows at ascending times.
#' @param draws The result of `model_draws()`.
#' @param k A profile's number.
#' @noRd
exact_landmarks <- function(fit, cohort, draws, k) {
  rows <- profile_rows(fit$model, shown_item(fit$model))
  own <- draws[fit$model$table$class == k, , drop = FALSE]
  times <- to_data_rows(cohort, as.double(cohort$values$time))
  logits <- to_data_rows(cohort, cohort$values$trajectory) %*% own[rows$trajectory, ]
  toward_end <- if (fit$end_state == 1) -1 else 1
  lapply(asplit(landmark_logits(own[rows$gap, , drop = FALSE], fit$end_state), 1), function(mark) {
    crossing_times(toward_end * (logits - rep(mark, each = length(times))), times)
  })
}

#' @describeIn exact_landmarks The same with persistence, from its curves.
#' @noRd
followed_landmarks <- function(fit, cohort, draws, k) {
  rows <- order(cohort$values$time)
  times <- as.double(cohort$values$time)[rows]
  weights <- take_rows(diag(fit$model$profiles), rep(k, ncol(draws)))
  curves <- function(state) {
    request <- list(survival = FALSE, draws = draws, column = state, level = 0, by_draw = TRUE)
    mix_curves(fit, cohort, request, rows, weights, rep(1L, length(rows)))
  }
  peaks <- lapply(seq_along(fit$states)[-c(1, length(fit$states))], function(state) {
    c(-Inf, times[-c(1, length(times))], Inf)[largest_column(t(curves(state)))]
  })
  c(peaks, list(crossing_times(curves(fit$end_state) - 0.5, times)))
}

#' The first threshold's logit at each middle state's peak, and then at the end state's half
#' @param gaps A row per middle state and a column per draw.
#' @param end_state The end state's number.
#' @noRd
landmark_logits <- function(gaps, end_state) {
  through <- lower.tri(diag(nrow(gaps)), diag = TRUE) %*% gaps
  unname(rbind(through - gaps / 2, colSums(gaps) * (end_state > 1)))
}

#' When each column first passes through zero, upward unless most of them go down
#' @param past A row per time and a column per draw.
#' @param times Ascending times.
#' @noRd
crossing_times <- function(past, times) {
  if (mean(past[1, ] >= 0) > 0.5 && mean(past[length(times), ] >= 0) < 0.5) past <- -past
  after <- largest_column(t(rbind(past >= 0, TRUE)))
  inside <- pmin(pmax(after, 2L), length(times))
  before <- past[cbind(inside - 1L, seq_along(after))]
  rise <- past[cbind(inside, seq_along(after))] - before
  crossing <- times[inside - 1L] - before / rise * diff(times)[inside - 1L]
  ifelse(after == inside & rise > 0, crossing, ifelse(past[1, ] >= 0, -Inf, Inf))
}
