expect_refusal <- function(code, pattern) {
  testthat::expect_error(code, pattern, class = "cogtraj_error_input")
}

test_that("row order and id labels change nothing", {
  data <- few_people(60)
  fit <- quick_joint(data, draws = 30)
  rows <- withr::with_seed(1, sample(nrow(data)))
  shuffled <- transform(data[rows, ], id = paste0("{p}", 1000 - id))
  other <- quick_joint(shuffled, draws = 30)
  expect_identical(other$draws, fit$draws)
  expect_identical(fitted(other), fitted(fit)[rows])
  expect_identical(membership(other)$profile_1, rev(membership(fit)$profile_1))
})

test_that("the unit and origin of time, and the direction of the states, change nothing", {
  data <- two_kinds(150)
  times <- data.frame(age = c(78, 84, 90), white = 1, apoe4 = 0)
  curves <- function(fit, times) {
    c(predict(fit, times)$estimate, predict(fit, times, outcome = "survival")$estimate)
  }
  expected <- curves(quick_joint(data, draws = 1000), times)
  days <- function(years) (years - 60) * 365.25
  moved <- transform(
    data,
    age = as.difftime(days(age), units = "days"),
    exit_age = as.difftime(days(exit_age) / 7, units = "weeks"), diagnosis = -as.integer(diagnosis)
  )
  fit <- quick_joint(moved, origin = days(70), draws = 1000)
  expect_lt(max(abs(curves(fit, transform(times, age = days(age))) - expected)), 0.005)
  expect_s3_class(simulate(fit, seed = 1)[[1]]$age, "difftime")
})

test_that("the default priors do not depend on how the time terms are written", {
  data <- few_people(60)
  curves <- lapply(c(diagnosis ~ age + I(age^2), diagnosis ~ poly(age, 2)), function(formula) {
    predict(quick_membership(data, formula, profiles = 1, draws = 1000), data[1:9, ])$estimate
  })
  expect_equal(curves[[1]], curves[[2]], tolerance = 0.02)
})

test_that("per-person values may be on one row, and incomplete rows are dropped", {
  data <- few_people(40)
  sparse <- data
  sparse[duplicated(data$id, fromLast = TRUE), c("exit_age", "died", "apoe4")] <- NA
  expect_message(fit <- quick_joint(sparse, draws = 20), class = "cogtraj_message_rows")
  expect_identical(fit$draws, quick_joint(data, draws = 20)$draws)
  expect_false(anyNA(simulate(fit, seed = 1)[[1]]))

  data$diagnosis[data$id == 2] <- NA
  expect_message(fit <- quick_joint(data, draws = 20), "1 person")
  expect_identical(is.na(residuals(fit)), data$id == 2)
  expect_false(2 %in% membership(fit)$id)
})

test_that("impossible follow-up is refused, naming the person", {
  data <- few_people(30)
  altered <- function(column, value) {
    data[data$id == 4, column] <- value
    data
  }
  expect_refusal(quick_joint(altered("exit_age", 80)), "after death.*\n.*\"4\".*exit_age")
  expect_refusal(quick_joint(data, origin = 72), "enters before.*\n.*origin")
  expect_refusal(quick_joint(altered("died", 2)), "died.*event indicator")
  expect_refusal(quick_joint(transform(data, died = 0)), "Nobody dies")
  expect_refusal(quick_joint(transform(data, exit_age = exit_age + age)), "exit_age.*same")
  expect_refusal(
    quick_membership(transform(data, entry = 120), survival = ~ Surv(entry, exit_age, died)),
    "leaves before"
  )
  at_origin <- rbind(data, transform(data[1, ], id = 99, age = 70, exit_age = 70, died = 1))
  expect_refusal(quick_joint(at_origin), "dies no later")
})

test_that("formulas that do not describe this model are refused", {
  data <- few_people(30)
  expect_refusal(quick_membership(data, as.character(diagnosis) ~ age), "ordered = TRUE")
  expect_refusal(quick_membership(data, diagnosis ~ 1), "has no time")
  expect_refusal(quick_membership(data, diagnosis ~ 0 + age), "intercept")
  expect_refusal(quick_membership(data, membership = ~ 0 + apoe4), "intercept")
  expect_refusal(quick_membership(data, membership = ~age), "age.*same")
  expect_refusal(quick_membership(data, diagnosis ~ years), "no column")
  expect_refusal(quick_membership(data, survival = ~exit_age), "Surv")
  expect_refusal(quick_membership(data, survival = ~ Surv(exit_age, died, type = "left")), "Surv")
  expect_refusal(quick_joint(data, formula = diagnosis ~ I(exit_age - age)), "as an outcome")
  expect_refusal(quick_membership(data, control = list(warmup = 10)), "warm_up")
  expect_refusal(quick_membership(data[data$id <= 2, ], profiles = 3), "2 people")
})

test_that("of two columns in the time term, the one that changes is time", {
  fit <- quick_membership(few_people(30), diagnosis ~ I(-exit_age + age), draws = 10)
  expect_identical(part_label(fit$cohort, "time"), "age")
})

test_that("requests past the limits are refused at once", {
  data <- few_people(30)
  expect_error(quick_membership(data, profiles = 11), "limit is 10", class = "cogtraj_error_limit")
  expect_error(quick_membership(data, draws = 1e9), "memory", class = "cogtraj_error_limit")
  expect_error(quick_membership(data, round(age * 9) ~ age), "20", class = "cogtraj_error_limit")
})

test_that("names with braces, backticks and quotes stay text", {
  data <- few_people(60)
  levels(data$diagnosis) <- c("{stop()}", "`m`", "it's")
  names(data)[match(c("age", "apoe4"), names(data))] <- c("{age} é", "a\"b")
  fit <- quick_membership(data, diagnosis ~ `{age} é`, membership = ~`a"b`, draws = 20)
  expect_output(print(fit), "States: {stop()} < `m`", fixed = TRUE)
  expect_true("prob_{stop()}" %in% names(predict(fit, data[1, ])))
  expect_identical(ggplot2::ggplot_build(plot(fit, "patterns"))$plot$labels$x, "{age} é")
  expect_named(predictive_check(fit, replicates = 5)$observed, "people ever `m`")
  expect_identical(nrow(membership_effects(fit)), 1L)
})
