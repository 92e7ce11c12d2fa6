# Runs each threaded job once on a small simulated cohort, for the sanitizers to watch.

# The programs that R starts are not instrumented.
Sys.unsetenv("LD_PRELOAD")
library(cogtraj)
options(cogtraj.threads = 2)
set.seed(1)

every <- function(data, step) data[data$id %% step == 0, ]

autopsy <- every(simulated_autopsy, 8)
for (random in c(~0, ~1, ~time, ~ time + I(time^2))) {
  two <- growth_mixture(
    cognition ~ time + I(time^2) + educ, autopsy, "id",
    random = random, membership = ~male, starts = 10
  )
}
one <- update(two, classes = 1)
invisible(list(
  bootstrap_lrt(one, two, replicates = 2), lmr_test(one, two), simulate(two),
  predict(two, autopsy, type = "individual")
))

clinic <- every(simulated_clinic, 8)
for (curve in c("logistic", "spline", "exponential")) {
  fit <- disease_progression(adas ~ month, clinic, "id", stage = ~status, curve = curve)
  invisible(list(disease_time(fit, clinic), predict(fit, clinic, type = "individual")))
}
invisible(list(
  select_covariates(fit, rate = ~age, level = ~age), update(fit, cbind(adas, mmse) ~ .)
))

community <- every(simulated_community, 10)
for (sampler in c("hamiltonian", "gibbs")) {
  fit <- suppressWarnings(classes = "cogtraj_warning_convergence", mixed_membership(
    diagnosis ~ age, community, "id",
    profiles = 2, membership = ~apoe4, survival = ~ Surv(exit_age, died), origin = 70,
    chains = 2, draws = 100, sampler = sampler
  ))
}
invisible(list(
  log_lik(fit), membership(fit), predict(fit, community), predictive_check(fit, replicates = 10)
))
