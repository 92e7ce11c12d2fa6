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
  detail <- sprintf(
    "%.2f s against %.3f s on two threads and %.3f s on one; %s",
    time, own[["two"]], own[["one"]], result
  )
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
covbm <- seconds_once(fit_covbm)
against(paste("covBM::nlmeBM", packageVersion("covBM")), covbm, 50, 150, sprintf(
  "dementia offset %.1f against our %.1f",
  fixef(attr(covbm, "result"))[[7]], coef(fit)[["stage:statusdementia"]]
))

# TMB ---------------------------------------------------------------------------------------------

template <- file.path(tempdir(), "progression.cpp")
file.copy(system.file("benchmarks", "progression-tmb.cpp", package = "cogtraj"), template)
TMB::compile(template, "-O2", safebounds = FALSE, framework = "TMBad")
dyn.load(TMB::dynlib(sub("[.]cpp$", "", template)))

fit_tmb <- function() {
  baseline <- cohort[!duplicated(cohort$id), ]
  truth <- unname(clinic_truth)
  model <- TMB::MakeADFun(
    list(
      score = cohort$adas, time = cohort$month, visits = tabulate(cohort$id),
      design = model.matrix(~status, baseline)[, -1]
    ),
    list(
      log_scale = log(truth[1]), rate = truth[2], level = truth[3], stage = truth[4:7],
      log_sd = log(truth[c(8, 9, 11, 12)]), fisher_correlation = atanh(truth[10]),
      shift = numeric(nrow(baseline))
    ),
    random = "shift", DLL = "progression", silent = TRUE
  )
  # Rough standard errors as scales save the optimiser most of its iterations.
  scales <- c(0.07, 0.015, 0.2, rep(3, 4), rep(0.03, 4), 0.05)
  optimum <- nlminb(model$par, model$fn, model$gr, scale = 1 / scales)
  stopifnot(optimum$convergence == 0)
  c(optimum, list(covariance = solve(optimHess(optimum$par, model$fn, model$gr))))
}
tmb <- seconds_once(fit_tmb)
against(paste("TMB", packageVersion("TMB")), min(tmb, seconds_once(fit_tmb)), 10, 40, sprintf(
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
