# Importance-sampled leave-one-out values against real refits, for every person of a small cohort.
# About a minute.

library(cogtraj)
source(system.file("cohorts", "membership.R", package = "cogtraj"))

cohort <- simulate_community(60, schedule = 0:6 * 4, stop_at_dementia = FALSE)
fit_to <- function(data, draws) {
  suppressWarnings(mixed_membership(
    diagnosis ~ age, data, "id",
    profiles = 3, survival = ~ Surv(exit_age, died), origin = 70, chains = 2, draws = draws,
    seed = 1, control = list(extend = 1)
  ))
}

sampled <- loo::loo(fit_to(cohort, 5000))
refitted <- vapply(1:60, function(person) {
  without <- fit_to(cohort[cohort$id != person, ], 1000)
  log(mean(exp(log_lik(without, cohort[cohort$id == person, ]))))
}, numeric(1))
differences <- sampled$pointwise[, "elpd_loo"] - refitted
cat(sprintf(
  "elpd %.2f sampled and %.2f refitted (Monte Carlo error %.2f); p_loo %.1f.\n",
  sum(sampled$pointwise[, "elpd_loo"]), sum(refitted), sqrt(60) * sd(differences),
  sampled$estimates["p_loo", 1]
))
cat(sprintf("Largest difference for one person: %.3f.\n", max(abs(differences))))
stopifnot(abs(sum(differences)) < 3 * sqrt(60) * sd(differences))
