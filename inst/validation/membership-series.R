# Does the default call converge on real series, and on random halves of them? And does it keep the
# paper's model on simulated cohorts of the paper's design?
#   Rscript inst/validation/membership-series.R [whole] [halves] [paper]

# nolint start: object_usage_linter. lintr does not follow source().
library(cogtraj)
source(system.file("cohorts", "series.R", package = "cogtraj"))
source(system.file("cohorts", "membership.R", package = "cogtraj"))
source(system.file("benchmarks", "harness.R", package = "cogtraj"))
parts <- commandArgs(trailingOnly = TRUE)
if (length(parts) == 0) parts <- c("whole", "halves", "paper")

for (part in intersect(parts, c("whole", "halves"))) {
  for (name in names(real_series)) {
    for (seed in 1:3) {
      data <- real_series[[name]]
      ids <- withr::with_seed(seed, sample(unique(data$id), length(unique(data$id)) / 2))
      if (part == "halves") data <- data[data$id %in% ids, ]
      seconds <- system.time(fit <- suppressWarnings(fit_series(data, seed = seed)))[["elapsed"]]
      with(glance(fit), cat(sprintf(
        "%s %s, seed %d: converged %s, R-hat %.3f, least ESS %.0f, %.1f s or %.0f lme4 fits\n",
        part, name, seed, converged, rhat, min(ess_bulk, ess_tail), seconds, seconds / yardstick
      )))
    }
  }
}

if ("paper" %in% parts) {
  # The choice is made before any sampling, so short chains show it.
  kept <- vapply(1:20, function(seed) {
    !suppressWarnings(mixed_membership(
      diagnosis ~ age, simulate_community(652, seed), "id", seed = seed, chains = 1, draws = 10,
      membership = ~ white + college + hypertension + apoe4, survival = ~ Surv(exit_age, died),
      origin = 70
    ))$model$persistent
  }, logical(1))
  cat("The paper's model is kept in", sum(kept), "of 20 cohorts\n")
}
# nolint end
