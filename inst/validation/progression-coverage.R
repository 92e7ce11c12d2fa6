# Bias and coverage over 500 simulated cohorts of the paper's design. Each fit also stages and
# forecasts 200 new people.

# nolint start: object_usage_linter. lintr does not follow source().
library(cogtraj)
source(system.file("cohorts", "progression.R", package = "cogtraj"))
options(cogtraj.threads = 1)

covers <- function(found, truth) mean(found$lower <= truth & truth <= found$upper)

new_people_coverage <- function(fit, new) {
  baseline <- new[new$month == 0, ]
  later <- new$month > 15
  history <- replace(new, "adas", ifelse(later, NA, new$adas))
  stage <- function(rows) covers(disease_time(fit, rows), baseline$true_stage)
  forecast <- function(type) {
    covers(predict(fit, history, type, "prediction")[later, ], new$adas[later])
  }
  c(
    "disease time from covariates" = stage(baseline[c("id", "status")]),
    "disease time from one score" = stage(baseline),
    "disease time from a history" = stage(new),
    "later scores from covariates" = forecast("population"),
    "later scores from the first year" = forecast("individual")
  )
}

try_cohort <- function(seed) {
  fit <- disease_progression(adas ~ month, draw_clinic(2142, seed, FALSE), "id", stage = ~status)
  stopifnot(fit$converged)
  bounds <- confint(fit)[names(clinic_truth), ]
  list(
    estimate = coef(fit)[names(clinic_truth)], error = sqrt(diag(vcov(fit)))[names(clinic_truth)],
    covered = bounds[, 1] <= clinic_truth & clinic_truth <= bounds[, 2],
    new = new_people_coverage(fit, draw_clinic(200, 10000 + seed, FALSE))
  )
}

results <- lapply(1:500, try_cohort)
gather <- function(name) sapply(results, `[[`, name)
monte_carlo_error <- function(values) apply(values, 1, sd) / sqrt(ncol(values))

parameters <- data.frame(
  truth = clinic_truth, bias = rowMeans(gather("estimate")) - clinic_truth,
  bias_error = monte_carlo_error(gather("estimate")), sd = apply(gather("estimate"), 1, sd),
  mean_se = rowMeans(gather("error")), coverage = 100 * rowMeans(gather("covered")),
  coverage_error = 100 * monte_carlo_error(gather("covered"))
)
new_people <- 100 * data.frame(
  coverage = rowMeans(gather("new")), error = monte_carlo_error(gather("new"))
)
print(signif(parameters, 3))
print(round(new_people, 2))

stopifnot(abs(parameters$coverage - 95) <= 3, abs(new_people$coverage - 95) <= 2)
# nolint end
