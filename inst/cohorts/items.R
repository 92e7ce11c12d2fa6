# Simulated cohorts of several items whose states persist, by code that shares nothing with the
# package's own.

plackett_copula <- function(u, v, ratio) {
  sum <- 1 + (ratio - 1) * (u + v)
  2 * ratio * u * v / (sum + sqrt(sum^2 - 4 * ratio * (ratio - 1) * u * v))
}

# The chances of each state at the last of one or two `times`, under one item's `profile`, given the
# `last` state at the first. `spacing` is the usual time between visits.
next_chances <- function(profile, times, last, spacing, end) {
  shares <- function(time) {
    c(0, stats::plogis(cumsum(c(0, profile$gaps)) - sum(profile$trajectory * c(1, time))), 1)
  }
  now <- shares(times[length(times)])
  if (length(times) == 1 || length(profile$persistence) == 0) {
    return(diff(now))
  }
  terms <- c(1, -log(diff(times) / spacing), last == end)[seq_along(profile$persistence)]
  ratio <- 1 + exp(sum(profile$persistence * terms))
  before <- shares(times[1])[last + 0:1]
  joint <- plackett_copula(before[2], now, ratio) - plackett_copula(before[1], now, ratio)
  pmax(diff(joint), 0) / diff(before)
}

# Two profiles of walking, which has three states, and of bathing, which has two.
item_truth <- list(
  list(
    walking = list(trajectory = c(-2.5, 0.2), gaps = 2, persistence = c(2, 1, 0.5)),
    bathing = list(trajectory = c(-2.5, 0.1), persistence = c(2.5, 1)), membership = -1
  ),
  list(
    walking = list(trajectory = c(-0.5, 0.5), gaps = 2, persistence = c(2, 1, 0.5)),
    bathing = list(trajectory = c(-1, 0.5), persistence = c(1.5, 1)), membership = -1.3
  )
)

# States count from 1, and the highest is the end state. Items but the first may be `missing`.
draw_item_cohort <- function(people, truth = item_truth, times = c(0, 1, 2, 4, 5, 8),
                             missing = 0.1) {
  items <- setdiff(names(truth[[1]]), "membership")
  spacing <- stats::median(diff(times))
  do.call(rbind, lapply(seq_len(people), function(id) {
    weights <- stats::rgamma(length(truth), exp(vapply(truth, `[[`, 0, "membership"))) + 1e-300
    profiles <- sample(length(truth), length(times), TRUE, weights)
    states <- lapply(stats::setNames(items, items), function(item) {
      seen <- which(stats::runif(length(times)) > missing * (item != items[1]))
      drawn <- rep(NA_integer_, length(times))
      for (j in seq_along(seen)) {
        profile <- truth[[profiles[seen[j]]]][[item]]
        end <- length(profile$gaps) + 2
        chances <- next_chances(profile, times[seen[c(j - 1, j)]], drawn[seen[j - 1]], spacing, end)
        drawn[seen[j]] <- sample(end, 1, prob = chances)
      }
      drawn
    })
    data.frame(id, time = times, states)
  }))
}
