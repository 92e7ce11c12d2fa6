# The Weibull parameters with and without the allowance for delayed entry, when people enter between
# the ages of 70 and 92. About 2 minutes.

# nolint start: object_usage_linter. lintr does not follow source().
library(cogtraj)
source(system.file("cohorts", "membership.R", package = "cogtraj"))

truth <- c(community_truth$shape, community_truth$scale)
names(truth) <- paste0(rep(c("shape", "scale"), each = 3), "[", 1:3, "]")

estimate <- function(seed, delayed_entry) {
  cohort <- simulate_community(2000, seed, entry_ages = function(n) runif(n, 70, 92))
  fit <- suppressWarnings(mixed_membership(
    diagnosis ~ age, cohort, "id",
    membership = ~ white + college + hypertension + apoe4, survival = ~ Surv(exit_age, died),
    origin = 70, delayed_entry = delayed_entry, chains = 2, draws = 250, seed = seed
  ))
  limits <- confint(fit, names(truth))
  cbind(median = coef(fit)[names(truth)], covered = limits[, 1] < truth & truth < limits[, 2])
}

for (delayed_entry in c(TRUE, FALSE)) {
  results <- simplify2array(lapply(1:20, estimate, delayed_entry))
  cat("\ndelayed_entry =", delayed_entry, "\n")
  print(digits = 3, data.frame(
    truth,
    mean = rowMeans(results[, "median", ]), error = apply(results[, "median", ], 1, sd) / sqrt(20),
    covered = rowSums(results[, "covered", ])
  ))
}
# nolint end
