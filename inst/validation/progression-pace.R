# Are a slowing, a random pace, a change point and subtypes recovered, and are trials' tests sound?
# The cohorts are simulated, by inst/cohorts/pace.R.
#   Rscript inst/validation/progression-pace.R [coverage] [split] [trials]

# nolint start: object_usage_linter. lintr does not follow source().
library(cogtraj)
source(system.file("cohorts", "pace.R", package = "cogtraj"))
parts <- commandArgs(trailingOnly = TRUE)
if (length(parts) == 0) parts <- c("coverage", "split", "trials")

fit <- function(cohort, formula = score ~ year, ...) {
  suppressWarnings(disease_progression(formula, cohort, "id", ...))
}
two <- cbind(memory, language) ~ year

# A fit with no interval counts as a miss.
report <- function(truth, fit_of_seed) {
  runs <- vapply(1:200, function(seed) {
    found <- fit_of_seed(1000 + seed)
    limits <- suppressWarnings(confint(found))[names(truth), , drop = FALSE]
    cbind(
      coef(found)[names(truth)], (limits[, 1] < truth & truth < limits[, 2]) %in% TRUE,
      found$converged
    )
  }, matrix(0, length(truth), 3))
  means <- rowMeans(runs, dims = 2)
  print(round(cbind(truth, mean = means[, 1], coverage = 100 * means[, 2]), 3))
  cat("Converged:", 200 * means[1, 3], "of 200\n\n")
}

if ("coverage" %in% parts) {
  slowing <- c("pace:arm" = log(0.75))
  report(c(slowing, pace_truth), function(seed) {
    fit(draw_pace_cohort(500, seed, 0.25), pace = ~arm)
  })
  report(c(slowing, "sd:pace" = 0.5, pace_truth), function(seed) {
    fit(draw_pace_cohort(500, seed, 0.25, 0.5), pace = ~arm, random_pace = TRUE)
  })
  report(change_truth, function(seed) fit(draw_change_cohort(500, seed), curve = "change_point"))
  report(subtype_truth, function(seed) fit(draw_subtype_cohort(500, seed), two, classes = 2))
}

if ("split" %in% parts) {
  picks <- vapply(1:200, function(seed) {
    one <- fit(draw_subtype_cohort(300, 2000 + seed, share = 0), two)
    which.min(suppressWarnings(compare_classes(one, 1:2))$BIC)
  }, integer(1))
  cat("Of 200 cohorts of one population, BIC splits", sum(picks > 1), "\n\n")
}

if ("trials" %in% parts) {
  plans <- list(
    steady = fit(draw_pace_cohort(1000, 1)),
    "random pace" = fit(draw_pace_cohort(1000, 1, pace_sd = 0.5), random_pace = TRUE)
  )
  cat("The share of 4,000 trials that reject with no slowing\n")
  print(sapply(plans, function(plan) {
    trial_power(plan, 200, 0:3, 0, ~ score > 11, 0.2, replicates = 4000, seed = 1)$power
  }))

  # The formula needs straight lines with a random level and slope, and white noise. A line with a
  # random pace has those, though its slopes are lognormal, and a slowing also shrinks their spread.
  visits <- seq(0, 2, 0.5)
  lines <- withr::with_seed(1, transform(
    data.frame(id = rep(1:2000, each = 5), year = visits),
    score = rnorm(2000, 20, 3)[id] + 2 * exp(rnorm(2000, 0, 0.3))[id] * year + rnorm(10000, 0, 1.5)
  ))
  plan <- fit(lines, random_pace = TRUE, brownian = FALSE)
  drawn <- transform(lines, score = simulate(plan, seed = 1)$sim_1)
  line <- lme4::lmer(score ~ year + (year | id), drawn)
  sizes <- c(200, 400, 800)
  formula <- vapply(sizes, function(people) {
    longpower::edland.linear.power(
      people / 2, 0.15 * lme4::fixef(line)[["year"]], t = visits, sig2.e = sigma(line)^2,
      sig2.s = lme4::VarCorr(line)$id[2, 2], sig2.s_2 = 0.85^2 * lme4::VarCorr(line)$id[2, 2]
    )$power
  }, numeric(1))
  found <- trial_power(plan, sizes, visits, 0.15, replicates = 1000, seed = 1)
  cat("\nThe slope analysis beside longpower's formula\n")
  print(cbind(found[found$analysis == "slope", ], formula))
}
# nolint end
