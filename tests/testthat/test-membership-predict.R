small <- few_people(80)
small_fit <- quick_joint(small, draws = 100)
small_draws <- as.matrix(small_fit)

over_draws <- function(f) unname(apply(small_draws, 1, f))

expect_summary <- function(table, values) {
  expected <- c(mean(values), quantile(values, c(0.025, 0.975), names = FALSE))
  testthat::expect_equal(unname(unlist(table[c("estimate", "lower", "upper")])), expected)
}

test_that("profile and population curves match plain R", {
  row <- data.frame(age = 86, white = 1, apoe4 = 0)
  weights <- function(draw) prop.table(exp(c(1, 1, 0) %*% parameters_of(draw, "membership", 2)))
  states <- function(draw) reference_states(draw, c(1, 86), 2)
  alive <- function(draw, age) sum(weights(draw) * reference_survival(draw, age - 70, 2))
  for_each_vector_width(function() {
    expect_summary(
      predict(small_fit, row, "profile", state = "MCI", profile = 2),
      over_draws(function(draw) states(draw)[2, 2])
    )
    expect_summary(predict(small_fit, row), over_draws(function(d) weights(d) %*% states(d)[1, ]))
    expect_summary(
      predict(small_fit, row, outcome = "survival", alive_at = 80),
      over_draws(function(draw) alive(draw, 86) / alive(draw, 80))
    )
  })
  stacked <- predict(small_fit, data.frame(age = c(90, 75)), "profile")
  expect_equal(stacked[1:2], data.frame(profile = c(1L, 1L, 2L, 2L), age = c(90, 75, 90, 75)))
  expect_equal(rowSums(stacked[startsWith(names(stacked), "prob_")]), rep(1, 4), ignore_attr = TRUE)
})

test_that("a person's weights and forecasts match plain R", {
  person <- small[small$id == 3, ]
  parts <- function(draw) reference_factors(draw, small_fit, person)
  weights <- membership(small_fit)
  expect_equal(weights$profile_2[3], mean(over_draws(function(d) posterior_of(0:1, parts(d)))))
  expect_equal(membership(small_fit, person)$profile_2, weights$profile_2[3])

  future <- rbind(transform(person[1, ], age = 99, diagnosis = NA), person)
  expect_equal(
    predict(small_fit, future, "individual")$prob_MCI[1],
    mean(over_draws(function(d) posterior_of(reference_states(d, c(1, 99), 2)[2, ], parts(d))))
  )
  survival <- over_draws(function(draw) {
    visits <- parts(draw)
    visits$factors <- utils::head(visits$factors, -1)
    posterior_of(reference_survival(draw, 29, 2), visits) /
      posterior_of(reference_survival(draw, max(person$age) - 70, 2), visits)
  })
  forecast <- predict(small_fit, future, "individual", outcome = "survival")
  expect_equal(forecast$estimate, c(mean(survival), rep(1, nrow(person))))
  expect_true(forecast$lower[1] < forecast$estimate[1] && forecast$estimate[1] < forecast$upper[1])

  unfollowed <- person[setdiff(names(person), c("exit_age", "died"))]
  censored <- transform(person, exit_age = max(age), died = 0)
  expect_equal(membership(small_fit, unfollowed), membership(small_fit, censored))
})

test_that("sampled weights follow their posterior, by the exact sum and by Gibbs sweeps", {
  data <- history_data(small_fit, small_fit$cohort)
  draws <- model_draws(small_fit)[, rep(1, 4000)]
  run <- function(most_exact) {
    membership_weights(small_fit$model, data, draws, most_exact, TRUE, 1, 1, execution(1))
  }
  exact <- run(100)
  swept <- run(0)
  expect_lt(max(abs(colMeans(exact$draws) - exact$expected[1, ])), 0.025)
  expect_lt(max(abs(colMeans(swept$expected) - exact$expected[1, ])), 0.04)
  expect_lt(max(abs(apply(swept$draws, 2, sd) - apply(exact$draws, 2, sd))), 0.03)
})

test_that("somebody with no scored visit gets the spread for their covariates", {
  blank <- data.frame(id = "new", age = 80, diagnosis = NA, white = 1, apoe4 = 1)
  weights <- membership(small_fit, blank)
  expect_identical(weights$visits, 0L)
  expect_gt(weights$upper_1 - weights$lower_1, 0.8)
  expect_equal(weights$profile_1, membership(small_fit, blank[4:5])$profile_1)
  expect_equal(predict(small_fit, blank, "individual")$estimate, predict(small_fit, blank)$estimate)
})

test_that("predictions follow the rows of newdata, and do not depend on the other rows", {
  fit <- quick_membership(small, diagnosis ~ splines::ns(age, 2) + scale(female), draws = 30)
  rows <- c(50, 3, 200)
  expect_equal(predict(fit, small[rows, ], "population"), predict(fit)[rows, ], ignore_attr = TRUE)
  expect_equal(
    predict(fit, small[small$id == 9, ], "individual")$estimate, fitted(fit)[small$id == 9]
  )
  expect_equal(fitted(fit) + residuals(fit), as.double(small$diagnosis == "dementia"))
  expect_identical(augment(fit)$.fitted, fitted(fit))
  expect_named(predict(fit, small[1, ], interval = "none")[1:2], c("estimate", "prob_dementia"))
})

test_that("landmarks are where the curves peak and cross a half", {
  marks <- predict(small_fit, type = "landmarks")
  half <- -small_draws[, "trajectory[(Intercept),2]"] / small_draws[, "trajectory[age,2]"]
  expect_equal(marks$estimate[4], quantile(half, 0.5, type = 1, names = FALSE))
  peaks <- over_draws(function(draw) {
    optimise(function(age) -reference_states(draw, c(1, age), 2)[2, 2], c(60, 100))$minimum
  })
  expect_equal(marks$upper[3], quantile(peaks, 0.975, type = 1, names = FALSE), tolerance = 1e-5)

  curved <- quick_membership(small, diagnosis != "normal" ~ poly(age, 2), profiles = 1)
  at <- profile_landmarks(curved)$estimate
  expect_equal(predict(curved, data.frame(age = at))$estimate, 0.5, tolerance = 0.01)
  expect_identical(crossing_times(cbind(1:3, -(1:3), -1:1), 1:3), c(-Inf, Inf, 2))
})

test_that("effects are contrasts of the membership coefficients", {
  effects <- membership_effects(community_fit())
  draws <- as.matrix(community_fit())
  expect_identical(nrow(effects), 12L)
  expect_summary(
    effects[effects$term == "apoe4" & effects$profile == 2, ],
    draws[, "membership[apoe4,2]"] - draws[, "membership[apoe4,3]"]
  )
  weights <- membership(community_fit())
  expect_equal(summary(weights)$share, as.vector(prop.table(table(weights$profile))))
})

test_that("requests that make no sense are refused", {
  plain <- quick_membership(small, profiles = 1, draws = 20)
  refused <- function(code, pattern) expect_error(code, pattern, class = "cogtraj_error_input")
  refused(predict(plain, outcome = "survival"), "no survival")
  refused(predict(plain, state = "mci"), "MCI")
  refused(predict(plain, profile = 1), "type")
  refused(predict(plain, type = "profile", profile = 2), "from 1 to 1")
  refused(predict(plain, alive_at = 80), "alive_at")
  refused(predict(plain, data.frame(id = 1, age = 80), "individual"), "diagnosis")
  refused(membership(small_fit, small[c("id", "diagnosis", "white", "apoe4")]), "age")
  refused(membership(small_fit, transform(small, exit_age = 71)), "after death")
  refused(membership_effects(plain), "two or more")
  refused(profile_landmarks(plain, small), "one row")
  refused(confint(plain, "slope"), "no coefficient")
})

test_that("a profile that improves has landmarks", {
  past <- cbind(c(2, 1, -1), c(3, 2, 1), c(-1, -2, -3))
  expect_identical(crossing_times(past, 1:3), c(2.5, Inf, -Inf))
  expect_identical(crossing_times(past[, c(1, 3, 3)], 1:3)[2:3], c(Inf, Inf))
})

test_that("new people who leave an absorbing state are named", {
  fit <- quick_membership(small, profiles = 1, persistence = TRUE)
  fit$model$absorbing <- fit$model$end_states
  back <- data.frame(id = "x", age = c(80, 82), diagnosis = c("dementia", "normal"))
  expect_warning(log_lik(fit, back, draws = 2), "id x", class = "cogtraj_warning_impossible")
  expect_no_warning(membership(fit, transform(back, diagnosis = rev(diagnosis))))
})
