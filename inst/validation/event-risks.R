# Are predicted risks calibrated on people whom the fit has not seen, and do their intervals cover?
# The first part is on simulated cohorts, and the second on the real paquid.

# nolint start: object_usage_linter. lintr does not follow source().
library(cogtraj)
options(width = 150)
source(system.file("cohorts", "events.R", package = "cogtraj"))

classes <- function(data, survival) {
  growth_mixture(
    score ~ decade, data, "id", random = ~decade, covariance = "shared", residual = "shared",
    time = "age", seed = 1, survival = survival, origin = 60
  )
}
models <- list(
  "joint classes" = list(draw = draw_joint_cohort, fit = function(data) {
    classes(data, Surv(entry, exit, event) ~ male)
  }),
  "illness-death" = list(draw = draw_illness_cohort, fit = function(data) {
    classes(data, illness_death(entry, last_well, first_ill, exit, died) ~ male)
  }),
  progression = list(draw = draw_timeline_cohort, fit = function(data) {
    disease_progression(
      score ~ age, data, "id", stage = ~male, brownian = FALSE,
      survival = ~ Surv(entry, exit, event), origin = 60
    )
  })
)

for (name in names(models)) {
  model <- models[[name]]
  # A fit to so many people stands for the truth.
  truth <- model$fit(model$draw(2e5, 1000))
  others <- model$draw(20000, 1001)
  others <-
    others[do.call(pmin, others[names(others) %in% c("onset", "death")]) > 80 & others$age <= 80, ]
  risks <- function(fit, data) {
    found <- predict_risk(fit, data, times = 85, from = 80)
    found[found$cause == found$cause[1], ]
  }
  found <- risks(model$fit(model$draw(2000, 1002)), others)
  event <- others$onset[match(found$id, others$id)] <= 85
  fifth <- cut(rank(found$estimate, ties.method = "first"), 5, 1:5)
  cat("\n", name, ": risks from 80 to 85, by fifths\n", sep = "")
  print(
    round(
      rbind(predicted = tapply(found$estimate, fifth, mean), true = tapply(event, fifth, mean)), 3
    )
  )
  some <- others[others$id <= 100, ]
  target <- risks(truth, some)$estimate
  covered <- vapply(1:200, function(seed) {
    found <- risks(suppressWarnings(model$fit(model$draw(500, seed))), some)
    mean((found$lower < target & target < found$upper) %in% TRUE)
  }, numeric(1))
  cat(sprintf("Coverage over 200 cohorts of 500: %.1f%%\n", 100 * mean(covered)))
}

paquid <- transform(lcmm::paquid, age65 = (age - 65) / 10, years = age - age_init)
paquid$bands <- cut(paquid$MMSE, c(-1, 23, 26, 28, 30), ordered_result = TRUE)
dementia <- Surv(age_init, agedem, dem) ~ CEP + male
fits <- suppressMessages(list(
  "two classes of the MMSE" = growth_mixture(
    MMSE ~ age65 + I(age65^2) + CEP, paquid, "ID", random = ~age65, time = "age", seed = 1,
    survival = dementia
  ),
  "progression of the MMSE and IST" = disease_progression(
    cbind(MMSE, IST) ~ age, paquid, "ID", level = ~CEP, seed = 1, survival = dementia
  ),
  "three profiles of the MMSE" = mixed_membership(
    bands ~ age, paquid, "ID", membership = ~CEP, seed = 1, survival = dementia, origin = 60
  )
))
for (name in names(fits)) {
  cat("\npaquid,", name, "\n")
  print(risk_accuracy(fits[[name]], from = c(75, 80, 85), horizon = 5), digits = 2)
}
# nolint end
