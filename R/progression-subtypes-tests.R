# How many subtypes: the parts of compare_classes() and bootstrap_lrt() that are this model's own.

# nolint start: object_name_linter, object_length_linter. Methods of generics in likelihood-*.R.

#' @export
class_indices.disease_progression <- function(fit) {
  posterior <- fit$people$posterior %||% matrix(1, length(fit$cohort$ids))
  fit_indices(fit, posterior, fit$runs %||% c(reached = 0L, total = 0L))
}

#' @export
class_refitter.disease_progression <- function(fit, most, threads, test) {
  if (test == "lmr") stop_input(
    "For subtypes, {.arg test} must be {.val none} or {.val bootstrap}."
  )
  check_limit(most, most_subtypes, "subtypes")
  function(classes, previous) {
    model <- revise_model(fit$model, subtypes = classes)
    check_progression_size(model, fit$cohort)
    arguments <- source_arguments(fit)
    arguments[c("classes", "constraints")] <- list(classes, constraints_in_use(model))
    running <- execution(threads, "Fitting subtypes")
    fit_or_reason({
      found <- search_progression(model, progression_visits(model, fit$cohort), running)
      new_progression_fit(arguments, source_data(fit), fit$cohort, found, running)
    })
  }
}

#' @export
bootstrap_design.disease_progression <- function(smaller, larger, seed, threads) {
  lapply(list(smaller, larger), check_simple_sample)
  list(
    observed = check_class_test(smaller, larger, subtype_fault), run = run_subtype_replicates,
    truth = smaller, models = list(smaller$model, larger$model),
    template = if (has_events(smaller)) fitted_template(smaller)
  )
}

# nolint end

#' A phrase, if two progression fits differ in more than their number of subtypes
#' @param smaller,larger Fits of the same outcomes on the same rows.
#' @noRd
subtype_fault <- function(smaller, larger) {
  fields <- c(
    "curve", "brownian", "asymptotes", "slopes", "random_pace", "terms", "scaling", "events",
    "rate_origin"
  )
  form <- function(model) c(model[fields], model$control["asymptotes_at"])
  same <- isTRUE(all.equal(form(smaller$model), form(larger$model))) &&
    has_same_families(smaller, larger) && keeps_constraints(smaller, larger)
  if (!same) "they differ in more than their number of subtypes"
}

#' Some replicates of the test of subtypes, for `spread_tasks()`
#' @inheritParams run_replicates
#' @noRd
run_subtype_replicates <- function(indices, threads, numbers, test, seed) {
  report <- progress_reporter("Bootstrap replicates", length(indices))
  lapply(seq_along(indices), function(i) {
    report(i - 1)
    cohort <- with_fixed_seed(task_seed(seed, numbers[indices[i]]), redraw_cohort(test))
    values <- vapply(test$models, function(model) {
      visits <- progression_visits(model, cohort)
      tryCatch(
        search_progression(model, visits, execution(threads))$log_likelihood,
        cogtraj_error_fit = function(error) NaN
      )
    }, numeric(1))
    max(2 * diff(values), 0)
  })
}

#' @describeIn run_subtype_replicates A cohort that is drawn from the smaller fit.
#' @noRd
redraw_cohort <- function(test) {
  fit <- test$truth
  cohort <- fit$cohort
  held <- TRUE
  if (has_events(fit)) {
    cohort <- extend_template(fit, test$template, draw_schedule(cohort))$cohort
    drawn <- draw_with_events(fit, cohort)
    seen <- observe_fates(fit, cohort, drawn$fates)
    cohort <- seen$cohort
    held <- seen$held
  }
  scores <- if (has_events(fit)) drawn$scores else draw_progression_scores(fit, cohort)
  known <- !is.na(cohort$values$outcome)
  cohort$values$outcome[known] <- draws_to_scores(fit, scores)[known]
  subset_cohort(cohort, seq_along(cohort$person)[held])
}
