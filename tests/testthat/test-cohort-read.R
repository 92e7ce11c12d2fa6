toy <- toy_cohort()
clean <- toy_values(toy)

test_that("the design and outcome are model.matrix's, with each person's rows together", {
  cohort <- read_toy(toy)
  expected <- model.matrix(~ time + educ + group, toy)
  expect_equal(to_data_rows(cohort, cohort$values$fixed), expected, ignore_attr = TRUE)
  expect_equal(colnames(cohort$values$fixed), colnames(expected))
  expect_equal(to_data_rows(cohort, cohort$values$outcome[, 1]), toy$score)
  expect_equal(cohort$ids[cohort$person], toy$id[cohort$rows])
  expect_false(is.unsorted(cohort$person))
})

test_that("tibbles, grouped tibbles and data.tables are data frames", {
  skip_if_not_installed("dplyr")
  skip_if_not_installed("data.table")
  expect_identical(toy_values(tibble::as_tibble(toy)), clean)
  expect_identical(toy_values(dplyr::group_by(toy, group)), clean)
  expect_identical(toy_values(data.table::as.data.table(toy)), clean)
})

test_that("the layout does not depend on the order of rows or on the ids, which are kept", {
  skip_if_not_installed("bit64")
  expect_identical(toy_values(toy[withr::with_seed(2, sample(nrow(toy))), ]), clean)
  labels <- list(
    paste0("P", toy$id), factor(-toy$id), 1e15 - 7 * toy$id, paste0("9007199254740993", toy$id),
    bit64::as.integer64("9007199254740993") - toy$id, bit64::as.integer64(-toy$id)
  )
  for (ids in labels) {
    cohort <- read_toy(with_column(toy, "id", ids))
    expect_identical(cohort[c("values", "person")], clean)
    table <- person_table(cohort, list(row = cohort$rows[cumsum(cohort$visits)]))
    expect_identical(table$id, ids[table$row])
  }
})

test_that("a person's rows are in time order, and ties and single visits are kept", {
  data <- with_value(toy, "time", 6, toy$time[5])[-(2:4), ]
  expect_message(cohort <- read_toy(data, time = value_part(quote(time), "time")), "1 row repeats")
  expect_equal(cohort$visits, c(1, rep(4, 11)))
  expect_false(any(tapply(cohort$values$time, cohort$person, is.unsorted)))
})

test_that("incomplete rows are dropped with one message that counts rows and people", {
  data <- with_value(with_value(toy, "score", c(1:4, 7), NA), "time", 9, NA)[c(1:48, NA, NA), ]
  messages <- capture_messages(cohort <- read_toy(data))
  expect_length(messages, 1)
  expect_match(messages, "8 rows and 1 person")
  expect_identical(cohort[c("values", "person")], toy_values(toy[-c(1:4, 7, 9), ]))
  expect_equal(which(is.na(to_data_rows(cohort, cohort$person))), c(1:4, 7, 9, 49, 50))
  expect_input_error(read_toy(with_column(toy, "educ", NA)), "No row", "educ")
})

test_that("a row is kept if it has any of several outcomes", {
  data <- with_value(with_column(toy, "other", c(NA, NA, 3:48)), "score", 2:3, NA)
  parts <- list(outcome = outcome_part(cbind(score, other) ~ 1, several = TRUE))
  expect_message(cohort <- read_cohort(data, "id", parts), "1 row")
  expect_equal(colSums(is.na(cohort$values$outcome)), c(score = 1, other = 1))
  expect_input_error(outcome_part(cbind(score, other) ~ 1), "one outcome")
})

test_that("a per-person value may stand on any one of the person's rows", {
  sparse <- with_value(with_value(toy, "educ", 1:48 %% 4 != 1, NA), "group", 1:48 %% 4 != 0, "")
  sparse <- accept_data(sparse, fill_back = "group")
  expect_message(expect_identical(toy_values(sparse), clean), "36 of educ, 36 of group")

  unscored <- rbind(with_column(toy[1:12 * 4 - 3, ], "score", NA), with_column(toy, "educ", NA))
  expect_message(expect_equal(toy_values(unscored), clean), "12 rows and 0 people")
})

test_that("a value that varies by visit is never filled in", {
  data <- with_value(with_value(toy, "educ", 1, 21), "educ", 6, NA)
  expect_message(cohort <- read_toy(data), "Dropped 1 row")
  expect_false(6 %in% cohort$rows)
})

test_that("a per-person part has a row per person, and must not change within one", {
  part <- design_part(~educ, "person")
  cohort <- read_toy(toy, person = part)
  expect_equal(person_table(cohort, cohort$values$person)$educ, toy$educ[1:12 * 4])
  changed <- with_value(toy, "educ", 10, 21)
  expect_input_error(read_toy(changed, person = part), "educ", "\"3\"", "21")
})

test_that("faults in ids name the column and an example", {
  named <- with_column(toy, "id", paste0("P", toy$id))
  expect_input_error(read_toy(with_value(toy, "id", 7, NA)), "id", "row 7")
  expect_input_error(read_toy(with_value(named, "id", 7, " ")), "id", "row 7")
  expect_input_error(read_toy(with_value(named, "id", 7, "P2 ")), "id", "P2 ")
  expect_input_error(read_toy(with_column(toy, "id", toy$id + 2^53)), "id", "as text")
  expect_input_error(read_toy(toy[-1]), "no column", "id")
})

test_that("uninformative data name the variable", {
  expect_input_error(read_toy(with_column(toy, "score", 30)), "score", "constant", "30")
  expect_input_error(read_toy(with_column(toy, "group", "CN")), "group", "constant", "CN")
  expect_input_error(read_toy(with_column(toy, "educ", 12)), "educ", "constant")
  twice <- with_column(toy, "months", 12 * toy$time + 1)
  expect_input_error(read_toy(twice, score ~ time + educ + months), "months", "collinear", "time")
  expect_input_error(read_toy(toy[0, ]), "no rows")
  expect_input_error(read_toy(as.matrix(toy)), "data frame")
})

test_that("calendar years and their square are not taken for collinear", {
  cohort <- read_toy(with_column(toy, "time", toy$time + 2000), score ~ time + I(time^2))
  expect_equal(ncol(cohort$values$fixed), 3)
})

test_that("too wide or too large a design is refused", {
  many <- toy_cohort(1200, 2)
  expect_error(read_toy(many, score ~ factor(id)), "factor\\(id\\)", class = "cogtraj_error_limit")
  withr::local_options(cogtraj.memory_gb = 1e-6)
  expect_error(read_toy(many), "memory", class = "cogtraj_error_limit")
})

test_that("further variables are matched to the fit's people, with gaps allowed", {
  data <- with_value(with_value(toy, "died", c(1:4, 6:8), NA), "score", 5, NA)
  cohort <- suppressMessages(read_toy(data))
  table <- person_table(cohort, cohort_variables(cohort, data, ~ died + group))
  expect_equal(table$died, c(NA, rep_len(1:0, 11)))
  expect_equal(table$group, factor(toy$group[1:12 * 4]))
  expect_input_error(cohort_variables(cohort, data, ~time), "time", "same on all")
})
