visits <- transform(
  mixture_cohort(),
  square = time^2, decades = (time - 5) / 10, late = pmax(time - 4, 0), years = time + age,
  count = id %% 3 + round(dose)
)
# nolint start: object_usage_linter. lintr does not see the helpers.
time_of <- function(formula, data = visits, ...) {
  quietly(growth_mixture(formula, data, "id", classes = 1, ...))$cohort$blueprint$time
}
own_terms <- function(formula, ...) {
  fit <- quick_mixture(visits, formula, mixture = NULL, starts = 5, ...)
  fit$model$labels$fixed[fit$model$own]
}
# nolint end

test_that("time is found wherever it stands in the formula", {
  formulas <- c(
    cognition ~ dose + count + male + time, cognition ~ square + time, cognition ~ late + time,
    cognition ~ splines::ns(time, 3) * age
  )
  for (formula in formulas) expect_equal(time_of(formula)$column, "time")
  renamed <- transform(visits, b = time, a = square)
  expect_equal(time_of(cognition ~ dose + a + b, renamed)$column, "b")
  expect_null(time_of(cognition ~ dose + male)$column)
})

test_that("on real cohorts, other tests and measurements are not taken for time", {
  paquid <- paquid_cohort()
  paquid$id <- paquid$ID
  expect_equal(time_of(IST ~ CESD + MMSE + age65, paquid, random = ~CESD)$column, "age65")
  expect_null(time_of(IST ~ CESD, paquid)$column)
  skip_if_not_installed("survival")
  expect_equal(time_of(bili ~ albumin + ast + day, survival::pbcseq)$column, "day")
  expect_null(time_of(bili ~ albumin, survival::pbcseq)$column)
})

test_that("where time is unclear and matters, the fit asks, and its answers work", {
  fit <- function(...) growth_mixture(cognition ~ time + years, visits, "id", starts = 5, ...)
  error <- expect_input_error(fit(), "not clear", "years")
  expect_output(print(with_offered(error, "^time =", fit)), "Time: years")
  expect_true(fit(mixture = ~years)$converged)
  expect_equal(fit(random = ~years)$cohort$blueprint$time$column, "years")

  one <- fit(classes = 1)
  expect_input_error(compare_classes(one, 1:2), "not clear")
  error <- expect_input_error(plot(one), "not clear")
  expect_s3_class(with_offered(error, "^time =", function(...) plot(one, ...)), "ggplot")
  expect_input_error(fit(time = "age"), "does not change")
  expect_input_error(fit(time = "dose"), "neither it nor a function")
})

test_that("by default every term of time alone differs by class", {
  expect_equal(own_terms(cognition ~ time * age, random = ~1), c("(Intercept)", "time"))
  expect_equal(
    own_terms(cognition ~ square + time + late + dose + I(time * age), random = ~0),
    c("(Intercept)", "square", "time", "late")
  )
  visits$wave <- visits$phase
  waves <- quick_mixture(visits, cognition ~ wave + age, NULL, ~1)
  expect_length(waves$model$own, 3)
  expect_length(own_terms(cognition ~ poly(time, 2) + male), 3)
  expect_length(own_terms(cognition ~ I(years - age) + age, random = ~1), 2)
})

test_that("time that is counted from each person's own origin is drawn so", {
  since <- quick_mixture(visits, cognition ~ I(years - age), NULL, ~1)
  plain <- quick_mixture(visits, cognition ~ time, NULL, ~1)
  expect_equal(class_curves(since), class_curves(plain), tolerance = 1e-5)
  expect_equal(plot(since)$labels$x, "years - age")
})

test_that("functions of time follow it in plots, predictions and marginal means", {
  written <- quick_mixture(visits, cognition ~ time + I(time^2) + pmax(time - 4, 0), NULL, ~1)
  stored <- quick_mixture(visits, cognition ~ decades + square + late, NULL, ~1, time = "time")
  expect_equal(class_curves(stored), class_curves(written), tolerance = 1e-4)
  new <- data.frame(time = c(0.123, 7.777))
  expect_equal(predict(stored, new), predict(written, new), tolerance = 1e-4)
  expect_equal(predict(strip_data(stored), new), predict(written, new), tolerance = 1e-4)
  expect_input_error(predict(stored, data.frame(time = 50)), "late", "that column too")
  far <- data.frame(time = 50, late = 46)
  expect_equal(predict(stored, far), predict(written, far), tolerance = 1e-3)

  skip_if_not_installed("emmeans")
  means <- function(formula) {
    fit <- quick_mixture(visits, formula, NULL)
    summary(emmeans::emtrends(fit, ~class, "time", at = list(time = 7)))$time.trend
  }
  expect_equal(
    means(cognition ~ time + square + late),
    means(cognition ~ time + I(time^2) + pmax(time - 4, 0)), tolerance = 1e-4
  )
})

test_that("an interaction with time that was computed beforehand follows time", {
  visits$product <- visits$time * visits$age
  stored <- quick_mixture(visits, cognition ~ product + time + age, NULL)
  written <- quick_mixture(visits, cognition ~ time * age, NULL)
  expect_equal(class_curves(stored), class_curves(written), tolerance = 1e-4)
  new <- data.frame(time = 3, age = c(-5, 5))
  expect_equal(predict(stored, new), predict(written, new), tolerance = 1e-4)

  data <- transform(few_people(), product = age * apoe4)
  landmarks <- function(formula) {
    profile_landmarks(quick_membership(data, formula, profiles = 1), data.frame(apoe4 = 1))
  }
  expect_equal(landmarks(diagnosis ~ age + apoe4 + product), landmarks(diagnosis ~ age * apoe4))
})

test_that("a membership model finds time after a covariate, and its powers follow", {
  data <- transform(few_people(), decades = (age - 80) / 10, square = ((age - 80) / 10)^2)
  late <- quick_joint(data, formula = diagnosis ~ college + age)
  expect_identical(published(late), published(suppressWarnings(update(late, time = "age"))))
  alive <- predict(late, data.frame(age = 90, white = 1, apoe4 = 0), outcome = "survival")
  expect_lt(alive$estimate, 0.9)

  written <- quick_joint(data, formula = diagnosis ~ I((age - 80) / 10) + I(((age - 80) / 10)^2))
  stored <- quick_joint(data, formula = diagnosis ~ decades + square, time = "age")
  expect_equal(profile_landmarks(stored), profile_landmarks(written))
  cohort <- simulate(stored, seed = 1)[[1]]
  expect_equal(cohort$square, ((cohort$age - 80) / 10)^2)
  expect_input_error(quick_joint(data, formula = diagnosis ~ decades, origin = -5), "another scale")
  months <- transform(data, age = age - 70, exit_age = 12 * (exit_age - 70))
  long <- accepted_after_refusal(months, function(x) quick_joint(x, origin = 0), "another scale")
  expect_true(long$model$survival)
})
