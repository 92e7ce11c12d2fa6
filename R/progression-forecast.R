# As Target in src/progression/forecast.h.
forecast_targets <-
  c("stage", "pace", "subtype", "level", "change", "time", "curve", "path", "score")

#' The cohort to predict for
#' @param fit A fit.
#' @param newdata A data frame, or `NULL` for the fit's own visits.
#' @param with_scores Whether to use the scores.
#' @param threads A thread count.
#' @param further The names of further parts: those that rows need, and those that they may have.
#' @param new_scores Whether the spread of a new score is wanted.
#' @noRd
progression_rows <- function(fit, newdata, with_scores, threads = resolve_threads(),
                             further = list(needed = if (with_scores) "hazard"),
                             new_scores = FALSE) {
  cohort <- fit$cohort
  paced <- !with_scores && needs_first_score(fit, newdata, new_scores)
  if (is.null(newdata)) {
    check_people(fit)
  } else {
    paced <- paced && has_scores(cohort$blueprint, check_data(newdata))
    cohort <- read_newdata(
      cohort$blueprint, newdata, c("time", progression_designs, further$needed),
      optional = c(if (with_scores || paced) "outcome", further$optional),
      need_id = (with_scores || paced) && NROW(newdata) > 1, threads = resolve_threads(threads)
    )
  }
  if (paced) cohort$values$first_scored <- scored_time(cohort, last = FALSE)[cohort$person]
  if (!with_scores) cohort$values[c("outcome", "entry", fate_parts)] <- NULL
  cohort <- complete_cohort(fit$model, cohort)
  check_new_scores(fit$model$families, cohort$values$outcome)
  cohort
}

#' @describeIn progression_rows Whether the time of a person's first score matters, even where the
#'   scores are not used. A pace starts then, and so does the Brownian motion.
#' @noRd
needs_first_score <- function(fit, newdata, new_scores) {
  known <- is.null(newdata) || fit$cohort$blueprint$id %in% names(newdata)
  has_pace(fit$model) || (new_scores && fit$model$brownian && known)
}

#' A cohort with stand-ins for the parts that it lacks: no scores, and average values for the rest
#' @param model A model.
#' @param cohort A cohort, of which only `visits` and `values` are used.
#' @noRd
complete_cohort <- function(model, cohort) {
  for (name in setdiff(names(model$scaling), names(cohort$values))) {
    usual <- model$scaling[[name]]$centre
    if (name == "outcome") usual[] <- NA
    if (name %in% c("rate", "level")) usual[1] <- 1
    if (name == "outcome") names(usual) <- model$outcomes
    cohort$values[[name]] <- outer(rep(1, sum(cohort$visits)), usual)
  }
  cohort
}

#' Posterior summaries on the scaled data
#' @param estimate An estimate, or the result of `working_parameters()`.
#' @param visits Visits.
#' @param target What to summarise, as Target in C++ describes.
#' @param running The result of `execution()`.
#' @param z The normal quantile of the intervals, or zero for none.
#' @param power 1 or 2 for the means of the scores or of their squares instead, in their own points.
#' @noRd
forecast_scaled <- function(estimate, visits, target, running, z = 0, power = 0) {
  code <- match(target, forecast_targets) - 1L
  root <- if (z > 0) estimate$root else numeric(estimate$model$size)
  progression_forecast(
    visits, estimate$model, estimate$parameters, root, code, z, power, running
  )
}

#' Posterior summaries on the latent scale, in the user's units
#' @param fit A fit.
#' @param cohort A cohort with all of the model's parts.
#' @param target As for `forecast_scaled()`.
#' @param level The coverage of the intervals, or `NULL` for none.
#' @param threads A thread count.
#' @return A list of matrices: `estimate` and, with a level, `sd`, `lower` and `upper`.
#' @noRd
forecast_latent <- function(fit, cohort, target, level = NULL, threads = resolve_threads()) {
  model <- fit$model
  z <- if (is.null(level) || is.null(fit$root)) 0 else interval_reach(fit, level, target == "curve")
  running <- execution(resolve_threads(threads))
  estimate <- working_parameters(fit, z > 0)
  found <- forecast_scaled(estimate, progression_visits(model, cohort), target, running, z)
  if (z == 0) found[-1] <- list(found$estimate * NA)
  if (is.null(level)) found <- found["estimate"]

  # Each is of a score, a time or a plain number.
  of_scores <- is_score_target(target) || target == "level"
  unit <- if (target %in% c("pace", "subtype")) 1 else model$scaling$time$sd
  if (of_scores) unit <- model$scaling$outcome$sd
  origins <- if (is_score_target(target)) model$scaling$outcome$centre else 0
  rows <- nrow(found$estimate)
  Map(function(values, name) {
    if (of_scores || target == "change") colnames(values) <- model$outcomes
    values * rep(unit, each = rows) + rep(origins * (name != "sd"), each = rows)
  }, found, names(found))
}

#' @describeIn forecast_latent Whether a target is a score at each visit.
#' @noRd
is_score_target <- function(target) {
  target %in% c("curve", "path", "score")
}

#' @describeIn forecast_latent The same on the `scale` that the user asks for. For a new score,
#'   `typical` makes the estimate that of someone with no shift or random level.
#' @noRd
forecast_cohort <- function(fit, cohort, target, level = NULL, threads = resolve_threads(),
                            scale = "score", typical = target == "curve") {
  conditional <- all(has_events(fit), is.null(cohort$values$exit), target != "curve")
  forecast <- if (conditional) forecast_event_free else forecast_as_given
  forecast(fit, cohort, target, level, threads, scale, typical)
}

#' @describeIn forecast_latent The same, with no more known of any events than the cohort says.
#' @noRd
forecast_as_given <- function(fit, cohort, target, level, threads, scale, typical) {
  latent <- function(target, level) forecast_latent(fit, cohort, target, level, threads)
  if (!on_score_scale(fit, scale) || !is_score_target(target)) {
    found <- latent(target, level)
    if (typical && target != "curve") found$estimate <- latent("curve", NULL)$estimate
    return(found)
  }
  visits <- progression_visits(fit$model, cohort)
  compute <- function(x, kind = if (typical) "curve" else "path", power = 1) {
    running <- execution(resolve_threads(threads))
    found <- forecast_scaled(working_parameters(x), visits, kind, running, power = power)
    `colnames<-`(found$estimate, fit$model$outcomes)
  }
  found <- list(estimate = compute(fit))
  if (is.null(level)) {
    return(found)
  }
  given <- c(latent(target, level), list(scores = found$estimate))
  if (target == "curve") given$errors <- 0 * found$estimate + estimate_errors(fit, compute)
  z <- interval_reach(fit, level, target == "curve")
  outcomes <- fit$model$outcomes
  limits <- lapply(rlang::set_names(seq_along(outcomes), outcomes), function(k) {
    outcome_interval(fit, lapply(given, function(x) x[, k]), target, z, k)
  })
  found <- c(found, do.call(Map, c(list(cbind), limits)))
  if (target == "score") {
    mean <- if (typical) compute(fit, "path") else found$estimate
    found$sd <- sqrt(pmax(compute(fit, "path", 2) - mean^2, 0)) + 0 * found$sd
  }
  found
}

#' One outcome's interval, in its own points
#' @inheritParams forecast_latent
#' @param given Its latent `lower` and `upper`, its mean `scores` and, for a curve, their `errors`.
#' @param z The result of `interval_reach()`.
#' @param k The outcome's position.
#' @noRd
outcome_interval <- function(fit, given, target, z, k) {
  noise <- if (target != "score") fit$estimates[[fit$model$at$noise[k]]]
  found <- score_interval(fit, given, noise, z, k)
  if (target != "curve") {
    return(found)
  }
  family <- fit$model$families[[k]]
  # A link's error offsets much of the latent curve's, except where the mean has reached an end.
  room <- pmin(given$scores - family$lower, family$upper - given$scores)
  inside <- length(family$link$start) > 0 & room > 0.01 * (family$upper - family$lower)
  if (any(inside)) {
    linked <- mean_score_interval(fit, given$scores[inside], given$errors[inside], z, k)
    found <- Map(replace, found, list(inside), linked)
  }
  replace(found, "sd", list(given$errors))
}
