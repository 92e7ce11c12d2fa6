# How often the default call converges on fresh cohorts of the paper's size, and how often its 95%
# intervals cover the truth. About 3 minutes.

# nolint start: object_usage_linter. lintr does not follow source().
library(cogtraj)
source(system.file("cohorts", "membership.R", package = "cogtraj"))

fit_cohort <- function(seed) {
  fit <- suppressWarnings(mixed_membership(
    diagnosis ~ age, simulate_community(652, 100 + seed), "id",
    membership = ~ white + college + hypertension + apoe4, survival = ~ Surv(exit_age, died),
    origin = 70, seed = seed
  ))
  limits <- confint(fit)
  covered <- limits[, 1] < paper_parameters() & paper_parameters() < limits[, 2]
  data.frame(seed, glance(fit)[-c(1, 2, 4)], thin = fit$settings$thin, covered = mean(covered))
}

results <- do.call(rbind, lapply(1:20, fit_cohort))
print(results, digits = 4)
cat(sprintf(
  "%d of %d converged. Coverage %.1f%% (Monte Carlo error %.1f).\n", sum(results$converged),
  nrow(results), 100 * mean(results$covered), 100 * sd(results$covered) / sqrt(nrow(results))
))
stopifnot(sum(results$converged) >= 19)
# nolint end
