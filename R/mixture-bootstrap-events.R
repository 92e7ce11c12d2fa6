# With events, each replicate of the bootstrap has its own visits, so R draws it and C++ fits it.

#' The point to draw replicates from: a fit's, with its covariances corrected for bias
#' @param fit A growth mixture.
#' @param inputs Its inputs.
#' @param seed,threads Checked values.
#' @noRd
remove_bias <- function(fit, inputs, seed, threads) {
  point <- mixture_point(fit)
  if (!has_events(fit)) {
    return(mixture_remove_bias(inputs, point, seed, execution(threads)))
  }
  # The bias is measured on the scores alone, with the classes as common as they were at entry.
  inputs$arrays$follow_up <- NULL
  logits <- fit$model$table$block == "membership"
  intercepts <- which(logits & fit$model$table$label == "membership:(Intercept)")
  gains <- log(colMeans(entry_probabilities(fit)) / colMeans(prior_probabilities(fit, fit$cohort)))
  fit$estimates[intercepts] <- fit$estimates[intercepts] + gains[-1] - gains[1]
  corrected <- mixture_remove_bias(inputs, mixture_point(fit), seed, execution(threads))
  replace(corrected, logits, point[logits])
}

#' The fit that replicates are drawn from, and both models' cohorts on one schedule
#' @param smaller,larger Checked fits with events.
#' @param point The smaller's, to draw from.
#' @inheritParams remove_bias
#' @noRd
plan_joint_replicates <- function(smaller, larger, point, seed) {
  schedule <- with_fixed_seed(seed, draw_schedule(smaller$cohort))
  in_larger <-
    replace(schedule, "source", list(order(match_visits(larger, smaller))[schedule$source]))
  cohorts <- list(
    null = extend_template(smaller, fitted_template(smaller), schedule)$cohort,
    alternative = extend_template(larger, fitted_template(larger), in_larger)$cohort
  )
  smaller$estimates <- mixture_to_estimates(smaller$model, point)
  list(truth = smaller, cohorts = cohorts)
}

#' A test with the data of one replicate in it
#' @param number The replicate's.
#' @param test The result of `bootstrap_design()`.
#' @inheritParams remove_bias
#' @noRd
draw_joint_replicate <- function(number, test, seed) {
  truth <- test$joint$truth
  planned <- test$joint$cohorts$null
  own_seed <- task_seed(seed, number)
  drawn <- with_fixed_seed(own_seed, draw_with_events(truth, planned))
  seen <- observe_fates(truth, planned, drawn$fates)
  rows <- which(seen$held)
  fates <- intersect(fate_parts, names(seen$cohort$values))
  for (side in names(test$joint$cohorts)) {
    cohort <- test$joint$cohorts[[side]]
    cohort$values[fates] <- seen$cohort$values[fates]
    test[[side]]$arrays <- mixture_arrays(test[[side]]$model, subset_cohort(cohort, rows))
  }
  test$drawn <- draws_to_scores(truth, take_rows(drawn$scores, rows))
  test$null_rows <- seq_along(rows) - 1L
  test
}
