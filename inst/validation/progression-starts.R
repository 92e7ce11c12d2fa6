# Do the automatic starts reach the maximum? 200 simulated cohorts that differ in size, unit of
# time, direction, noise and follow-up are each fitted as a user would, and again from the truth.

# nolint start: object_usage_linter. lintr does not follow source().
library(cogtraj)
source(system.file("cohorts", "progression.R", package = "cogtraj"))

# The log-likelihood reached from the true coefficients, in the cohort's own units.
fit_from_truth <- function(fit, truth, months_per_unit, direction) {
  model <- fit$model
  stages <- grep("^stage:", names(truth), value = TRUE)
  truth[c(stages, "sd:shift")] <- truth[c(stages, "sd:shift")] / months_per_unit
  truth["rate:(Intercept)"] <- truth["rate:(Intercept)"] - log(months_per_unit)
  truth["sd:brownian"] <- truth["sd:brownian"] * sqrt(months_per_unit)
  signed <- c("level:(Intercept)", "cor:shift,level")
  truth[signed] <- direction * truth[signed]
  centre <- mean(fit$cohort$values$time + fit$cohort$values$stage %*% truth[stages])
  truth["position"] <-
    log(truth["scale"] / model$scaling$outcome$sd) + centre / exp(truth["rate:(Intercept)"])
  model$direction <- direction
  parameters <- cogtraj:::progression_from_estimates(model, truth[names(fit$estimates)])
  found <- cogtraj:::conclude_search(
    list(model = model, parameters = parameters), cogtraj:::progression_visits(model, fit$cohort),
    cogtraj:::execution(1)
  )
  cogtraj:::unscaled_likelihood(model, found$log_likelihood)
}

try_cohort <- function(seed) {
  set.seed(seed)
  between <- function(low, high) exp(runif(1, log(low), log(high)))
  design <- data.frame(
    seed,
    people = round(between(100, 5000)), months_per_unit = sample(c(1 / 30.4, 1, 12), 1),
    direction = sample(c(-1, 1), 1), noise = between(1, 9), follow_up = between(0.25, 1.5)
  )
  truth <- replace(clinic_truth, "sd:noise", design$noise)
  data <- draw_clinic(design$people, seed, FALSE, truth, design$follow_up)
  data$time <- data$month / design$months_per_unit
  data$score <- design$direction * data$adas
  fit <- suppressWarnings(disease_progression(score ~ time, data, "id", ~status, threads = 1))
  from_truth <- fit_from_truth(fit, truth, design$months_per_unit, design$direction)
  cbind(
    design,
    converged = fit$converged, curved = fit$curved, unstaged = !is.null(fit$unstaged),
    gain = c(logLik(fit)) - from_truth
  )
}

results <- do.call(rbind, lapply(1:200, try_cohort))
cat("Converged:", sum(results$converged), "of", nrow(results), "\n")
cat("At least as high as from the truth, to 0.001:", sum(results$gain > -0.001), "\n")
cat("Range of the difference:", signif(range(results$gain), 2), "\n")
cat("Reported a group with no stage:", sum(results$unstaged), "\n")
cat("Reported to have no clear curvature:", sum(!results$curved), "\n")
print(results[!results$converged | !results$curved | results$gain <= -0.001, ])

# How often is curvature claimed where the truth is a straight line?
claims_curvature <- function(seed) {
  data <- draw_clinic(c(200, 1000)[seed %% 2 + 1], seed, FALSE, replace(clinic_truth, "scale", 0))
  data$adas <- data$adas + 0.1 * (data$month + data$true_stage)
  suppressWarnings(disease_progression(adas ~ month, data, "id", ~status, threads = 1))$curved
}
claimed <- vapply(1:200, claims_curvature, logical(1))
cat("Straight-line cohorts reported as curved:", sum(claimed), "of", length(claimed), "\n")

stopifnot(results$converged | results$unstaged, results$gain > -0.001, mean(claimed) <= 0.02)
# nolint end
