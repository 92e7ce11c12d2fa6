# It has the fields of a `BootstrapTest`: see src/mixture/bootstrap.h.
#' @export
bootstrap_design.growth_mixture <- function(smaller, larger, seed, # nolint: object_name_linter.
                                            threads) {
  observed <- check_class_test(smaller, larger)
  lapply(list(smaller, larger), check_simple_sample)
  candidate <- function(fit, count) {
    searches <- search_patience(count, fit$model$shape$classes)
    c(mixture_inputs(fit$model, fit$cohort, fit$plan), list(searches = searches))
  }
  form <- function(fit) {
    model <- with_classes(fit$model, 1L)
    parts <- c("shape", "covariance", "own", "labels", "serial")
    c(model[parts], covariance_pairs(model), list(model$table$name))
  }
  searched <- count_searches(larger$runs)[["total"]]
  # The null model also starts from the truth, and any shortfall there only raises the p-value.
  null <- candidate(smaller, 1)
  point <- mixture_point(smaller)
  # The correction would not keep to constraints on the covariances.
  if (all(is.na(smaller$model$table$fixed[smaller$model$table$block == "covariance"]))) {
    point <- remove_bias(smaller, null, seed, threads)
  }
  list(
    joint = if (has_events(smaller)) plan_joint_replicates(smaller, larger, point, seed),
    drawn = numeric(), run = run_replicates,
    null = null, null_point = point,
    alternative = candidate(larger, max(quick_searches, searched)),
    null_rows = match_visits(larger, smaller) - 1L,
    same_form = identical(form(smaller), form(larger)),
    first_searches = quick_searches, observed = observed
  )
}

#' Where each visit of one fit is in another of the same rows
#' @param fit A fit.
#' @param other A fit that is nested in it.
#' @noRd
match_visits <- function(fit, other) {
  by_content <- function(cohort) {
    values <- cohort$values
    shared <- cbind(
      values$fixed[, other$model$labels$fixed, drop = FALSE],
      values$random[, other$model$labels$random, drop = FALSE]
    )
    keys <- cbind(if (other$model$serial != "none") values$time, values$outcome, signif(shared, 10))
    do.call(order_by_id, unname(c(list(cohort), as.data.frame(keys))))
  }
  by_content(other$cohort)[order(by_content(fit$cohort))]
}

#' One batch of replicates, for `spread_tasks()`
#' @param indices Which of `numbers` to draw.
#' @param test The result of `bootstrap_design()`.
#' @param threads,seed Checked values.
#' @noRd
run_replicates <- function(indices, threads, numbers, test, seed) {
  how <- execution(threads, "Bootstrap replicates", length(indices))
  if (is.null(test$joint)) {
    return(as.list(mixture_replicates(list(test), numbers[indices], seed, how)))
  }
  # Each replicate has a cohort of its own, so only a few are held at once.
  batches <- split(seq_along(indices), (seq_along(indices) - 1) %/% (10 * threads))
  as.list(unlist(lapply(unname(batches), function(batch) {
    if (!is.null(how$report)) how$report(batch[1] - 1)
    chosen <- numbers[indices[batch]]
    tests <- lapply(chosen, draw_joint_replicate, test, seed)
    mixture_replicates(tests, chosen, seed, execution(threads))
  })))
}
