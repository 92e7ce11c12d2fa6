toy <- toy_cohort()

new_design <- function(cohort, newdata) {
  new <- read_newdata(cohort$blueprint, newdata, "fixed", need_id = FALSE)
  to_data_rows(new, new$values$fixed)
}

test_that("terms that learn from the data mean the same on any subset of rows", {
  ns <- splines::ns
  formulas <- list(
    score ~ ns(time, 3), score ~ splines::bs(time, 4), score ~ poly(time, 2), score ~ scale(time),
    score ~ poly(time, 2, raw = TRUE), score ~ I(scale(time)^2), score ~ I(time - mean(time)),
    score ~ relevel(factor(group), "MCI"), score ~ factor(educ > median(educ)) * time,
    score ~ cut(time, quantile(time), include.lowest = TRUE)
  )
  for (formula in formulas) {
    cohort <- read_toy(toy, formula)
    expected <- model.matrix(formula, toy)
    for (rows in list(7, 5:8, c(40, 2, 17), 1:48)) {
      expect_equal(new_design(cohort, toy[rows, ]), expected[rows, , drop = FALSE],
        ignore_attr = TRUE, label = deparse1(formula)
      )
    }
  }
})

test_that("terms that cannot be carried to new rows are refused", {
  expect_input_error(read_toy(toy, score ~ rank(time)), "rank(time)", "column")
  expect_input_error(read_toy(toy, score ~ ave(time, id)), "ave(time, id)")
  expect_input_error(read_toy(toy, score ~ toy$time), "toy")
  expect_input_error(read_toy(toy, score ~ mean(time)), "one value per row")
  expect_input_error(read_toy(toy, score ~ is.na(time)), "missing values")
})

test_that("formula syntax that would be misread is refused", {
  expect_input_error(read_toy(toy, score ~ time + (1 | id)), "|")
  expect_input_error(read_toy(toy, score ~ time + offset(educ)), "offset")
  expect_input_error(read_toy(toy, score ~ .), "Name each column")
  expect_input_error(read_toy(toy[-2]), "no column", "time")
  expect_input_error(read_toy(toy, score ~ I(time - onset)), "no column", "onset")
  expect_input_error(read_toy(toy, score ~ no_such_function(time)), "no_such_function")
})

test_that("a formula keeps the constants and functions that it uses, and nothing else", {
  read_inside <- function() {
    secret <- runif(1e5)
    settings <- list(centre = 2)
    shift <- 3
    moved <- function(x) {
      secret <- x + shift
      secret
    }
    cohort <- read_toy(toy, score ~ I(moved(time) - settings$centre))
    shift <- 100
    cohort
  }
  cohort <- read_inside()
  expect_lt(length(serialize(cohort, NULL)), 5e4)
  expect_equal(new_design(cohort, data.frame(time = 1))[[2]], 2)
})

test_that("new data may lack levels, ids and outcomes, but not add levels or change types", {
  cohort <- read_toy(toy)
  one <- data.frame(time = 1, educ = 12, group = "MCI")
  expect_equal(new_design(cohort, one)[1, "groupMCI"], c(groupMCI = 1))
  unscored <- read_newdata(cohort$blueprint, cbind(one, id = "new"), "fixed", "outcome")
  expect_true(is.na(unscored$values$outcome))
  expect_input_error(new_design(cohort, with_column(one, "group", "SMC")), "group", "SMC", "seen")
  expect_input_error(new_design(cohort, with_column(one, "educ", "high")), "educ", "numeric")
  expect_input_error(new_design(cohort, one[-2]), "no column", "educ")
  expect_input_error(read_newdata(cohort$blueprint, one, "fixed"), "no column", "id")
})

test_that("new rows that lack a covariate are filled in from the person, or else left out", {
  cohort <- read_toy(toy)
  newdata <- with_value(with_value(toy[1:8, ], "educ", 2:4, NA), "time", 6, NA)
  expect_message(design <- new_design(cohort, newdata), "1 row")
  expect_equal(design[, "educ"], replace(toy$educ[1:8], 6, NA))
})
