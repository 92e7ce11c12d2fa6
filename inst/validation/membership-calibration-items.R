# Simulation-based calibration with two items and persistence, as in membership-calibration.R. It
# covers both samplers, and the run with jumps that follows one that has not mixed.

# nolint start: object_usage_linter. lintr does not follow source().
library(cogtraj)
source(system.file("cohorts", "items.R", package = "cogtraj"))
options(cogtraj.threads = 1)
internal <- asNamespace("cogtraj")

profiles <- 2
times <- c(-3, -2, -1, 1, 2, 3)
priors <- membership_priors(1.5, 0.3, 2, 0.7, standardise = FALSE)

draw_profile <- function(k) {
  item <- function(gaps) {
    list(
      trajectory = rnorm(2, 0, c(priors$intercept, priors$slope)),
      gaps = abs(rnorm(gaps, 0, priors$gap)),
      persistence = rnorm(2 + gaps, c(2, 1, 0), c(2, 0.5, 2))
    )
  }
  list(walking = item(1), bathing = item(0), membership = rnorm(1, 0, priors$concentration))
}

# The truth and every draw are labelled by one rule that looks at each alone.
relabelled <- function(values) {
  by_profile <- matrix(values, ncol = profiles)
  c(by_profile[, order(by_profile[1, ])])
}

rank_truth <- function(seed) {
  set.seed(seed)
  truth <- lapply(seq_len(profiles), draw_profile)
  cohort <- draw_item_cohort(40, truth, times)
  # Leaving out cohorts for what is seen in them does not disturb the ranks.
  if (length(unique(cohort$walking)) < 3 || length(table(cohort$bathing)) < 2) {
    return(NULL)
  }
  fit <- function(sampler, thin, ...) {
    suppressWarnings(mixed_membership(
      cbind(walking, bathing) ~ time, cohort, "id", profiles, priors = priors, chains = 1,
      draws = 99, sampler = sampler, seed = seed, persistence = TRUE,
      control = list(warm_up = 30, thin = thin, starts = 4), ...
    ))
  }
  model <- fit("auto", 1, prior_only = TRUE)$model
  if (model$end_states[1] != 3 || any(model$absorbing > 0)) {
    return(NULL)
  }
  fits <- list(hamiltonian = fit("hamiltonian", 8), gibbs = fit("gibbs", 25))
  inputs <- internal$membership_inputs(fits$gibbs$cohort, fits$gibbs$arguments)
  run <- function(starts, stream, draws, thin) {
    settings <- modifyList(fits$hamiltonian$settings, list(draws = draws, thin = thin))
    internal$run_chains(inputs, settings, starts, stream, 1L)
  }
  first <- run(internal$find_chain_starts(inputs, fits$hamiltonian$settings, 1L), 1L, 600L, 1L)
  jumps <- run(internal$jump_starts(first$whitened, first, inputs), 2L, 99L, 6L)
  draws <- c(lapply(fits, as.matrix), list(jumps = jumps$draws[, 1, ]))
  sapply(draws, function(x) {
    rowSums(apply(x[, model$table$name], 1, relabelled) < relabelled(unlist(truth)))
  })
}

ranks <- simplify2array(Filter(Negate(is.null), lapply(1:600, rank_truth)))
for (sampler in colnames(ranks)) {
  own <- t(ranks[, sampler, ])
  p <- apply(own, 2, function(rank) chisq.test(tabulate(rank %/% 10 + 1, 10))$p.value)
  inside <- rowMeans(own >= 5 & own < 95)
  cat(sprintf(
    "%s, %d cohorts: smallest p %.3f of %d; central 90%% holds %.1f%% (Monte Carlo error %.1f).\n",
    sampler, nrow(own), min(p), length(p), 100 * mean(inside), 100 * sd(inside) / sqrt(nrow(own))
  ))
}
# nolint end
