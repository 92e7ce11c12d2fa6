# Simulation-based calibration of both samplers. Parameters are drawn from the priors and a cohort
# from them, by code that shares nothing with the package. If a sampler is right, the rank of each
# true value among its posterior draws is uniform. About 4 minutes.

# nolint start: object_usage_linter. lintr does not follow source().
library(cogtraj)
source(system.file("cohorts", "membership.R", package = "cogtraj"))
options(cogtraj.threads = 1)

replicates <- 400
profiles <- 3
priors <- membership_priors(
  intercept = 2, slope = 0.15, gap = 2, concentration = 0.7, effect = 0.7,
  shape = c(shape = 12, rate = 4), scale = c(shape = 16, rate = 0.8), standardise = FALSE
)
# The prior on a trajectory's intercept is at the mean visit time, which must thus be fixed ahead.
# All visits come before entry, at a landmark age that everybody in the cohort has reached.
ages <- c(70, 72, 74, 76, 78, 80)

draw_truth <- function() {
  slope <- rnorm(profiles, sd = priors$slope)
  list(
    intercept = rnorm(profiles, sd = priors$intercept) - slope * mean(ages), slope = slope,
    gap = abs(rnorm(profiles, sd = priors$gap)),
    shape = rgamma(profiles, 12, 4), scale = rgamma(profiles, 16, 0.8),
    membership = rbind(
      "(Intercept)" = rnorm(profiles, sd = priors$concentration),
      female = rnorm(profiles, sd = priors$effect)
    )
  )
}

# Ranks are uniform only if the truth and the draws are labelled by one rule that looks at each
# alone. The fit's own labels come from all of its draws, so both are sorted again here.
relabelled <- function(values) {
  by_row <- matrix(values[seq_len(5 * profiles)], ncol = profiles, byrow = TRUE)
  k <- order(rowMeans(plogis(by_row[1, ] + outer(by_row[2, ], ages))))
  c(t(by_row[, k]), matrix(values[-seq_len(5 * profiles)], ncol = profiles)[, k])
}

rank_truth <- function(seed, sampler) {
  set.seed(seed)
  truth <- draw_truth()
  cohort <- simulate_community(
    40, -seed, truth,
    entry_ages = function(n) rep(80, n), schedule = c(ages - 80, 14), stop_at_dementia = FALSE
  )
  cohort <- transform(cohort[cohort$age <= 80, ], entry_age = 80)
  # Leaving out cohorts for what is seen in them does not disturb the ranks.
  if (any(table(cohort$diagnosis) == 0) || !any(cohort$died == 1)) {
    return(NULL)
  }
  fit <- suppressWarnings(mixed_membership(
    diagnosis ~ age, accept_data(cohort, values = "exit_age"), "id",
    profiles = profiles, membership = ~female, survival = ~ Surv(entry_age, exit_age, died),
    origin = 70, priors = priors, chains = 1, draws = 99, sampler = sampler, seed = seed,
    persistence = FALSE,
    control = list(warm_up = 30, thin = if (sampler == "gibbs") 25 else 8, starts = 4)
  ))
  rowSums(apply(as.matrix(fit), 1, relabelled) < relabelled(unlist(truth, use.names = FALSE)))
}

for (sampler in c("hamiltonian", "gibbs")) {
  ranks <- do.call(rbind, lapply(seq_len(replicates), rank_truth, sampler))
  p <- apply(ranks, 2, function(rank) chisq.test(tabulate(rank %/% 10 + 1, 10))$p.value)
  inside <- rowMeans(ranks >= 5 & ranks < 95)
  cat(sprintf("\n%s: %d cohorts. P-values of uniformity, in ten bins:\n", sampler, nrow(ranks)))
  print(round(p, 3))
  cat(sprintf(
    "Smallest %.3f of %d; central 90%% holds %.1f%% (Monte Carlo error %.1f).\n",
    min(p), length(p), 100 * mean(inside), 100 * sd(inside) / sqrt(length(inside))
  ))
  stopifnot(min(p) > 0.01 / length(p))
}
# nolint end
