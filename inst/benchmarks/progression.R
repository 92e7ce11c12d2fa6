# The progression model against covBM::nlmeBM, which progmod calls, and against TMB. Both peers
# start at the truth; disease_progression() finds its own start. All three give standard errors.

# nolint start: object_usage_linter. lintr does not follow source().
source(system.file("benchmarks", "harness.R", package = "cogtraj"))
source_cohort("progression")

draw <- function(people, seed = 1) draw_clinic(people, seed, covariate_effects = FALSE)
cohort <- draw(2142)
ours <- function(threads = 2) {
  disease_progression(adas ~ month, cohort, "id", stage = ~status, threads = threads)
}
fit <- ours()
own <- c(one = seconds(function() ours(1), 21), two = seconds(ours, 21))

against <- function(peer, time, must, aim, result) {
  delayedAssign("detail", sprintf(
    "%.2f s against %.3f s on two threads and %.3f s on one; %s",
    time, own[["two"]], own[["one"]], result
  ))
  record(paste("progression: against", peer), time / own[["two"]], "x", must, aim, detail = detail)
}

# covBM -------------------------------------------------------------------------------------------

fit_covbm <- function() {
  data <- cbind(cohort, model.matrix(~status, cohort)[, -1])
  covBM::nlmeBM(
    adas ~ l * exp((month + s) / exp(g)) + v, data,
    fixed = list(l ~ 1, g ~ 1, v ~ 1, s ~ 0 + statusSMC + statusEMCI + statusLMCI + statusdementia),
    random = s + v ~ 1 | id, start = unname(clinic_truth[1:7]), method = "ML",
    covariance = covBM::covBM(
      (clinic_truth[["sd:brownian"]] / clinic_truth[["sd:noise"]])^2,
      form = ~ month | id
    )
  )
}
library(covBM)
delayedAssign("covbm", seconds_once(fit_covbm))
against(paste("covBM::nlmeBM", packageVersion("covBM")), covbm, 50, 150, sprintf(
  "dementia offset %.1f against our %.1f",
  fixef(attr(covbm, "result"))[[7]], coef(fit)[["stage:statusdementia"]]
))

# TMB ---------------------------------------------------------------------------------------------

source(system.file("benchmarks", "progression-tmb.R", package = "cogtraj"))
laplace <- function() fit_tmb(cohort, clinic_truth)
delayedAssign("tmb", seconds_once(laplace))
against(paste("TMB", packageVersion("TMB")), min(tmb, seconds_once(laplace)), 10, 40, sprintf(
  "Laplace log-likelihood %.2f against our exact %.2f", -attr(tmb, "result")$objective, logLik(fit)
))

# The analysis around a fit -----------------------------------------------------------------------

clinic <- disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status)
three <- ~ age + sex + educ
search <- seconds(function() select_covariates(clinic, three, three, three))
record(
  "progression: search over three covariates on three parameters", search / covbm, "nlmeBM fits",
  must = 1, at_most = TRUE, detail = sprintf("%.2f s", search)
)
new <- draw(10000, seed = 2)
staging <- seconds(function() disease_time(fit, new))
record(
  "progression: staging 10,000 new people", staging / own[["two"]], "own fits",
  must = 5, at_most = TRUE, detail = sprintf("%.3f s", staging)
)

record_scaling(
  "progression", draw, 2142,
  quote(disease_progression(adas ~ month, cohort, "id", stage = ~status, threads = threads))
)
# nolint end
