data <- event_cohort(400)
planned <- withr::with_seed(1, plan_visits(data.frame(entry = runif(4000, 70, 80), male = 0:1)))

test_that("a model fitted to its own simulation finds itself again", {
  fits <- list(
    joint_mixture(data, event_formulas$illness),
    joint_mixture(
      data, event_formulas$competing, hazard = "piecewise", hazard_by_class = "proportional",
      hazard_knots = c(70, 80, 85, 92)
    ),
    joint_timeline(draw_timeline_cohort(400), ~ Surv(entry, exit, event))
  )
  for (fit in fits) {
    drawn <- simulate(strip_data(fit), seed = 1, newdata = planned)$sim_1
    expect_recovers(update(fit, data = drawn), coef(fit))
  }
})

test_that("visits stop at the event, and those who last longer borrow more", {
  fit <- joint_mixture(data)
  drawn <- simulate(fit, 20, seed = 1)
  expect_identical(drawn, simulate(fit, 20, seed = 1))
  sizes <- vapply(drawn, function(x) c(nrow(x), sum(x$event[!duplicated(x$id)])), numeric(2))
  expect_equal(
    rowMeans(sizes), c(nrow(data), sum(data$event[!duplicated(data$id)])), tolerance = 0.05
  )
  one <- drawn$sim_1
  expect_true(all(one$age <= one$stop))
  expect_equal(one$decade, (one$age - 75) / 10)
  expect_true(any(table(one$id) > table(data$id)))
  kept <- simulate(update(fit, after_event = "keep"), seed = 1)$sim_1
  expect_true(any(kept$age > kept$stop))
})

test_that("a time that is computed is simulated through its column", {
  fit <- disease_progression(
    score ~ I(age - entry), data, "id", brownian = FALSE, survival = ~ Surv(stop - entry, event)
  )
  drawn <- simulate(fit, seed = 1)$sim_1
  expect_true(all(drawn$age - drawn$entry <= drawn[["stop - entry"]] + 1e-9))
  expect_equal((drawn$age - drawn$entry) / 2, round((drawn$age - drawn$entry) / 2))
})

test_that("a mixed membership model's simulated events are as common as it says", {
  states <- transform(data, diagnosis = 1 + (score < 27) + (score < 24))
  fit <- quick_membership(
    states, survival = event_formulas$illness, origin = 60, hazard = "piecewise", draws = 50
  )
  yearly <- expand.grid(age = seq(75, 85, by = 0.25), id = 1:200, male = 1)
  drawn <- simulate(fit, 40, seed = 1, newdata = yearly, stop_at_end = FALSE)
  shares <- vapply(
    drawn, function(x) with(x[x$age == 75, ], c(mean(!is.na(first_ill)), mean(died))), numeric(2)
  )
  expected <- predict_risk(fit, data.frame(male = 1), 85, from = 75)$estimate
  expect_lt(max(abs(rowMeans(shares) - expected)), 0.03)
})

test_that("the bootstrap draws events, and gives each model the same people", {
  few <- data[data$id <= 100, ]
  smaller <- joint_mixture(few, ~ Surv(entry, stop, event), classes = 1)
  larger <- joint_mixture(few, formula = score ~ decade + weight)
  test <- bootstrap_design(smaller, larger, 1, 1)
  drawn <- draw_joint_replicate(1, test, 1)
  null <- drawn$null$arrays
  expect_equal(null$fixed[, "decade"], drawn$alternative$arrays$fixed[, "decade"])
  expect_equal(null$follow_up[1:3], drawn$alternative$arrays$follow_up[1:3])
  expect_true(
    all(75 + 10 * null$fixed[, "decade"] <= 60 + rep(null$follow_up$exit, null$visits) + 1e-9)
  )
  expect_false(identical(null$follow_up$exit, test$null$arrays$follow_up$exit))
  found <- bootstrap_lrt(smaller, larger, 4, seed = 1, threads = 2)
  expect_identical(bootstrap_lrt(smaller, larger, 4, seed = 1, threads = 1), found)
  expect_true(all(found$replicates > 0 & found$replicates < 30) && found$statistic > 30)
})

test_that("simulated cohorts with events lack the outcomes that the data lack", {
  data <- event_cohort()
  data$rare <- withr::with_seed(1, ifelse(data$id %% 2 == 0, data$score + rnorm(nrow(data)), NA))
  fit <- joint_mixture(data, classes = 1, formula = cbind(score, rare) ~ decade, random = ~1)
  drawn <- simulate(fit, seed = 1)$sim_1
  expect_identical(is.na(drawn$rare), drawn$id %% 2 == 1)
})
