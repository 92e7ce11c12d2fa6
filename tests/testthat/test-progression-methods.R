clinic <- clinic_subset(300)
fit <- fit_clinic(clinic)

test_that("the usual methods agree with each other", {
  expect_equal(BIC(fit), -2 * c(logLik(fit)) + 12 * log(nrow(clinic)))
  expect_equal(fixef(fit), coef(fit)[1:7])
  expect_equal(VarCorr(fit), reference_covariance(fit), ignore_attr = TRUE)
  expect_equal(attr(VarCorr(fit), "noise"), c(adas = coef(fit)[["sd:noise"]]))
  expect_equal(summary(fit, 0.9)$coefficients$conf.low, unname(confint(fit, level = 0.9)[, 1]))
  expect_output(print(summary(fit)), "stage:statusdementia.*<0.001")
  offsets <- unname(c(0, coef(fit)[4:7]))[clinic$status[!duplicated(clinic$id)]]
  expect_equal(ranef(fit)$shift + offsets, disease_time(fit)$estimate, tolerance = 1e-6)
})

test_that("anova() tests nested covariates and nothing else", {
  larger <- update(fit, level = ~sex)
  statistic <- 2 * c(logLik(larger) - logLik(fit))
  expect_equal(anova(fit, larger)[["Pr(>Chisq)"]][2], pchisq(statistic, 1, lower.tail = FALSE))
  in_years <- anova(fit, update(larger, . ~ I(month / 12)))
  expect_equal(in_years[["Pr(>Chisq)"]], anova(fit, larger)[["Pr(>Chisq)"]], tolerance = 1e-3)
  expect_true(is.na(anova(fit, update(larger, . ~ sqrt(month + 1)))[["Pr(>Chisq)"]][2]))
  expect_true(is.na(anova(larger, update(fit, level = ~ age + educ))[["Pr(>Chisq)"]][2]))
  expect_true(is.na(anova(fit, update(fit, brownian = FALSE))[["Pr(>Chisq)"]][2]))
})

test_that("simulated scores refit to the coefficients that drew them", {
  joint <- fit_clinic(simulated_clinic, cbind(adas, mmse) ~ month)
  draws <- simulate(joint, nsim = 2, seed = 1)
  expect_identical(draws, simulate(joint, nsim = 2, seed = 1))
  expect_equal(is.na(draws$sim_2[, "mmse"]), is.na(simulated_clinic$mmse))
  data <- replace(simulated_clinic, c("adas", "mmse"), as.data.frame(draws$sim_1))
  expect_recovers(update(joint, data = data), coef(joint))
})

test_that("mice pools fits by Rubin's rules", {
  skip_if_not_installed("mice")
  fits <- lapply(1:3, function(seed) {
    imputed <- withr::with_seed(seed, clinic$educ + rnorm(300)[clinic$id] * (clinic$id < 60))
    update(fit, level = ~educ, data = replace(clinic, "educ", imputed))
  })
  pooled <- summary(mice::pool(fits))
  estimates <- vapply(fits, function(one) coef(one)[["level:educ"]], numeric(1))
  variances <- vapply(fits, function(one) vcov(one)["level:educ", "level:educ"], numeric(1))
  expect_equal(
    pooled$std.error[pooled$term == "level:educ"]^2, mean(variances) + 4 / 3 * var(estimates)
  )
})

test_that("time as a difftime gives the same fit, and new times may come in another unit", {
  clinic$month <- as.difftime(clinic$month, units = "days")
  timed <- fit_clinic(clinic)
  expect_equal(coef(timed), coef(fit))
  units(clinic$month) <- "weeks"
  expect_equal(predict(timed, clinic, "population"), predict(fit))
})
