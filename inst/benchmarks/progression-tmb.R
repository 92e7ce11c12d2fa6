# Defines `fit_tmb()`, a Laplace fit of the progression model that starts at the truth.

template <- file.path(tempdir(), "progression.cpp")
if (!file.exists(template)) {
  file.copy(system.file("benchmarks", "progression-tmb.cpp", package = "cogtraj"), template)
  TMB::compile(template, "-O2", safebounds = FALSE, framework = "TMBad")
  dyn.load(TMB::dynlib(sub("[.]cpp$", "", template)))
}

# `truth` is as `clinic_truth`, and everybody's time starts at zero.
fit_tmb <- function(cohort, truth, pace_sd = NULL) {
  baseline <- cohort[!duplicated(cohort$id), ]
  truth <- unname(truth)
  paced <- !is.null(pace_sd)
  model <- TMB::MakeADFun(
    list(
      score = cohort$adas, time = cohort$month, visits = tabulate(cohort$id),
      design = model.matrix(~status, baseline)[, -1]
    ),
    list(
      log_scale = log(truth[1]), rate = truth[2], level = truth[3], stage = truth[4:7],
      log_sd = log(truth[c(8, 9, 11, 12)]), fisher_correlation = atanh(truth[10]),
      shift = numeric(nrow(baseline)), pace = numeric(paced * nrow(baseline)),
      loadings = c(pace_sd, numeric(2 * paced))
    ),
    random = c("shift", if (paced) "pace"), DLL = "progression", silent = TRUE
  )
  # Rough standard errors as scales save the optimiser most of its iterations.
  scales <- c(0.07, 0.015, 0.2, rep(3, 4), rep(0.03, 4), 0.05, if (paced) c(0.02, 0.03, 0.2))
  optimum <- nlminb(model$par, model$fn, model$gr, scale = 1 / scales)
  stopifnot(optimum$convergence == 0)
  c(optimum, list(covariance = solve(optimHess(optimum$par, model$fn, model$gr))))
}
