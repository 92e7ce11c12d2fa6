#' Mixed membership trajectories of ordered states
#'
#' @description
#' Fits a few canonical profiles of decline through ordered states, such as normal, mild cognitive
#' impairment and dementia. Each person is a mixture of the profiles, with weights of their own that
#' may depend on covariates. Each profile may also have its own risk of death or of other [events].
#' The fit is Bayesian, and needs no starting values or tuning.
#'
#' @details
#' # Reading a fit
#' Start with `plot(fit)`, which draws each profile's chance of each state over time. A profile is
#' an extreme: a person may lie between several, and [membership()] gives their weights. A printed
#' fit shows each profile's chance of the last state, and then [membership_effects()], which say who
#' is closer to which. The `membership[...]` parameters mean something only as those differences.
#' Choose the number of profiles with [compare_profiles()].
#'
#' # Model
#' Person \eqn{i} has weights \eqn{g_i \sim \mathrm{Dirichlet}(e^{x_i'a_1}, \dots, e^{x_i'a_K})}. A
#' visit's state has probability \eqn{\sum_k g_{ik} P_k(y)}, where the logit of \eqn{P_k(Y > m)} is
#' the profile's linear trajectory less its first \eqn{m - 1} gaps. The time of death has density
#' \eqn{\sum_k g_{ik} w_k(s)}.
#'
#' The *end state* is the lowest or the highest state, whichever people drift toward. Profiles are
#' numbered from slowest to fastest, by their mean state over the observed visits.
#'
#' # Persistence
#' In the paper's model, a person's visits are independent given their weights. Real states last
#' longer than that allows. With persistence, each state also depends on the last one seen, and more
#' so when the visits are close. Under a profile, the odds ratio between the two is
#' `1 + exp(intercept + closeness * log(usual / elapsed) + end)`, where `usual` is the median time
#' between visits, and `end` counts after a visit in the end state. If nobody leaves the end state,
#' it is absorbing. That needs 30 visits after it, or else none, as with death.
#'
#' If nobody ever moves back to an earlier state, in at least 30 visits that follow a middle state,
#' the item is irreversible. What would have been a move back is then a stay, so forecasts give
#' recovery no chance. The fit prints which states are absorbing or irreversible.
#'
#' # Several items
#' With `cbind(bathing, dressing, walking)` on the left, the items share each person's weights. Each
#' has its own states, curves and persistence, and may be missing at any visit. Parameters are named
#' as `trajectory[bathing:age,1]`.
#'
#' # Time
#' The fit finds which column of `formula` is time, and prints it. If that is unclear, it asks for
#' `time`. `vignette("data-and-computing")` has the rule. The formula may use functions of it, such
#' as `splines::ns(age, 2)`. The times in `survival`, `origin` and every plot are on the scale of
#' that column itself.
#'
#' # Convergence
#' A fit has converged if every parameter has R-hat below 1.01 and bulk and tail effective sizes of
#' at least 400, and no transition diverged. A first run that falls short is followed by others, if
#' there are at least 2,000 draws in all. With two to five profiles, at most 200 parameters and the
#' Hamiltonian sampler, those jump between the modes that earlier runs found. The summaries then
#' span all the modes, each by its probability, so read the intervals and not just the medians.
#' Otherwise the chains are run once more with thinning, if that would do. A fit that still falls
#' short gives a warning.
#'
#' # Limits
#' At most 10 profiles, 12 items, 20 states and 1,000 parameters. The Hamiltonian sampler and
#' [log_lik()] sum exactly over each person's weights, which is possible for up to about 900 visits
#' with two profiles, 225 with three, 80 with four, 45 with five and 30 with six. The Gibbs sampler
#' has no such limit, and past it `log_lik()` samples.
#'
#' @param formula The state on the left: an ordered factor, a logical or whole-number codes; or
#'   several in `cbind()`. On the right are time and any further terms, which may vary by visit.
#' @param data A data frame with one row per visit. Incomplete rows are dropped, with a message.
#' @param id The name of the column that says whose visit each row is.
#' @param profiles The number of profiles. [compare_profiles()] helps to choose it.
#' @param membership A formula of per-person covariates on the weights.
#' @param survival A formula such as `~ Surv(exit, died)` or `Surv(entry, exit, event) ~ sex`, or
#'   `NULL` for no events: see [events]. `entry` is the first visit unless it is given.
#' @param hazard_by_class It must be `"separate"`: each profile has its own hazards and ratios.
#' @param delayed_entry Whether to allow for people being in the data only because they had had no
#'   event at entry. `FALSE` gives the likelihood as Lecci and others printed it, which
#'   overstates survival.
#' @param priors `"default"`, `"published"` or the result of [membership_priors()].
#' @param prior_only `TRUE` draws from the priors alone, so that [plot()] and [predictive_check()]
#'   show what they imply.
#' @param chains,draws The number of chains, and of draws kept from each.
#' @param sampler `"hamiltonian"` is the no-U-turn sampler with the weights integrated out.
#'   `"gibbs"` is collapsed Gibbs sampling with Hamiltonian steps, whose cost is linear in visits.
#'   `"auto"` picks the faster for the numbers of visits and profiles.
#' @param seed A whole number, or `NULL` to draw one from R's generator.
#' @param threads The number of threads, among which the chains are shared. It does not change the
#'   result. Under a [future::plan()] the chains go to its workers.
#' @param control A list with any of:
#'   * `warm_up`: the draws discarded from each chain (200).
#'   * `thin`: the iterations per draw (1 for Hamiltonian and 4 for Gibbs sampling).
#'   * `extend`: the largest factor by which a further run is lengthened (8); 1 allows none.
#'   * `acceptance`: the rate that the step size is tuned to (0.8).
#'   * `max_depth`: the most doublings of a no-U-turn orbit (3 or 4 if jumps can follow, or 8).
#'   * `starts`: the number of searches for modes (6 for each profile, and at least 24).
#' @param persistence Whether each state depends on the last. `FALSE` is the paper's model, which
#'   `"auto"` keeps unless the data clearly need more. The fit prints which it used.
#' @inheritParams growth_mixture
#' @return A fit of class `mixed_membership`. Its parameters are `trajectory[term,k]`, `gap[m,k]`,
#'   `persistence[term,k]`, `shape[k]`, `scale[k]`, `hazard[term,k]` and `membership[term,k]`, for
#'   profile `k`. A piecewise or spline hazard has `baseline[weight1,k]` and so on.
#' @seealso [cogtraj_fit] for `coef()`, `vcov()` and `update()`, and [cogtraj_tidiers].
#' @references Lecci F, Junker B, Kuller LH, Lopez OL, Becker JT (2015). Empirically derived
#'   trajectories to dementia over 15 years of follow-up identified by using mixed membership
#'   models. *American Journal of Epidemiology* 182, 366-374.
#' @examples
#' \donttest{
#' fit <- mixed_membership(
#'   diagnosis ~ age, simulated_community, "id",
#'   profiles = 3, membership = ~apoe4, survival = ~ Surv(exit_age, died), origin = 70,
#'   chains = 2, seed = 1
#' )
#' fit
#' plot(fit)
#' }
#' @family mixed membership
#' @concept membership
#' @export
mixed_membership <- function(formula, data, id, profiles = 3, membership = ~1, survival = NULL,
                             origin = 0, delayed_entry = TRUE, priors = "default",
                             prior_only = FALSE, chains = 4, draws = 1000, sampler = "auto",
                             seed = NULL, threads = getOption("cogtraj.threads", 2),
                             control = list(), time = NULL, hazard = "weibull",
                             hazard_by_class = "separate", after_event = "drop",
                             hazard_knots = NULL, persistence = "auto") {
  arguments <- list(
    formula = check_formula(formula, 2), id = check_name(id), profiles = check_count(profiles),
    membership = check_formula(membership, 1), delayed_entry = check_flag(delayed_entry),
    priors = resolve_priors(priors), prior_only = check_flag(prior_only),
    chains = check_count(chains, upper = 1000), draws = check_count(draws, lower = 10),
    sampler = check_choice(sampler, c("auto", "hamiltonian", "gibbs")),
    seed = resolve_seed(seed), control = control, time = time,
    persistence = if (identical(persistence, "auto")) "auto" else check_flag(persistence)
  )
  arguments <- c(arguments, check_event_arguments(
    survival, hazard, hazard_by_class, hazard_knots, after_event, origin
  ))
  check_idle(idle_arguments.mixed_membership(NULL, arguments), when_events_idle(arguments))
  if (hazard_by_class != "separate") {
    stop_input("Profiles share no parameters, so {.arg hazard_by_class} must be {.val separate}.")
  }
  check_limit(profiles, 10, "profiles")
  threads <- resolve_threads(threads)
  cohort <- read_membership_cohort(data, arguments, threads)
  inputs <- membership_inputs(cohort, arguments)
  settings <- membership_settings(inputs, arguments)
  starts <- NULL
  if (identical(persistence, "auto") && !prior_only && length(visit_spacings(cohort)) > 0) {
    starts <- find_chain_starts(inputs, settings, threads)
    if (needs_persistence(inputs, cohort, arguments, starts$modes[, 1], settings, threads)) {
      inputs <- membership_inputs(cohort, arguments, TRUE)
      starts <- NULL
    }
  }
  run <- sample_membership(inputs, settings, threads, starts)
  redundant <- if (!prior_only) redundant_profiles(inputs, run$whitened)
  new_membership_fit(
    run, arguments, data, cohort, as.character(redundant$note),
    redundant = redundant, model = inputs$model
  )
}

#' Assemble a mixed membership fit
#' @param run The result of `diagnosed_run()`.
#' @inheritParams new_fit
#' @param model Its model.
#' @noRd
new_membership_fit <- function(run, arguments, data, cohort, notes, model, ...) {
  pooled <- pool_chains(run$draws)
  states <- item_states(cohort)
  new_fit(
    "mixed_membership", arguments, data, cohort,
    coefficients = apply(pooled, 2, stats::median), covariance = stats::cov(pooled),
    problems = if (!arguments$prior_only) sampling_problems(run) else character(), notes = notes,
    cautions = irreversible_cautions(cohort, model), model = model, end_state = model$end_states,
    states = if (length(states) > 1) states else states[[1]], draws = run$draws,
    transitions = run$transitions,
    diagnostics = run$diagnostics, chain_modes = run$chain_modes, settings = run$settings, ...
  )
}
