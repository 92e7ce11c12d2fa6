# Scores that are not normal, on paquid: against lcmm, in lme4 fits, and against Gaussian fits.

# nolint start: object_usage_linter. lintr does not follow source().
source(system.file("benchmarks", "harness.R", package = "cogtraj"))
library(lcmm)
set.seed(1)
paquid <- transform(lcmm::paquid, age65 = (age - 65) / 10, years = age - age_init)

against(
  "families: ordinal HIER with two random effects, against lcmm",
  function() {
    lcmm(
      HIER ~ age65 + male, random = ~age65, subject = "ID", link = "thresholds", data = paquid,
      verbose = FALSE
    )
  },
  function() growth_mixture(HIER ~ age65 + male, paquid, "ID", 1, random = ~age65, threads = 1),
  200, 1000
)

# gridsearch() finds this by name.
single <- lcmm(
  CESD ~ age65 * male, random = ~age65, subject = "ID", link = "5-quant-splines", data = paquid,
  verbose = FALSE
)
against(
  "families: spline link, three classes and 30 starts, against lcmm::gridsearch",
  function() {
    gridsearch(rep = 30, maxiter = 30, minit = single, lcmm(
      CESD ~ age65 * male, mixture = ~age65, random = ~age65, subject = "ID", ng = 3,
      link = "5-quant-splines", data = paquid, verbose = FALSE
    ))
  },
  function() {
    growth_mixture(
      CESD ~ age65 * male, paquid, "ID", 3, ~age65, ~age65, "shared", "shared",
      starts = 30, seed = 1, threads = 1, family = transformed_score(knots = single$linknodes)
    )
  },
  1000, 3000
)

delayedAssign("times", vapply(1:7, function(seed) {
  as.vector(seconds_once(function() {
    formula <- MMSE ~ age65 + I(age65^2) + CEP
    suppressMessages(growth_mixture(formula, paquid, "ID", 3, random = ~age65, seed = seed))
  }))
}, numeric(1)))
record(
  "families: three bounded classes of the MMSE", median(times) / yardstick, "lme4 fits",
  20, 5, TRUE,
  sprintf("%.1f to %.1f s over seven seeds; lme4 %.3f s", min(times), max(times), yardstick)
)

timeline <- function(family) {
  function() {
    stage <- ~ I(age_init - 75)
    suppressMessages(disease_progression(MMSE ~ years, paquid, "ID", stage, family = family))
  }
}
record(
  "families: the default progression fit of the MMSE",
  time_ratio(timeline("auto"), timeline("gaussian"), 11), "Gaussian fits", 30, 5, TRUE
)
# nolint end
