toy <- toy_cohort()
clean <- toy_values(toy)

test_that("SPSS's user-missing codes are missing", {
  skip_if_not_installed("haven")
  coded <- replace(toy$score, c(3, 9), c(-9, 997))
  score <- haven::labelled_spss(coded, c(refused = -9), na_values = -9, na_range = c(990, 999))
  expect_message(values <- toy_values(with_column(toy, "score", score)), "2 rows")
  expect_identical(values, toy_values(toy[-c(3, 9), ]))
})

test_that("labelled categories are categories, and labelled measurements are numbers", {
  skip_if_not_installed("haven")
  levels <- levels(factor(toy$group))
  group <- haven::labelled(match(toy$group, levels), setNames(1:4, c(levels, "unused")))
  educ <- haven::labelled(toy$educ, c(longest = max(toy$educ)))
  cohort <- read_toy(with_column(with_column(toy, "group", group), "educ", educ))
  expect_identical(cohort$values, clean$values)

  for (given in list(group, toy$group, match(toy$group, levels))) {
    new <- read_newdata(cohort$blueprint, with_column(toy, "group", given), "fixed")
    expect_equal(to_data_rows(new, new$values$fixed), to_data_rows(cohort, cohort$values$fixed))
  }
})

test_that("a labelled missing code that was never declared is an error", {
  skip_if_not_installed("haven")
  score <- haven::labelled(replace(toy$score, 3, 99), c(absent = 99))
  expect_input_error(read_toy(with_column(toy, "score", score)), "score", "99", "absent")
})

test_that("unused levels, ordered factors, padding and the contrasts option change nothing", {
  levels <- levels(factor(toy$group))
  forms <- list(
    factor(toy$group, c("none", levels)), factor(toy$group, ordered = TRUE), paste0(" ", toy$group),
    factor(paste0(toy$group, "\u00a0"), paste0(levels, "\u00a0"))
  )
  for (group in forms) expect_identical(toy_values(with_column(toy, "group", group)), clean)
  withr::local_options(contrasts = c("contr.sum", "contr.poly"))
  expect_identical(toy_values(toy), clean)
})

test_that("a factor's own contrasts are kept, for new data too", {
  data <- with_column(toy, "group", C(factor(toy$group), "contr.sum"))
  cohort <- read_toy(data)
  expected <- model.matrix(~ time + educ + group, data)
  expect_equal(to_data_rows(cohort, cohort$values$fixed), expected, ignore_attr = TRUE)
  new <- read_newdata(cohort$blueprint, toy[5, ], "fixed")
  expect_equal(new$values$fixed[1, ], expected[5, ])
})

test_that("a difftime is a number in the fit's unit", {
  cohort <- read_toy(with_column(toy, "time", as.difftime(toy$time, units = "weeks")))
  expect_identical(cohort$values, clean$values)
  in_days <- with_column(toy[6, ], "time", as.difftime(7 * toy$time[6], units = "days"))
  expect_equal(read_newdata(cohort$blueprint, in_days, "fixed")$values$fixed[[2]], toy$time[6])
})

test_that("scale()'s one-column matrix and integer64 are numbers", {
  skip_if_not_installed("bit64")
  expect_equal(toy_values(with_column(toy, "educ", scale(toy$educ, 0, 1))), clean)
  expect_equal(toy_values(with_column(toy, "educ", bit64::as.integer64(toy$educ))), clean)
})

test_that("numbers stored as text name the column and a value", {
  for (text in c("1,5", ".", "<5", "n/a")) {
    for (column in c("score", "time", "educ")) {
      expect_input_error(read_toy(with_value(toy, column, 3, text)), column, text)
    }
    time <- factor(replace(toy$time, 3, text))
    expect_input_error(read_toy(with_column(toy, "time", time)), "time", text)
  }
  expect_input_error(read_toy(with_column(toy, "time", sub(".", ",", toy$time, fixed = TRUE))), ",")
  expect_input_error(read_toy(with_value(toy, "educ", 1, "12"), score ~ I(educ > 9)), "educ")
  expect_input_error(read_toy(with_column(toy, "score", factor(toy$died))), "score", "numeric")
})

test_that("codes and bands that are meant as categories are accepted", {
  codes <- with_column(toy, "group", as.character(toy$id %% 3))
  expect_equal(ncol(read_toy(codes, score ~ factor(group))$values$fixed), 3)
  bands <- with_column(toy, "group", c("0", "1", "2+")[toy$id %% 3 + 1])
  expect_equal(ncol(read_toy(bands, score ~ group)$values$fixed), 3)
})

test_that("categories that differ by case or spaces, or that spell missing, are errors", {
  expect_input_error(read_toy(with_value(toy, "group", 5, "mci")), "group", "mci", "MCI")
  expect_input_error(read_toy(with_value(toy, "group", 5, "MCI ")), "group", "\"MCI \"")
  expect_input_error(read_toy(with_value(toy, "group", 5, "N/A")), "group", "N/A")
})

test_that("dates get advice on time since baseline", {
  dates <- as.Date("2020-01-01") + round(365 * toy$time)
  for (time in list(dates, as.POSIXct(dates), format(dates), format(dates, "%d/%m/%Y"))) {
    expect_input_error(read_toy(with_column(toy, "time", time)), "time", "dates", "baseline")
  }
  cohort <- read_toy(with_column(toy, "date", dates), score ~ I(date - as.Date("2020-01-01")))
  expect_equal(to_data_rows(cohort, cohort$values$fixed[, 2]), round(365 * toy$time))
})

test_that("values that are not usable numbers name the column", {
  expect_input_error(read_toy(with_value(toy, "time", 4, -Inf)), "time", "infinite", "row 4")
  expect_input_error(read_toy(with_value(toy, "time", 4, 0), score ~ log(time)), "time is 0")
  expect_input_error(read_toy(with_column(toy, "educ", as.list(toy$educ))), "educ", "list")
  expect_input_error(read_toy(cbind(toy, toy["educ"])), "educ", "more than one")
})

test_that("states must have a known order", {
  read_state <- function(state) {
    parts <- list(outcome = outcome_part(state ~ 1, "state"))
    cohort <- read_cohort(with_column(toy, "state", state), "id", parts)
    to_data_rows(cohort, cohort$values$outcome)
  }
  ranked <- factor(toy$group, c("Dementia", "MCI", "CN"), ordered = TRUE)
  expect_identical(read_state(ranked), ranked)
  expect_equal(as.integer(read_state(10 * as.integer(ranked))), as.integer(ranked))
  expect_equal(as.integer(read_state(toy$died == 1)), toy$died + 1)
  expect_input_error(read_state(toy$group), "state", "ordered = TRUE")
  expect_input_error(read_state(factor(toy$group)), "state", "ordered = TRUE")
  expect_input_error(read_state(toy$score), "state", "whole")
})

test_that("events are zeros and ones, and weights are positive", {
  event <- value_part(quote(died), "event", "person")
  expect_input_error(read_toy(with_column(toy, "died", toy$died + 1), event = event), "died", "2")
  expect_equal(sum(read_toy(with_column(toy, "died", toy$died > 0), event = event)$values$event), 6)
  expect_input_error(read_toy(toy, weight = value_part(quote(died), "weight")), "died", "positive")
})

test_that("names and values that look like markup stay text", {
  odd <- "\u00e2ge {stop('run')} `x`"
  data <- with_column(toy, odd, toy$educ)
  formula <- rlang::new_formula(quote(score), call("+", quote(time), as.name(odd)))
  expect_equal(toy_values(data, formula), toy_values(toy, score ~ time + educ), ignore_attr = TRUE)
  expect_input_error(read_toy(with_value(data, odd, 1, Inf), formula), "{stop('run')}")
  levels <- with_value(toy, "group", 1:2, c("{a}{?s}", "{A}{?s}"))
  expect_input_error(read_toy(levels), "{a}{?s}")
  expect_message(read_toy(with_value(data, odd, 1:4, NA), formula), "{stop('run')}", fixed = TRUE)
})
