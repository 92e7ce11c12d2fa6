# Events, on paquid: against lcmm and SmoothHazard, on one thread each.

# nolint start: object_usage_linter. lintr does not follow source().
source(system.file("benchmarks", "harness.R", package = "cogtraj"))
library(lcmm)
library(survival)
options(cogtraj.threads = 1)
set.seed(1)
paquid <- subset(lcmm::paquid, agedem > age_init & age <= agedem & !is.na(IST))
paquid$age65 <- (paquid$age - 65) / 10

# gridsearch() finds this by name.
single <- Jointlcmm(
  IST ~ age65 + I(age65^2) + CEP, random = ~age65, subject = "ID", data = paquid,
  survival = Surv(age_init, agedem, dem) ~ CEP + male, hazard = "Weibull", verbose = FALSE
)
joint <- function() {
  growth_mixture(
    IST ~ age65 + I(age65^2) + CEP, paquid, "ID", 3, random = ~age65, covariance = "shared",
    residual = "shared", starts = 30, seed = 1, time = "age", family = "gaussian",
    survival = Surv(age_init, agedem, dem) ~ CEP + male
  )
}
peer <- against(
  "events: three joint classes and 30 starts, against Jointlcmm in gridsearch",
  function() {
    gridsearch(rep = 30, maxiter = 15, minit = single, Jointlcmm(
      IST ~ age65 + I(age65^2) + CEP, mixture = ~ age65 + I(age65^2), random = ~age65, ng = 3,
      subject = "ID", data = paquid, survival = Surv(age_init, agedem, dem) ~ CEP + male,
      hazard = "Weibull", verbose = FALSE
    ))
  },
  joint, 1000, 5000
)

fit <- joint()
people <- subset(paquid, age <= 90)
extra <- subset(people, ID %in% head(unique(ID), 500 - length(unique(ID))))
people <- rbind(people, transform(extra, ID = ID + 1000))
against(
  "events: risks with intervals for 500 people, against dynpred",
  function() {
    capture.output(found <- dynpred(
      peer(), people, landmark = 90, horizon = c(1, 3, 5), var.time = "age65",
      fun.time = function(x) 10 * x + 65, draws = TRUE
    ))
    found
  },
  function() predict_risk(fit, people, from = 90, horizon = c(1, 3, 5)), 100, 1000,
  function(theirs, ours) {
    theirs <- theirs$pred[order(theirs$pred[, 1], theirs$pred[, 3]), 4:6]
    gaps <- colMeans(abs(theirs - as.matrix(ours[c("estimate", "lower", "upper")])))
    sprintf("mean gaps in the risk and its limits %s", toString(signif(gaps, 2)))
  }
)

# These data have no scores, so each person gets two simulated ones.
data("Paq1000", package = "SmoothHazard")
cohort <- transform(Paq1000, id = seq_along(e), first_ill = ifelse(dementia == 1, r, NA))
visits <- rbind(transform(cohort, age = e - 1), transform(cohort, age = e))
visits$score <- rnorm(nrow(visits))
Hist <- prodlim::Hist # nolint: object_name_linter. idm() finds this by name.
against(
  "events: illness-death on Paq1000, against SmoothHazard::idm",
  function() {
    SmoothHazard::idm(
      formula02 = Hist(time = t, event = death, entry = e) ~ certif,
      formula01 = Hist(time = list(l, r), event = dementia) ~ certif,
      formula12 = ~certif, method = "Weib", data = Paq1000
    )
  },
  function() {
    growth_mixture(
      score ~ age, visits, "id", 1, random = ~0, family = "gaussian",
      survival = illness_death(e, l, first_ill, t, death) ~ certif
    )
  },
  100, 500,
  function(theirs, ours) {
    of_events <- logLik(ours) - logLik(lm(score ~ age, visits))
    sprintf("maxima %.3f and %.3f", theirs$loglik[2], of_events)
  }
)
options(cogtraj.threads = NULL)
# nolint end
