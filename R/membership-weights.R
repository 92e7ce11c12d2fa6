#' Each person's weights on the profiles
#'
#' @description
#' Gives the posterior of each person's weights, given their covariates, visits and survival.
#' `summary()` of the result gives the share of people closest to each profile.
#'
#' New people need only the membership covariates. Any states that `newdata` holds are used too, and
#' so are exit times and events. Somebody with visits but no exit time counts as having had no event
#' by their last visit, or by their first with `after_event = "keep"`.
#'
#' @param fit A fit from [mixed_membership()].
#' @param newdata New people's rows, or `NULL` for the people in the fit.
#' @param level The probability of the central credible intervals.
#' @param draws The most posterior draws to use.
#' @param object The result of `membership()`.
#' @param ... Not used.
#' @return A data frame with a row per person: the id; the mean weights `profile_1`, `profile_2`,
#'   ...; `profile`, the one with the largest; the limits `lower_1`, `upper_1`, ...; and `visits`,
#'   the number with a state. With no visits, the interval shows how people with those
#'   covariates vary.
#'
#'   `summary()` gives a row per profile: the number of `people` closest to it, their `share`, and
#'   the `mean_weight`.
#' @examples
#' \donttest{
#' fit <- mixed_membership(
#'   diagnosis ~ age, simulated_community, "id",
#'   profiles = 3, membership = ~apoe4, chains = 2, seed = 1
#' )
#' weights <- membership(fit)
#' head(weights)
#' summary(weights)
#' membership(fit, data.frame(apoe4 = 0:1))
#' }
#' @family mixed membership
#' @concept membership
#' @export
membership.mixed_membership <- function(fit, newdata = NULL, # nolint: object_name_linter.
                                        level = 0.95, draws = 1000, ...) {
  check_dots(...)
  check_level(level)
  fit <- warn_if_modes_differ(check_fit(fit))
  draws <- model_draws(fit, check_count(draws))
  if (is.null(newdata)) check_people(fit)
  cohort <- if (is.null(newdata)) fit$cohort else read_new_people(fit, newdata, "membership")
  data <- history_data(fit, cohort)
  profiles <- seq_len(fit$model$profiles)
  table <- by_people(seq_along(cohort$ids), draws, fit, function(people) {
    weights <- weight_posterior(fit, data, people, draws)
    cbind(
      matrix(colMeans(weights$expected), length(people), byrow = TRUE),
      matrix(t(draw_intervals(weights$draws, level)), length(people), byrow = TRUE)
    )
  })
  colnames(table) <- c(
    paste0("profile_", profiles), paste0(c("lower_", "upper_"), rep(profiles, each = 2))
  )
  means <- table[, profiles, drop = FALSE]
  result <- person_table(cohort, data.frame(
    means, profile = largest_column(means), table[, -profiles, drop = FALSE], visits = data$visits
  ))
  structure(result, class = c("profile_membership", class(result)))
}

#' @rdname membership.mixed_membership
#' @export
summary.profile_membership <- function(object, ...) {
  weights <- object[grep("^profile_[0-9]+$", names(object))]
  if (length(weights) == 0 || !"profile" %in% names(object)) {
    return(NextMethod())
  }
  check_dots(...)
  profile <- as.integer(sub("profile_", "", names(weights)))
  people <- tabulate(match(object$profile, profile), length(profile))
  mean_weight <- unname(colMeans(weights))
  data.frame(profile, people, share = people / nrow(object), mean_weight)
}

#' New people, with whatever is known of their states and survival
#' @inheritParams membership.mixed_membership
#' @param needed The parts that every row must have.
#' @noRd
read_new_people <- function(fit, newdata, needed) {
  blueprint <- fit$cohort$blueprint
  scored <- has_states(fit, newdata)
  # A state says nothing without its time, so the columns for that must be there too.
  sources <- setdiff(blueprint$parts$trajectory$columns, following_columns(blueprint$time))
  if (scored) lapply(c(sources, blueprint$time$column), find_column, data = newdata)
  optional <- c(if (scored) c("outcome", "time", "trajectory"), fate_parts)
  if (scored || all(blueprint$parts$exit$columns %in% names(newdata))) needed <- c(needed, "hazard")
  # Visits are put in order of time only if that is needed.
  if (scored && fit$model$persistent) needed <- union(needed, "time")
  cohort <- read_newdata(blueprint, newdata, needed, optional, need_id = scored)
  warn_if_impossible(cohort, fit$model)
}

#' @describeIn read_new_people Whether they have the columns of any item.
#' @noRd
has_states <- function(fit, newdata) {
  has_outcome(fit$cohort$blueprint, check_data(newdata))
}

#' What informs people's weights, as the C++ code reads it
#' @inheritParams membership.mixed_membership
#' @param cohort The fit's cohort, or the result of `read_new_people()`.
#' @return As from `membership_data()`, with the `last` visit's time and the `outcome` that counts.
#' @noRd
history_data <- function(fit, cohort) {
  rows <- length(cohort$rows)
  values <- cohort$values
  values$outcome <- values$outcome %||% matrix(NA, rows, length(fit$model$states))
  values$trajectory <- values$trajectory %||% matrix(NA_real_, rows, fit$model$terms + 1)
  given <- rowSums(cbind(!is.na(values$outcome))) > 0
  scored <- given & !is.na(rowSums(values$trajectory))
  unusable <- sum(given & !scored)
  if (unusable > 0) {
    inform_cogtraj("Left out {unusable} state{?s} with missing terms.", "cogtraj_message_rows")
  }
  values$outcome[!scored] <- NA
  cohort$values <- values
  if (has_events(fit) && is.null(values$entry)) {
    informed <- !is.null(values$exit) && ncol(hazard_design(cohort)) == length(fit$model$events$sd)
    cohort$values$exit <- if (informed) values$exit
    if (informed) cohort <- known_follow_up(fit, cohort)
  }
  data <- membership_data(cohort, fit$model, fit$arguments)
  data <- subset_membership_data(data, keep = rowSums(data$states >= 0) > 0)
  c(data, list(last = scored_time(cohort), outcome = cohort$values$outcome))
}

#' Bind the rows that `summarise` gives for batches of people, so that memory stays bounded
#' @param people Indices.
#' @param draws The result of `model_draws()`.
#' @inheritParams membership.mixed_membership
#' @param summarise A function of some of `people`.
#' @noRd
by_people <- function(people, draws, fit, summarise) {
  size <- 8 * ceiling(5e5 / (ncol(draws) * fit$model$profiles))
  do.call(rbind, lapply(unname(split(people, (seq_along(people) - 1) %/% size)), summarise))
}

#' The posterior of some people's weights
#' @inheritParams by_people
#' @param data The result of `history_data()`.
#' @param sample Whether to draw the weights, besides taking their expectations.
#' @return A list of `expected` and `draws`: a row per draw, and a column per profile within person.
#' @noRd
weight_posterior <- function(fit, data, people, draws, sample = TRUE) {
  # Past this size, sweeps of the Gibbs sampler are much the quicker.
  most_exact <- most_exact_factors(fit$model$profiles, 3e4)
  membership_weights(
    fit$model, subset_membership_data(data, people), draws, most_exact, sample,
    fit$arguments$seed, -people[1], execution(resolve_threads())
  )
}
