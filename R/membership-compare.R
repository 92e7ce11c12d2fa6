#' Choose the number of profiles
#'
#' Refits a model with each number of profiles, and compares the fits by leave-one-person-out
#' cross-validation and by [predictive_check()]. It chooses the fewest profiles that predict as well
#' as the best: within two standard errors of the difference, or within 4 in expected log predictive
#' density (elpd), below which that standard error is unreliable. Only fits that converged take part
#' in that choice, and the printout says if it is at the edge of the range.
#'
#' A model with more profiles than the data hold often mixes poorly. That is shown in the table
#' instead of by a warning, and its elpd is then less certain than its standard error says. If
#' a fit's chains settle in different modes, its elpd and check are those of the mode that predicts
#' best, but it cannot be chosen.
#'
#' @param fit A fit from [mixed_membership()]. The other fits share its settings, its seed and
#'   whether it has persistence.
#' @param profiles The numbers of profiles to compare.
#' @param statistic,replicates,data As for [predictive_check()]. The statistic must be one number.
#' @param threads The number of threads. Under a [future::plan()] the fits go to its workers.
#' @param x A comparison.
#' @param ... Not used.
#' @return A data frame with `print()` and `plot()` methods, and a row per number of `profiles`:
#'   * `elpd_loo`, and `p_loo`, the effective number of parameters.
#'   * `elpd_diff` from the best fit, and its standard error `se_diff`.
#'   * `high_k`: the people whose Pareto k is above loo's limit for so many draws (at most 0.7),
#'     so that their values are unreliable.
#'   * `check_p`: the p-value of the predictive check.
#'   * `redundant`: profiles that duplicate each other or are nearly empty.
#'   * `rhat`, the largest; the number of `modes`; `converged`; and `chosen`.
#'
#'   The attribute `"fits"` holds the fits, named by their numbers of profiles. Once the table has
#'   been saved and read back, they are as from [strip_data()].
#' @examples
#' \donttest{
#' few <- subset(simulated_community, id <= 200)
#' fit <- mixed_membership(diagnosis ~ age, few, "id", 1, chains = 2, draws = 800, seed = 1)
#' comparison <- compare_profiles(fit, 1:2, replicates = 100)
#' comparison
#' plot(comparison)
#' }
#' @family mixed membership
#' @concept membership
#' @export
compare_profiles <- function(fit, profiles = 1:4, statistic = NULL, replicates = 1000,
                             threads = getOption("cogtraj.threads", 2), data = NULL) {
  fit <- check_people(check_fit(fit, "mixed_membership"))
  profiles <- check_counts(profiles)
  check_limit(max(profiles), 10, "profiles")
  check <- function(x, count) {
    # A fit that comes back from another process has only the model's columns.
    x$source <- fit$source
    predictive_check(x, statistic, count, fit$arguments$seed, data = data)
  }
  trial <- suppressWarnings(check(fit, 1), "cogtraj_warning_modes")
  if (length(trial$observed) != 1) stop_input("{.arg statistic} must give one number.")
  check_count(replicates)
  check_loo_memory(fit, comparison_draws(fit))
  portable <- replace(fit, c("arguments", "source"), list(source_arguments(fit), NULL))
  threads <- resolve_threads(threads)
  results <- spread_tasks(length(profiles), refit_profiles, threads, portable, profiles)
  fits <- lapply(stats::setNames(results, profiles), function(x) {
    x$fit$source <- fit$source
    if (x$fit$model$profiles == fit$model$profiles) fit else x$fit
  })
  each <- function(f, type = numeric(1)) unname(vapply(fits, f, type))
  loos <- lapply(results, `[[`, "loo")
  table <- data.frame(
    profiles, compare_loos(loos),
    high_k = vapply(loos, function(x) sum(loo::pareto_k_values(x) > pareto_limit(x)), integer(1)),
    check_p = vapply(results, function(x) check(x$best, replicates)$p_value, numeric(1)),
    redundant = each(function(x) toString(x$redundant$label), character(1)),
    rhat = each(function(x) max(x$diagnostics$rhat)),
    modes = each(function(x) max(x$chain_modes)),
    converged = each(function(x) x$converged, logical(1)), row.names = NULL
  )
  table$chosen <- profiles %in% choose_profiles(profiles[table$converged], loos[table$converged])
  new_result(table, "profile_comparison", fits = carried_fits(fits))
}

#' `loo::loo_compare()` of one or more `psis_loo` objects, in their own order
#' @inheritParams choose_profiles
#' @noRd
compare_loos <- function(loos) {
  # It refuses a single model, and puts the best first.
  compared <- as.data.frame(unclass(loo::loo_compare(c(loos, loos[1]))))
  rows <- match(vapply(loos, function(x) x$estimates["elpd_loo", 1], numeric(1)), compared$elpd_loo)
  compared[rows, c("elpd_loo", "p_loo", "elpd_diff", "se_diff")]
}

#' The fewest `profiles` that predict as well as the best of them, or nothing if there are none
#' @param profiles Numbers of profiles.
#' @param loos Their `psis_loo` objects.
#' @noRd
choose_profiles <- function(profiles, loos) {
  if (length(profiles) > 0) {
    compared <- compare_loos(loos)
    min(profiles[-compared$elpd_diff <= pmax(2 * compared$se_diff, 4)])
  }
}

#' Some of the fits and their cross-validations, for `spread_tasks()`
#' @param tasks Indices into `profiles`.
#' @inheritParams compare_profiles
#' @noRd
refit_profiles <- function(tasks, threads, fit, profiles) {
  withr::local_options(cogtraj.threads = threads)
  lapply(profiles[tasks], function(count) {
    if (count != fit$model$profiles) {
      fit <- suppressWarnings(
        suppressMessages(
          stats::update(fit, profiles = count, persistence = fit$model$persistent),
          "cogtraj_message_rows"
        ),
        "cogtraj_warning_convergence"
      )
    }
    c(list(fit = fit), cross_validate_best_mode(fit))
  })
}

#' The mode that predicts best, as a fit, and its `loo`
#'
#' Pooling modes in the proportions of their chains would understate how well the model predicts.
#' @inheritParams compare_profiles
#' @noRd
cross_validate_best_mode <- function(fit) {
  groups <- split(seq_along(fit$chain_modes), fit$chain_modes)
  # The table reports what these would warn of: poor mixing, and high Pareto k.
  modes <- suppressWarnings(lapply(groups, function(chains) {
    mode <- if (length(groups) == 1) fit else warn_if_modes_differ(select_chains(fit, chains))
    list(best = mode, loo = loo::loo(mode, draws = comparison_draws(fit)))
  }))
  modes[[which.max(vapply(modes, function(x) x$loo$estimates["elpd_loo", 1], numeric(1)))]]
}

#' How many draws to cross-validate with. In a large cohort no one person moves the posterior much.
#' @inheritParams compare_profiles
#' @noRd
comparison_draws <- function(fit) {
  max(400, floor(2e7 / length(fit$cohort$ids)))
}

#' The Pareto k above which loo, from version 2.7, calls a value unreliable
#' @param loo A `psis_loo` object.
#' @noRd
pareto_limit <- function(loo) {
  min(1 - 1 / log10(dim(loo)[1]), 0.7)
}
