#' Keep some of a fit's chains
#'
#' Chains that cannot jump (see [mixed_membership()]) may settle in different modes. Summaries of
#' them all describe none. `summary()` shows which chains are in which mode, and this gives the fit
#' of one mode alone. The number of chains in a mode says nothing of its probability; [loo::loo()]
#' shows which mode predicts better.
#'
#' @param fit A fit from [mixed_membership()].
#' @param chains The numbers of the chains to keep.
#' @return The fit with those chains, and with its estimates and diagnostics computed from them.
#' @examples
#' fit <- mixed_membership(diagnosis ~ age, simulated_community, "id", profiles = 1, seed = 1)
#' select_chains(fit, c(1, 3))
#' @family mixed membership
#' @concept membership
#' @export
select_chains <- function(fit, chains) {
  fit <- check_people(check_fit(fit, "mixed_membership"))
  count <- fit$settings$chains
  chains <- check_counts(chains)
  if (max(chains) > count) stop_input("The fit has {count} chain{?s}, and no chain {max(chains)}.")
  run <- diagnosed_run(
    fit$draws[, chains, , drop = FALSE], fit$transitions[, chains, , drop = FALSE],
    replace(fit$settings, "chains", length(chains))
  )
  selection <- sprintf("Of %d chains, only %s kept.", count, toString(chains))
  kept <- new_membership_fit(
    run, source_arguments(fit), source_data(fit), fit$cohort, c(fit$notes, selection),
    redundant = fit$redundant, model = fit$model
  )
  replace(kept, "version", list(fit$version))
}

#' Warn that a result pools different modes
#' @inheritParams select_chains
#' @return The fit, marked so that the work that follows does not warn again.
#' @noRd
warn_if_modes_differ <- function(fit) {
  if (max(fit$chain_modes) > 1) {
    warn_cogtraj(c(
      "This averages chains that settled in different modes.",
      i = "See {.fn summary} for the modes, and {.fn select_chains} to keep one."
    ), "cogtraj_warning_modes")
    fit$chain_modes[] <- 1L
  }
  fit
}
