data <- mixture_cohort(200)
fit <- quick_mixture(data, membership = ~educ)

test_that("swapped classes are put back", {
  swapped <- renumber_classes(fit, 2:1)
  expect_equal(coef(swapped)[["class1:time"]], coef(fit)[["class2:time"]], tolerance = 1e-5)
  aligned <- align_classes(list(fit, swapped))
  expect_equal(coef(aligned[[2]]), coef(fit), tolerance = 1e-5)
  expect_equal(vcov(aligned[[2]]), vcov(fit), tolerance = 1e-4)
})

test_that("classes that do not correspond are refused", {
  other <- quick_mixture(mixture_cohort(200, seed = 2), membership = ~educ)
  expect_error(align_classes(list(fit, other)), "fit 2", class = "cogtraj_error_fit")
  expect_error(align_classes(list(fit, update(fit, classes = 1))), "same model")
  expect_error(align_classes(fit), "list")
})

test_that("mice pools aligned fits by Rubin's rules, and warns of others", {
  skip_if_not_installed("mice")
  fits <- list(fit, update(fit, data = transform(data, age = age + id %% 3)))
  pooled <- expect_no_warning(mice::pool(align_classes(mice::as.mira(fits))))$pooled
  estimates <- vapply(fits, coef, coef(fit))
  within <- rowMeans(vapply(fits, function(each) diag(vcov(each)), coef(fit)))
  expect_equal(pooled$estimate, unname(rowMeans(estimates)))
  expect_equal(pooled$t, unname(within + 1.5 * apply(estimates, 1, var)))
  expect_match(capture_warnings(mice::pool(fits)), "align_classes")
})

test_that("emmeans gives each class's mean, and the population's", {
  skip_if_not_installed("emmeans")
  curved <- quick_mixture(data, cognition ~ poly(time, 2) + study + age, ~ poly(time, 2))
  at <- list(time = 4, age = 1, study = "ROS")
  expected <- predict(curved, as.data.frame(at), interval = "confidence")
  means <- summary(emmeans::emmeans(curved, ~class, at = at))
  expect_equal(means$emmean, c(expected$estimate_class1, expected$estimate_class2))
  expect_equal(means$SE, c(expected$sd_class1, expected$sd_class2), tolerance = 1e-6)
  overall <- summary(emmeans::emmeans(curved, ~time, at = at, weights = "proportional"))
  expect_equal(overall$emmean, expected$estimate)

  straight <- quick_mixture(data, cognition ~ time + factor(male), ~time)
  trends <- summary(emmeans::emtrends(straight, ~class, var = "time"))
  expect_equal(trends$time.trend, unname(coef(straight)[c("class1:time", "class2:time")]))
  single <- update(straight, classes = 1)
  gap <- summary(pairs(emmeans::emmeans(single, ~male)))
  expect_equal(gap$estimate, -coef(single)[["factor(male)1"]])
})
