# How often compare_profiles() picks the true three profiles, in cohorts of the paper's size. No run
# is extended, since four profiles would then take minutes for each cohort.

# nolint start: object_usage_linter. lintr does not follow source().
library(cogtraj)
source(system.file("cohorts", "membership.R", package = "cogtraj"))

compare_cohort <- function(seed) {
  fit <- suppressWarnings(mixed_membership(
    diagnosis ~ age, simulate_community(652, 200 + seed), "id",
    membership = ~ white + college + hypertension + apoe4, survival = ~ Surv(exit_age, died),
    origin = 70, seed = seed, control = list(extend = 1, max_depth = 5)
  ))
  table <- compare_profiles(fit, 2:4, replicates = 400)
  data.frame(
    seed,
    chosen = table$profiles[table$chosen][1],
    converged = toString(table$profiles[table$converged]),
    two_less_three = table$elpd_loo[1] - table$elpd_loo[2],
    four_less_three = table$elpd_loo[3] - table$elpd_loo[2],
    check_two = table$check_p[1], check_three = table$check_p[2],
    spare_in_three = table$redundant[2] != "", spare_in_four = table$redundant[3] != ""
  )
}

results <- do.call(rbind, lapply(1:12, compare_cohort))
print(results, digits = 3)
cat(sum(results$chosen %in% 3), "of", nrow(results), "chose three profiles.\n")
# nolint end
