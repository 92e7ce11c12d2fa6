# A random pace, a change point and simulated trials, on simulated cohorts of the paper's size.

# nolint start: object_usage_linter. lintr does not follow source().
source(system.file("benchmarks", "harness.R", package = "cogtraj"))
source(system.file("benchmarks", "progression-tmb.R", package = "cogtraj"))
source_cohort("progression")
source_cohort("pace")
set.seed(1)

# Scores are drawn on each person's own clock, which runs at their pace. The peers start at the
# truth.
cohort <- draw_clinic(2142, 1, covariate_effects = FALSE)
steady <- disease_progression(adas ~ month, cohort, "id", stage = ~status)
clocks <- transform(cohort, month = month * exp(rnorm(2142, 0, 0.5))[id])
cohort$adas <- simulate(steady, seed = 1, newdata = clocks)$sim_1
# Nobody is seen again after passing the top of the scale.
cohort <- cohort[ave(cohort$adas > 85, cohort$id, FUN = cumsum) == (cohort$adas > 85), ]
paced <- function() {
  disease_progression(adas ~ month, cohort, "id", stage = ~status, random_pace = TRUE)
}
against(
  "pace: a random pace, against TMB", function() fit_tmb(cohort, clinic_truth, 0.5), paced, 10, 40,
  function(theirs, ours) sprintf("maxima %.2f (Laplace) and %.2f", -theirs$objective, logLik(ours))
)

# saemix has no Brownian motion.
fit_saemix <- function() {
  groups <- model.matrix(~status, cohort)[, -1]
  data <- saemix::saemixData(
    cbind(cohort[c("id", "month", "adas")], groups), name.group = "id", name.predictors = "month",
    name.response = "adas", name.covariates = colnames(groups), verbose = FALSE
  )
  curve <- function(psi, id, x) {
    psi[id, 3] + exp(psi[id, 1] + psi[id, 2] * x[, 1])
  }
  start <- c(log(clinic_truth[[1]]), exp(-clinic_truth[[2]]), clinic_truth[[3]])
  effects <- cbind(clinic_truth[4:7] * start[2], 0, 0)
  model <- saemix::saemixModel(
    curve, psi0 = `colnames<-`(rbind(start, effects), c("stage", "speed", "level")),
    transform.par = c(0, 1, 0), covariate.model = (effects != 0) + 0,
    covariance.model = matrix(1, 3, 3), verbose = FALSE
  )
  saemix::saemix(model, data, list(
    seed = 1, map = FALSE, ll.is = FALSE, displayProgress = FALSE, print = FALSE, save = FALSE,
    save.graphs = FALSE
  ))
}
against("pace: a random pace, against saemix", fit_saemix, paced, 10, 40, function(...) "")

terminal <- draw_change_cohort(2142, 1)
bent <- function() disease_progression(score ~ year, terminal, "id", curve = "change_point")
library(nlme)
fit_segmented <- function() {
  line <- lme(score ~ year, terminal, random = ~ 1 | id)
  segmented::segmented.lme(
    line, ~year, psi = -4, random = list(id = pdDiag(~ 1 + G0)),
    control = segmented::seg.control(n.boot = 0)
  )
}
against(
  "pace: a change point, against segmented", fit_segmented, bent, 50, 500,
  function(theirs, ours) {
    sprintf("at %.2f and %.2f", fixef(theirs$lme.fit)[["G0"]], coef(ours)[["change_point"]])
  }
)

record_in_lme4_fits("pace: 1,000 trials of 400 people", must = 40, aim = 10, seconds(function() {
  trial_power(steady, 400, c(0, 6, 12, 18), 0.25, ~ status == "LMCI", 0.2, 1000, seed = 1)
}, 3))

fit_nlive <- function() {
  withr::local_dir(tempdir())
  withr::local_pdf(NULL)
  capture.output(nlive::nlive.pmma(terminal, "id", "score", "year"))
}
against("pace: a change point, against nlive", fit_nlive, bent, 50, 500, function(...) "")
# nolint end
