#' The bootstrap likelihood-ratio test of the number of classes
#'
#' A small p-value says that the data need the extra class. The test draws cohorts from the smaller
#' fit, fits both models to each, and counts how often one more class gains as much as it did in the
#' data.
#'
#' A replicate that is searched less thoroughly than the data would make the p-value too small. So
#' each gets as many searches as `larger` had, unless they could not change the count. It stops
#' after two if its statistic is 50 short of the observed one, and after eight if it is 25 short or
#' has reached it. So a replicate's statistic may be a little low, though the p-value is not.
#'
#' The cohorts are drawn with the covariances of the random effects corrected for bias, which is
#' measured on 49 further cohorts. Maximum likelihood puts small variances too near zero, where one
#' more class gains less, and the test would then reject too often. `vignette("methods-mixture")`
#' has its measured size.
#'
#' With `survival`, events are drawn too and visits stop at them, as in [simulate.growth_mixture()].
#'
#' A replicate fails if either model has no proper solution for it. The p-value is then conditional
#' on there being one, as there was for the data. Replicates run on the [future::plan()] if one is
#' set, and otherwise on threads; the result is the same.
#'
#' For progression fits, which must differ only in their number of subtypes, each replicate gets the
#' whole search of both models, and there is no correction for bias.
#'
#' @param smaller,larger Fits from [growth_mixture()], or from [disease_progression()], to the same
#'   rows. `larger` has one more class, and `smaller` is nested in it.
#' @param replicates The number of cohorts to draw.
#' @inheritParams growth_mixture
#' @return A list: the observed `statistic`; the `p_value`, which is \eqn{(1 + x) / (1 + n)} when
#'   \eqn{x} of \eqn{n} replicates reach it; its Monte Carlo error `p_value_se`; each replicate's
#'   statistic in `replicates`, with `NA` if it failed; and the number that `failed`.
#' @examples
#' few <- subset(simulated_autopsy, id <= 150)
#' one <- growth_mixture(cognition ~ time, few, "id", classes = 1, random = ~time)
#' bootstrap_lrt(one, update(one, classes = 2), replicates = 19, seed = 1)
#' @family growth mixtures
#' @concept mixture
#' @export
bootstrap_lrt <- function(smaller, larger, replicates = 200, seed = NULL,
                          threads = getOption("cogtraj.threads", 2)) {
  replicates <- check_count(replicates, upper = 1e6)
  threads <- resolve_threads(threads)
  smaller <- check_class_fit(smaller)
  larger <- check_fit(larger, class(smaller)[1])
  seed <- resolve_seed(seed)
  test <- bootstrap_design(smaller, larger, seed, threads)
  statistic <- test$observed
  statistics <- draw_statistics(test, seq_len(replicates), seed, threads)

  failed <- sum(is.na(statistics))
  if (failed == replicates) stop_fit("No replicate had a proper solution for both models.")
  if (failed > 0) {
    warn_cogtraj(
      "{failed} of {replicates} replicates had no proper solution, and {?is/are} left out.",
      "cogtraj_warning_replicates"
    )
  }
  used <- replicates - failed
  reached <- sum(statistics >= statistic, na.rm = TRUE)
  # Kept off 0 and 1, where the Monte Carlo error would seem to vanish.
  share <- (1 + reached) / (2 + used)
  new_result(class = "bootstrap_lrt", list(
    statistic = statistic, p_value = (1 + reached) / (1 + used),
    p_value_se = sqrt(share * (1 - share) / used), replicates = statistics, failed = failed,
    classes = count_classes(larger), seed = seed
  ))
}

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
    c(model[c("shape", "covariance", "own", "labels", "serial")], covariance_pairs(model))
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

#' Refuse to bootstrap a fit under a survey's design
#' @param fit A growth mixture.
#' @noRd
check_simple_sample <- function(fit) {
  if (is_survey(fit$arguments)) {
    stop_input(c(
      "The bootstrap cannot imitate a sample drawn with {.arg weights}, clusters or strata.",
      i = "Choose by BIC. {.fn lmr_test} allows for them, but adds a class far too often."
    ))
  }
}

#' The statistics of some replicates, with `NA` for those that failed
#' @param numbers Their numbers.
#' @inheritParams run_replicates
#' @noRd
draw_statistics <- function(test, numbers, seed, threads) {
  statistics <- unlist(spread_tasks(length(numbers), test$run, threads, numbers, test, seed))
  replace(statistics, is.nan(statistics), NA)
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

#' @export
display.bootstrap_lrt <- function(x, ...) { # nolint: object_name_linter.
  check_dots(...)
  list(c(
    sprintf("Bootstrap likelihood-ratio test of %d against %d classes.", x$classes - 1L, x$classes),
    sprintf(
      "Statistic %.3f, p = %.4f (Monte Carlo SE %.4f).", x$statistic, x$p_value, x$p_value_se
    ),
    sprintf(
      "%d of %d replicates reached it. Failed replicates: %d.",
      sum(x$replicates >= x$statistic, na.rm = TRUE), length(x$replicates) - x$failed, x$failed
    )
  ))
}

#' @export
result_rows.bootstrap_lrt <- function(x) { # nolint: object_name_linter.
  list2DF(replace(unclass(x), "replicates", length(x$replicates)))
}
