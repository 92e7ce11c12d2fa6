# Runs each threaded job once on a small simulated cohort, for the sanitizers to watch.

# The programs that R starts are not instrumented.
Sys.unsetenv("LD_PRELOAD")
library(cogtraj)
# The fits are cut short, and would warn that they have not converged.
options(cogtraj.threads = 2, warn = -1)
set.seed(1)

every <- function(data, step) data[data$id %% step == 0, ]

autopsy <- every(simulated_autopsy, 20)
for (random in c(~0, ~1, ~time, ~ time + I(time^2))) {
  two <- growth_mixture(
    cognition ~ time + I(time^2) + educ, autopsy, "id",
    random = random, membership = ~male, starts = 4
  )
}
two <- growth_mixture(cognition ~ time, autopsy, "id", starts = 4)
one <- update(two, classes = 1)
invisible(list(
  bootstrap_lrt(one, two, replicates = 2), lmr_test(one, two), simulate(two),
  predict(two, autopsy, type = "individual")
))

# A fit that does not converge is searched far more widely, so these two are kept tiny.
clinic <- every(simulated_clinic, 40)
for (curve in c("logistic", "spline")) {
  fit <- disease_progression(
    adas ~ month, clinic[clinic$id <= 600, ], "id",
    curve = curve, brownian = FALSE, control = list(max_iterations = 1)
  )
  invisible(list(disease_time(fit, clinic), predict(fit, clinic, type = "individual")))
}
fit <- disease_progression(adas ~ month, every(simulated_clinic, 10), "id", stage = ~status)
invisible(list(
  disease_time(fit, clinic), predict(fit, clinic, interval = "prediction"),
  select_covariates(fit, rate = ~age, level = ~age), update(fit, cbind(adas, mmse) ~ .),
  compare_timescales(fit, ~cdr)
))

scores <- transform(autopsy, y = findInterval(cognition, c(-1, 0, 0.3, 0.6, 1)))
short <- list(max_iterations = 3, short_iterations = 1)
two <- growth_mixture(y ~ time, scores, "id", starts = 2, control = c(short, min_class_size = 1))
fit <- disease_progression(
  pmin(mmse, 28) ~ month, clinic[clinic$id <= 600, ], "id", brownian = FALSE, control = short[1]
)
invisible(list(predict(two, interval = "confidence"), predict(fit, type = "individual")))

# Several outcomes, with and without quadrature and a serial part.
scores$z <- replace(scores$cognition + rnorm(nrow(scores)), 1:9 * 5, NA)
for (serial in c("none", "ar1")) {
  two <- growth_mixture(
    cbind(y, z) ~ time, scores[scores$id <= 400, ], "id", starts = 2, serial = serial, seed = 1,
    outcomes = if (serial == "none") "correlated" else "common", random = ~time,
    control = c(short, min_class_size = 1), covariance = "shared", residual = "shared"
  )
  invisible(list(predict(two), simulate(two)))
}

# Events, in each model's kernels.
source(system.file("cohorts", "events.R", package = "cogtraj"))
ill <- draw_illness_cohort(45)
illness <- illness_death(entry, last_well, first_ill, exit, died) ~ male
two <- growth_mixture(
  score ~ age, ill, "id", residual = "shared", starts = 2, control = short, survival = illness,
  hazard = "piecewise", hazard_knots = 3, hazard_by_class = "proportional"
)
fit <- disease_progression(
  score ~ age, ill, "id", brownian = FALSE, control = short[1], survival = illness, origin = 60
)
invisible(list(
  lapply(list(two, fit), predict_risk, ill[1:9, ], 90), simulate(two),
  update(two, score > 26 ~ age, classes = 1),
  class_outcome(update(two, survival = NULL, control = list()), Surv(entry, exit, died) ~ male)
))

# A random pace, subtypes, a change point and trials.
source(system.file("cohorts", "pace.R", package = "cogtraj"))
paced <- draw_pace_cohort(100, 1, 0.25, 0.4)
fit <- disease_progression(score ~ year, paced, "id", pace = ~arm, brownian = FALSE)
invisible(trial_power(fit, 20, 0:2, 0.3, replicates = 2, seed = 1))
fit <- update(fit, random_pace = TRUE, control = list(max_iterations = 1), data = paced[1:90, ])
invisible(disease_time(fit, paced[1:9, ], at = "visits"))
fit <- update(fit, random_pace = FALSE, curve = "change_point", classes = 2)
invisible(list(disease_time(fit, paced[1:9, ]), simulate(fit)))

# Several items with persistence, jumps between modes, and sampled weights.
source(system.file("cohorts", "items.R", package = "cogtraj"))
fit <- mixed_membership(
  cbind(walking, bathing) ~ time, draw_item_cohort(12), "id", 2, chains = 2, draws = 20,
  persistence = TRUE, control = list(warm_up = 20, max_depth = 2, starts = 2)
)
invisible(list(predict(fit, draws = 20), simulate(fit)))
local(envir = list2env(list(fit = fit), parent = asNamespace("cogtraj")), {
  inputs <- membership_inputs(fit$cohort, fit$arguments)
  run <- sample_membership(inputs, fit$settings, 2L)
  run_chains(inputs, fit$settings, jump_starts(run$whitened, run, inputs), 2L, 2L)
  invisible(membership_log_lik(inputs$model, inputs$data, run$whitened, 0L, 1L, execution(2)))
})

community <- every(simulated_community, 25)
for (sampler in c("hamiltonian", "gibbs")) {
  fit <- mixed_membership(
    diagnosis ~ age, community, "id",
    profiles = 2, membership = ~apoe4, survival = ~ Surv(exit_age, died), origin = 70,
    chains = 2, draws = 20, sampler = sampler,
    control = c(list(warm_up = 30, extend = 1, starts = 4), max_depth = if (sampler != "gibbs") 3)
  )
}
invisible(list(
  log_lik(fit), membership(fit), predict(fit, community), predictive_check(fit, replicates = 10)
))
