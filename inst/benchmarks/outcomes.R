# Several outcomes: against lcmm and nlme on paquid, on one thread each.

# nolint start: object_usage_linter. lintr does not follow source().
source(system.file("benchmarks", "harness.R", package = "cogtraj"))
library(lcmm)
options(cogtraj.threads = 1)
set.seed(1)
paquid <- transform(
  lcmm::paquid, age65 = (age - 65) / 10, time = (age - age_init) / 10, age75 = (age_init - 75) / 10
)
two_outcomes <- function(classes, ...) {
  growth_mixture(
    cbind(IST, BVRT) ~ age65 + CEP, paquid, "ID", classes, random = ~age65, family = "gaussian",
    seed = 1, ...
  )
}

stacked <- na.omit(do.call(rbind, lapply(c("IST", "BVRT"), function(test) {
  data.frame(paquid[c("ID", "age65", "CEP")], test, score = paquid[[test]])
})))
against(
  "outcomes: two that are correlated, against nlme::lme",
  function() {
    nlme::lme(
      score ~ 0 + test + test:age65 + test:CEP, stacked, random = ~ 0 + test + test:age65 | ID,
      weights = nlme::varIdent(form = ~ 1 | test), method = "ML",
      control = nlme::lmeControl(msMaxIter = 200, msMaxEval = 1000)
    )
  },
  function() two_outcomes(1), 50, 200
)

knots <- list(MMSE = c(0, 27, 30), IST = c(5, 27, 40), BVRT = c(0, 11, 15))
against(
  "outcomes: a common process, against multlcmm",
  function() {
    multlcmm(
      MMSE + IST + BVRT ~ age75 + male + time + I(time^2), random = ~time, subject = "ID",
      randomY = TRUE, link = rep("3-manual-splines", 3), intnodes = c(27, 27, 11), data = paquid,
      verbose = FALSE
    )
  },
  function() {
    growth_mixture(
      cbind(MMSE, IST, BVRT) ~ age75 + male + time + I(time^2), paquid, "ID", 1, random = ~time,
      outcomes = "common", family = lapply(knots, function(x) transformed_score(knots = x))
    )
  },
  500, 2000
)

# mpjlcmm() and gridsearch() find these by name.
fluency <- hlme(IST ~ age65 + CEP, random = ~age65, subject = "ID", data = paquid)
memory <- hlme(BVRT ~ age65 + CEP, random = ~age65, subject = "ID", data = paquid)
fluency_2 <- hlme(
  IST ~ age65 + CEP, mixture = ~age65, random = ~age65, subject = "ID", ng = 2, data = paquid,
  B = random(fluency), maxiter = 0
)
memory_2 <- hlme(
  BVRT ~ age65 + CEP, mixture = ~age65, random = ~age65, subject = "ID", ng = 2, data = paquid,
  B = random(memory), maxiter = 0
)
single <- mpjlcmm(list(fluency, memory), subject = "ID", ng = 1, data = paquid)
against(
  "outcomes: two that are independent, two classes and 10 starts, against mpjlcmm in gridsearch",
  function() {
    gridsearch(rep = 10, maxiter = 15, minit = single, mpjlcmm(
      longitudinal = list(fluency_2, memory_2), subject = "ID", ng = 2, data = paquid
    ))
  },
  function() {
    two_outcomes(
      2, outcomes = "independent", covariance = "shared", residual = "shared", starts = 10
    )
  },
  1000, 3000
)

options(cogtraj.threads = NULL)
# nolint end
