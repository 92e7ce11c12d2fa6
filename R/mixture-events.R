# Given the class, a person's scores and events are independent. So having had no event by some time
# only moves weight between the classes.

#' Class probabilities, given also that people have had no event by some times
#' @param fit A growth mixture.
#' @param probabilities A matrix with a row for each time.
#' @inheritParams log_event_free
#' @noRd
given_no_event <- function(fit, probabilities, times, covariates) {
  softmax(log(probabilities) + log_event_free(fit, times, covariates))
}

#' @describeIn given_no_event Those of the fit's people as they entered, before their scores.
#' @noRd
entry_probabilities <- function(fit) {
  prior <- prior_probabilities(fit, fit$cohort)
  if (!has_events(fit)) {
    return(prior)
  }
  given_no_event(fit, prior, fit$cohort$values$entry, hazard_design(fit$cohort))
}

#' @describeIn given_no_event Those by which each visit of a `cohort` is predicted.
#' @param people What is known of its people, or `NULL` for their covariates alone.
#' @noRd
visit_weights <- function(fit, cohort, people = NULL) {
  weights <- take_rows(people$posterior %||% prior_probabilities(fit, cohort), cohort$person)
  if (!has_events(fit) || !(is.null(people) || isTRUE(people$before_events))) {
    return(weights)
  }
  if (!any(people$scores > 0)) cohort$values$outcome <- NULL
  times <- forecast_conditions(fit, cohort)
  given_no_event(fit, weights, times, take_rows(hazard_design(cohort), cohort$person))
}

#' Sentences on how delayed entry may distort a growth mixture
#' @inheritParams given_no_event
#' @noRd
entry_cautions <- function(fit) {
  if (has_events(fit) && count_classes(fit) > 1) {
    actual <- entry_probabilities(fit)
    c(selection_caution(fit, actual), entry_time_caution(fit, actual))
  }
}

#' A sentence, if a covariate of the hazards does much to decide who enters in which class
#'
#' Events before entry thin the classes unequally. So a hazard ratio can stand in for the effect of
#' a covariate on membership, if the model has no other place for that.
#' @inheritParams given_no_event
#' @param actual The result of `entry_probabilities()`.
#' @noRd
selection_caution <- function(fit, actual) {
  events <- fit$model$events
  cohort <- fit$cohort
  terms <- setdiff(events$covariates, fit$model$labels$membership)
  moved <- vapply(match(terms, events$covariates), function(j) {
    fit$cohort$values$hazard[, j] <- events$centre[j]
    sum(abs(entry_probabilities(fit) - actual)) / (2 * length(cohort$ids))
  }, numeric(1))
  if (isTRUE(any(moved > 0.08))) {
    sprintf(paste(
      "Through events before entry, the hazard ratio of %s does much to decide people's classes.",
      "It may then reflect who is in each class, and not the risk. Give `membership` the same %s."
    ), toString(terms[moved > 0.08]), if (sum(moved > 0.08) > 1) "covariates" else "covariate")
  }
}

#' @describeIn selection_caution A sentence, if the classes differ in their time of entry by more
#'   than the model allows. That is a score test, which the hazards' freedom makes conservative.
#' @noRd
entry_time_caution <- function(fit, actual) {
  if (isFALSE(fit$arguments$delayed_entry)) {
    return(NULL)
  }
  entry <- as.vector(fit$cohort$values$entry)
  weights <- person_weights(fit$cohort)
  scores <-
    weights * (entry - stats::weighted.mean(entry, weights)) * (fit$people$posterior - actual)
  if (diff(range(entry)) > 0 && isTRUE(any(colSums(scores)^2 > 9 * colSums(scores^2)))) {
    paste(
      "The classes differ in when people entered, by more than the event explains. That biases the",
      "classes' hazards. Give `membership` the time of entry."
    )
  }
}

#' A growth mixture's cumulative incidence by class
#' @inheritParams given_no_event
#' @noRd
plot_class_incidence <- function(fit) {
  classes <- seq_len(fit$model$shape$classes)
  known <- lapply(classes, function(k) {
    function(fit, cohort, starts, uncertain) {
      parameters <- class_hazards(fit)
      list(parameters = parameters[, k, drop = FALSE], weights = matrix(1, 1, length(starts)))
    }
  })
  plot_incidence(fit, fit$people$posterior, levels(label_classes(fit, classes)), known)
}

# nolint start: object_name_linter, object_length_linter. Methods of generics in survival-*.R.

#' @export
read_risk_people.growth_mixture <- function(fit, newdata) {
  read_histories(fit, newdata)
}

#' @export
possibilities.growth_mixture <- function(fit, cohort, starts, uncertain) {
  estimates <- if (uncertain) nearby_estimates(fit) else as.matrix(fit$estimates)
  weights <- matrix(0, ncol(estimates), length(starts) * fit$model$shape$classes)
  seen <- rep(count_scores(cohort) > 0, each = fit$model$shape$classes)
  for (j in seq_len(ncol(estimates) * !all(seen))) {
    weights[j, ] <- t(prior_probabilities(replace(fit, "estimates", list(estimates[, j])), cohort))
  }
  if (any(seen)) {
    cohort$values$exit <- NULL
    scored <- subset_cohort(cohort, which(scored_visits(cohort)))
    points <- mixture_to_point(fit$model, estimates)
    # A variance of zero stays there, if a step would take it below.
    points <- ifelse(is.nan(points), points[, 1], points)
    inputs <- mixture_inputs(fit$model, scored, fit$plan)
    weights[, seen] <- mixture_posteriors(inputs, points, execution(resolve_threads()))
  }
  list(parameters = hazard_parameters(fit$model, estimates), weights = weights)
}

#' @export
refit_cohort.growth_mixture <- function(fit, cohort) {
  inputs <- mixture_inputs(fit$model, cohort, fit$plan)
  found <- finish_from(inputs, mixture_point(fit), resolve_threads())
  if (found$flaw > 0) {
    warn_cogtraj(
      "In one fold, a class ended as {.val {run_statuses[found$flaw + 1]}}. Try fewer classes.",
      "cogtraj_warning_convergence"
    )
  }
  replace(fit, "estimates", list(mixture_to_estimates(fit$model, found$point[[1]])))
}

#' @export
draw_with_events.growth_mixture <- function(fit, cohort) {
  planned <- planned_follow_up(fit, cohort)
  chances <- given_no_event(
    fit, prior_probabilities(fit, cohort), planned$entry + fit$model$events$origin,
    planned$covariates
  )
  class <- largest_column(chances / stats::rexp(length(chances)))
  fates <- draw_fates(fit, cohort, class)
  cohort$values$exit <- NULL
  list(scores = draw_in_classes(fit, cohort, class, 1, resolve_seed(NULL), 1)[[1]], fates = fates)
}

# nolint end
