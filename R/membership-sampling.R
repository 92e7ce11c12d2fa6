#' How to sample, from the user's arguments and the size of the data
#' @param inputs The result of `membership_inputs()`.
#' @param arguments The checked arguments of `mixed_membership()`.
#' @noRd
membership_settings <- function(inputs, arguments) {
  gibbs <- choose_sampler(inputs, arguments$sampler) == "gibbs"
  control <- resolve_control(arguments$control, list(
    warm_up = 200, thin = if (gibbs) 4 else 1, extend = 8, acceptance = 0.8, max_depth = 8,
    starts = max(24, 6 * arguments$profiles)
  ))
  if (arguments$sampler == "gibbs" && !is.null(arguments$control$max_depth)) {
    stop_input("{.arg max_depth} has no effect on the Gibbs sampler. Leave it out.")
  }
  settings <- c(arguments[c("chains", "draws", "seed", "prior_only")], list(
    gibbs = gibbs, warm_up = check_count(control$warm_up, lower = 20, upper = 1e4),
    thin = check_count(control$thin, upper = 1000),
    extend = check_count(control$extend, upper = 100), acceptance = check_level(control$acceptance),
    max_depth = check_count(control$max_depth, upper = 15),
    starts = check_count(control$starts, upper = 1e4)
  ))
  # Orbits that want to be longer are a sign of several modes, which jumps deal with better.
  if (can_jump(inputs, settings) && is.null(arguments$control$max_depth)) {
    settings$max_depth <- if (mean_exact_steps(inputs) > 1000) 3L else 4L
  }
  size <- length(inputs$model$table$name)
  iterations <- prod(settings$warm_up, settings$thin, settings$extend)
  check_memory(size * (4 * iterations + 20 * size), "Tuning the sampler")
  settings
}

#' The sampler to use
#' @inheritParams membership_settings
#' @param sampler The user's choice.
#' @noRd
choose_sampler <- function(inputs, sampler) {
  model <- inputs$model
  visits <- inputs$data$visits
  if (sampler == "hamiltonian") check_exact_sum(model, visits)
  if (sampler != "auto") {
    return(sampler)
  }
  # The Gibbs sampler's work per effective draw, in steps of the exact sum, as fitted to timings of
  # both. It mixes slowly when there are too few visits to tell a person's weights.
  factors <- visits + model$survival
  gibbs_work <- 50 * mean(factors) + min(1e5 * (model$profiles / mean(factors))^3, 4000)
  possible <- max(factors) <= most_exact_factors(model$profiles)
  quicker <- mean(exact_sum_size(factors, model$profiles)) < gibbs_work
  if (possible && quicker) "hamiltonian" else "gibbs"
}

#' Draw from the posterior, for longer if the first run shows that it is needed and would do
#' @inheritParams find_chain_starts
#' @param starts The result of `find_chain_starts()`, if there is one already.
#' @return A run, as from `summarise_run()`.
#' @noRd
sample_membership <- function(inputs, settings, threads, starts = NULL) {
  if (settings$prior_only) {
    count <- settings$chains * settings$draws
    draws <- with_fixed_seed(settings$seed, draw_from_priors(inputs, count))
    return(summarise_run(draws, NULL, inputs, settings, threads))
  }
  starts <- starts %||% find_chain_starts(inputs, settings, threads)
  run <- run_chains(inputs, settings, starts, 0L, threads)
  if (can_jump(inputs, settings)) {
    return(jump_until_mixed(run, inputs, threads))
  }
  multiple <- run_length_multiple(run)
  if (multiple == 1) {
    return(run)
  }
  settings$thin <- settings$thin * multiple
  run_chains(inputs, settings, starts, settings$chains, threads)
}

#' One run of all the chains
#' @inheritParams run_membership_chains
#' @noRd
run_chains <- function(inputs, settings, starts, first_stream, threads) {
  chains <- spread_tasks(
    settings$chains, run_membership_chains, threads, inputs, settings, starts, first_stream
  )
  summarise_chains(chains, inputs, settings, threads)
}

#' @describeIn run_chains A run from a list with each chain's `draws` and `statistics`.
#' @noRd
summarise_chains <- function(chains, inputs, settings, threads) {
  gather <- function(name) do.call(cbind, lapply(chains, `[[`, name))
  summarise_run(gather("draws"), gather("statistics"), inputs, settings, threads)
}

#' Some of the chains, for `spread_tasks()`
#' @param chains Their numbers.
#' @inheritParams find_chain_starts
#' @param starts The result of `find_chain_starts()`.
#' @param first_stream Where this run's random streams begin.
#' @noRd
run_membership_chains <- function(chains, threads, inputs, settings, starts, first_stream) {
  total <- length(chains) * (settings$warm_up + settings$draws)
  membership_sample(
    inputs$model, inputs$data, inputs$prior, starts$modes[, chains, drop = FALSE],
    starts$anchors[, chains], first_stream + chains, starts$earlier %||% matrix(0, 0, 0),
    settings, execution(threads, "Sampling", total)
  )
}

#' Relabel and diagnose the draws of all chains
#' @param whitened,statistics A column per draw, chain after chain. Prior draws have no statistics.
#' @inheritParams find_chain_starts
#' @return As from `diagnosed_run()`, with the relabelled `whitened` draws.
#' @noRd
summarise_run <- function(whitened, statistics, inputs, settings, threads) {
  whitened <- relabel_draws(whitened, inputs, threads)
  by_chain <- function(values) {
    shape <- c(settings$draws, settings$chains, nrow(values))
    array(t(values), shape, list(NULL, NULL, rownames(values)))
  }
  draws <- by_chain(to_user_parameters(whitened, inputs))
  if (!is.null(statistics)) {
    rownames(statistics) <- c(
      "accept_stat__", "stepsize__", "treedepth__", "n_leapfrog__", "divergent__", "energy__"
    )
  }
  run <- diagnosed_run(draws, if (!is.null(statistics)) by_chain(statistics), settings)
  c(run, list(whitened = whitened))
}

#' How many times longer to run the chains, or 1 if that is not needed or would not help
#' @param run The result of `summarise_run()`.
#' @noRd
run_length_multiple <- function(run) {
  settings <- run$settings
  worst <- worst_diagnostics(run)
  if (has_mixed(worst) || !may_extend(settings) || max(run$chain_modes) > 1 || anyNA(worst)) {
    return(1L)
  }
  # It aims past the mark, since a short run flatters itself.
  multiple <- shortfall(worst)
  if (multiple > settings$extend) 1L else as.integer(min(ceiling(3 * multiple), settings$extend))
}

#' @describeIn run_length_multiple How many times longer a run with these `worst` diagnostics had to
#'   be. R-hat's excess over one falls in proportion to the length.
#' @noRd
shortfall <- function(worst) {
  max(400 / min(worst[c("ess_bulk", "ess_tail")]), (worst[["rhat"]] - 1) / 0.01)
}

#' @describeIn run_length_multiple Whether the `settings` allow any further run.
#' @noRd
may_extend <- function(settings) {
  settings$extend > 1 && settings$chains * settings$draws >= 2000
}
