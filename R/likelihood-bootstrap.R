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
#' more class gains less, and the test would then reject too often. Covariances under `constraints`
#' are not corrected. `vignette("methods-mixture")` has its measured size.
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

#' Check two fits for a test of the number of classes
#' @param smaller,larger The checked arguments of the test.
#' @param find_fault A function such as `nesting_fault()`.
#' @return Twice the difference in their log-likelihoods.
#' @noRd
check_class_test <- function(smaller, larger, find_fault = nesting_fault) {
  check_same_rows(list(smaller, larger))
  classes <- c(count_classes(smaller), count_classes(larger))
  if (classes[2] != classes[1] + 1) {
    stop_input(
      "{.arg larger} must have one class more than {.arg smaller}, but they have {classes[2]} and
       {classes[1]}."
    )
  }
  fault <- find_fault(smaller, larger)
  if (!is.null(fault)) stop_input("{.arg smaller} is not nested in {.arg larger}: {fault}.")
  if (!smaller$converged || !larger$converged) {
    stop_input("A fit that did not converge cannot be tested. Printing it says what to try.")
  }
  statistic <- 2 * (larger$log_likelihood - smaller$log_likelihood)
  if (statistic < -1e-4) {
    stop_input(c(
      "{.arg larger} fits worse than {.arg smaller}, so it is not at its maximum.",
      i = if (inherits(larger, "growth_mixture")) {
        "Fit it again with {.code start = smaller}, or use {.fn compare_classes}."
      }
    ))
  }
  max(statistic, 0)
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
