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

#' Run again with jumps, on a better map and for longer each time, until the chains have mixed
#' @param run The first run.
#' @inheritParams find_chain_starts
#' @noRd
jump_until_mixed <- function(run, inputs, threads) {
  first <- run$settings
  settings <- replace(first, c("jumps", "warm_up"), list(TRUE, ceiling(first$warm_up / 4)))
  earlier <- NULL
  multiple <- 1
  for (round in 1:6) {
    worst <- worst_diagnostics(run)
    settled <- has_mixed(worst) && worst[["divergences"]] == 0
    if (any(anyNA(worst), settled, multiple == first$extend)) break
    multiple <- min(ceiling(multiple * lengthening(worst, round)), first$extend)
    settings$thin <- as.integer(first$thin * multiple)
    if (worst[["divergences"]] > 0) settings$acceptance <- (1 + settings$acceptance) / 2
    # The map keeps what every run has seen, and gives most weight to the last.
    earlier <- cbind(some_draws(earlier, 2500), some_draws(run$whitened, 4000))
    starts <- jump_starts(relabel_draws(earlier, inputs, threads), run, inputs)
    run <- run_chains(inputs, settings, starts, round * first$chains, threads)
  }
  run
}

#' @describeIn jump_until_mixed How much longer this `round` is than the last, which had these
#'   `worst` diagnostics. One that was far from mixed found ground that the map lacked, so at first
#'   it gets a better map and no more.
#' @noRd
lengthening <- function(worst, round) {
  if (round == 1 || (round <= 3 && shortfall(worst) >= 4)) {
    return(1)
  }
  min(1.3 * max(shortfall(worst), 1), 3)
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
