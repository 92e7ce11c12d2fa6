# When a first run has not mixed, its draws serve as a map by which later runs jump between modes.
# See src/membership/atlas.h.

#' Whether chains can jump
#'
#' They need the exact sum, and go through every ordering of the profiles.
#' @inheritParams find_chain_starts
#' @noRd
can_jump <- function(inputs, settings) {
  !settings$gibbs && inputs$model$profiles %in% 2:5 && length(inputs$model$table$name) <= 200 &&
    may_extend(settings)
}

#' @describeIn can_jump The steps of the exact sum, for the average person. At 1,000, a run for some
#'   hundreds of people takes about a minute.
#' @noRd
mean_exact_steps <- function(inputs) {
  mean(exact_sum_size(inputs$data$visits + inputs$model$survival, inputs$model$profiles))
}

#' @describeIn can_jump Whether a costly `run` would need a thinning of more than `allowed`, as
#'   seen before this `round`. It then has spare profiles, and jumps could take an hour in vain.
#' @noRd
is_hopeless <- function(run, inputs, round, allowed) {
  mean_exact_steps(inputs) > (if (round > 2) 400 else 1000) &&
    shortfall(worst_diagnostics(run)) * run$settings$thin > allowed
}

#' Go on with jumps, on a better map each time, until the chains have mixed
#'
#' A run's draws are joined to those before it, unless it does better alone.
#' @param run The first run.
#' @inheritParams find_chain_starts
#' @noRd
jump_until_mixed <- function(run, inputs, threads) {
  first <- run$settings
  settings <- replace(first, c("jumps", "warm_up"), list(TRUE, ceiling(first$warm_up / 4)))
  earlier <- NULL
  latest <- run
  spent <- 0
  for (round in 1:8) {
    worst <- worst_diagnostics(run)
    if (any(anyNA(worst), is_settled(run), spent >= 2 * first$extend)) break
    if (is_hopeless(run, inputs, round, 2 * first$extend * first$thin)) break
    so_far <- run$settings$thin / first$thin
    multiple <- min(ceiling(lengthening(worst, round) * so_far), first$extend)
    spent <- spent + multiple
    settings$thin <- as.integer(first$thin * multiple)
    if (worst[["divergences"]] > 0) settings$acceptance <- (1 + settings$acceptance) / 2
    # The map keeps what every run has seen, and gives most weight to the last.
    earlier <- cbind(some_draws(earlier, 2500), some_draws(latest$whitened, 4000))
    starts <- jump_starts(relabel_draws(earlier, inputs, threads), run, inputs)
    latest <- run_chains(inputs, settings, starts, round * first$chains, threads)
    if (is_settled(latest)) {
      return(latest)
    }
    run <- better_run(join_runs(run, latest, inputs, threads), latest)
  }
  run
}

#' @describeIn jump_until_mixed The length of this `round`, over that of the run so far, which had
#'   these `worst` diagnostics. One that was far from mixed found ground that the map lacked, so at
#'   first it gets a better map and no more.
#' @noRd
lengthening <- function(worst, round) {
  if (round <= 3 && shortfall(worst) >= 4) 0.1 else min(max(shortfall(worst) - 1, 0.5), 2)
}

#' @describeIn jump_until_mixed Whether a run has mixed, with no divergence.
#' @noRd
is_settled <- function(run) {
  worst <- worst_diagnostics(run)
  has_mixed(worst) && worst[["divergences"]] == 0
}

#' @describeIn jump_until_mixed The `joined` run, unless the `latest` part of it is nearer to done.
#' @noRd
better_run <- function(joined, latest) {
  both <- worst_diagnostics(joined)
  alone <- worst_diagnostics(latest)
  worse <- shortfall(both) > shortfall(alone) || both[["divergences"]] > alone[["divergences"]]
  if (isFALSE(worse)) joined else latest
}

#' @describeIn jump_until_mixed Each chain of `run` followed by that of `latest`, thinned evenly to
#'   as many draws as either.
#' @noRd
join_runs <- function(run, latest, inputs, threads) {
  settings <- latest$settings
  count <- settings$draws
  iterations <- cumsum(rep(c(run$settings$thin, settings$thin), each = count))
  settings$thin <- run$settings$thin + settings$thin
  kept <- findInterval(seq_len(count) * settings$thin, iterations)
  chains <- lapply(seq_len(settings$chains), function(chain) {
    own <- (chain - 1) * count + seq_len(count)
    statistics <- rbind(run$transitions[, chain, ], latest$transitions[, chain, ])
    totals <- c("n_leapfrog__", "divergent__")
    statistics[kept, totals] <- diff(rbind(0, apply(statistics[, totals], 2, cumsum)[kept, ]))
    list(
      draws = cbind(run$whitened[, own], latest$whitened[, own])[, kept],
      statistics = t(statistics[kept, ])
    )
  })
  summarise_chains(chains, inputs, settings, threads)
}

#' @describeIn jump_until_mixed At most so many of some `draws`, which may be `NULL`.
#' @noRd
some_draws <- function(draws, count) {
  if (!is.null(draws)) draws[, thin_evenly(seq_len(ncol(draws)), count), drop = FALSE]
}

#' @describeIn jump_until_mixed Each chain goes on from its last draw. The profiles share their
#'   anchors, so that they can change places.
#' @param earlier Relabelled draws, a column each.
#' @noRd
jump_starts <- function(earlier, run, inputs) {
  chains <- run$settings$chains
  states <- inputs$data$states
  anchors <- vapply(seq_len(ncol(states)), function(item) {
    counts <- tabulate(states[, item] + 1L, inputs$model$states[item])
    which.min(abs(utils::head(cumsum(counts), -1) - sum(counts) / 2)) - 1L
  }, integer(1))
  list(
    modes = run$whitened[, seq_len(chains) * run$settings$draws, drop = FALSE], earlier = earlier,
    anchors = matrix(anchors, length(anchors) * inputs$model$profiles, chains)
  )
}
