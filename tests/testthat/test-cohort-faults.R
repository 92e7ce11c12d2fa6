for_each_model("copied rows are refused by number, and can be accepted", function(case, fit) {
  count <- nrow(case$data)
  some <- rbind(case$data, case$data[case$data$id %in% case$data$id[1], ])
  twice <- accepted_after_refusal(some, case$fit, sprintf("Row %d repeats row 1", count + 1))
  expect_equal(nobs(twice), nrow(some))
  expect_output(print(twice), "id and time of another")
  expect_input_error(case$fit(rbind(case$data, case$data)), paste(count, "rows are copies"))
  # A merge with two rows for each person leaves copies that differ in another column.
  expect_input_error(case$fit(merge(case$data, data.frame(drug = 1:2))), "copies")
  expect_input_error(predict(fit, some[some$id == some$id[1], ]), "copies")
})

for_each_model("two people who share an id are counted and named", function(case, fit) {
  data <- case$data[case$data$id %in% unique(case$data$id)[1:60], ]
  twin <- data[1, ]
  twin[[case$outcome]] <- setdiff(data[[case$outcome]], twin[[case$outcome]])[1]
  expected <- paste0("1 row repeats.*person:\\s+", twin$id)
  suppressWarnings(expect_message(case$fit(rbind(data, twin)), expected))
})

for_each_model("a code for a missing score is refused, in new data too", function(case, fit) {
  data <- case$data
  data[[case$outcome]] <- as.numeric(data[[case$outcome]])
  fit <- case$fit(data)
  coded <- with_value(data, case$outcome, c(4, 9, 20), 999)
  expect_input_error(case$fit(coded), case$outcome, "999", "3 rows: 4, 9, 20")
  expect_input_error(predict(fit, coded[1:5, ]), "999")
  mended <- with_value(coded, case$outcome, c(4, 9, 20), NA)
  expect_equal(nobs(quietly(case$fit(mended))), nobs(fit) - 3)
})

test_that("codes and slips are found on scales of every kind", {
  withr::local_seed(1)
  strays <- function(clean, ...) {
    data <- data.frame(id = seq_len(length(clean) + length(c(...))), x = c(..., clean))
    parts <- list(outcome = outcome_part(x ~ 1))
    expect_no_error(read_cohort(data[-seq_along(c(...)), ], "id", parts))
    kept <- accepted_after_refusal(data, function(d) read_cohort(d, "id", parts), paste(c(...)[1]))
    expect_length(kept$rows, nrow(data))
  }
  mmse <- 30 - pmin(rgeom(1000, 0.2), 30)
  strays(mmse, 99)
  strays(mmse, -9)
  strays(mmse, rep(-1, 40))
  strays(mmse, rep(-9, 5), rep(88, 5), rep(99, 5))
  strays(mmse, 280)
  strays(sample(0:3, 300, replace = TRUE), 9)
  strays(rnorm(1000), rep(-9, 20))
  strays(simulated_autopsy$cognition, rep(-9, 20))
  strays(rlnorm(1000), 9999)
})

test_that("a slip in a time or a covariate is refused, in new data too", {
  case <- model_cases$mixture
  fit <- case$fit(case$data)
  for (name in c("time", "educ")) {
    slip <- with_value(case$data, name, 2, 420)
    expect_input_error(case$fit(slip), name, "420")
    expect_input_error(membership(fit, slip), name, "420")
  }
  expect_input_error(case$fit(with_value(case$data, "male", case$data$id < 40, 8)), "male", "8")
  expect_equal(nrow(predict(fit, data.frame(time = 99, educ = 0, male = 1))), 1)
})

test_that("a code in a covariate is refused, but a large value is not", {
  toy <- toy_cohort()
  expect_input_error(read_toy(with_value(toy, "educ", 1:4, 99)), "educ", "99")
  expect_length(read_toy(with_value(toy, "educ", 1:4, 60))$rows, 48)
  expect_length(read_toy(with_column(toy_cohort(99), "educ", rep(-9:23, each = 12)))$rows, 396)
})

test_that("real skewed measurements pass", {
  skip_if_not_installed("survival")
  for (name in c("bili", "chol", "alk.phos", "ast", "protime", "platelet")) {
    fit <- quietly(growth_mixture(reformulate("day", name), survival::pbcseq, "id", classes = 1))
    expect_equal(nobs(fit), sum(!is.na(survival::pbcseq[[name]])))
  }
})

test_that("follow-up that stops at an age like a code passes", {
  for (count in c(50, 200)) {
    data <- data.frame(id = seq_len(count), exit = pmin(seq(80.01, 110, length.out = count), 95))
    expect_length(read_cohort(data, "id", list(exit = value_part(quote(exit))))$rows, count)
  }
})

test_that("heavy tails are seldom taken for slips", {
  withr::local_seed(1)
  refused <- replicate(300, inherits(what = "error", tryCatch(error = identity, read_cohort(
    data.frame(id = 1:300, x = rlnorm(300, sdlog = 1.5)), "id", list(outcome = outcome_part(x ~ 1))
  ))))
  expect_lte(sum(refused), 3)
})

for_each_model("a labelled missing value is neither a score nor a state", function(case, fit) {
  skip_if_not_installed("haven")
  codes <- replace(findInterval(rank(case$data[[case$outcome]]), c(150, 400)), 1:10 * 7, 3)
  labels <- c(None = 0, Mild = 1, Moderate = 2, Missing = 3)
  data <- with_column(case$data, case$outcome, haven::labelled(codes, labels))
  expect_input_error(case$fit(data), case$outcome, "Missing", "accept_data")
})

test_that("an ordered state named Unknown is refused, but a covariate's category is not", {
  states <- ordered(c("well", "ill", "Unknown", "well"), c("well", "ill", "Unknown"))
  data <- data.frame(id = 1:4, states)
  read <- function(data) read_cohort(data, "id", list(outcome = outcome_part(states ~ 1, "state")))
  expect_equal(nlevels(accepted_after_refusal(data, read, "Unknown")$values$outcome), 3)
  expect_length(read_cohort(data, "id", list(fixed = design_part(~states)))$rows, 4)
})

test_that("an exposure is never filled into the visits before it", {
  data <- model_cases$mixture$data
  data$treated <- as.numeric(data$id %% 4 == 1 & data$time > 3)
  data$cognition <- data$cognition - data$treated
  fit <- function(data) growth_mixture(cognition ~ time + treated, data, "id", classes = 1)
  gaps <- with_value(data, "treated", ave(data$treated, data$id) > 0 & data$treated == 0, NA)
  first <- which(is.na(gaps$treated))[1]
  filled <- accepted_after_refusal(gaps, fit, "treated", paste("rows", first))
  expect_output(print(summary(filled)), paste(sum(is.na(gaps$treated)), "of treated"))
  expect_input_error(fit(gaps[rev(seq_len(nrow(gaps))), ]), "later ones")
  expect_input_error(predict(fit(transform(data, treated = male)), gaps), "later ones")

  clinic <- model_cases$progression$data
  clinic$status[clinic$month == 0 & clinic$id %in% clinic$id[clinic$month > 0]] <- NA
  expect_input_error(model_cases$progression$fit(clinic), "status", "later ones")
})

test_that("an exit time may stand on a person's last row", {
  case <- model_cases$membership
  sparse <- with_value(case$data, "exit_age", duplicated(case$data$id, fromLast = TRUE), NA)
  expect_identical(published(quietly(case$fit(sparse))), published(case$fit(case$data)))
})

test_that("labels that differ by a full stop or by their Unicode form are refused", {
  toy <- toy_cohort()
  twins <- list(
    c("female", "female."), c("Z\u00fcrich", "Zu\u0308rich"), c("MCI", "\uff2d\uff23\uff29"),
    c("MCI", "MC\u200bI")
  )
  for (pair in twins) {
    expect_input_error(read_toy(with_value(toy, "group", 1:8, rep(pair, each = 4))), "differ only")
  }
  distinct <- with_column(toy, "group", rep_len(c("A+", "A-", "<5y", ">5y"), 12)[toy$id])
  expect_equal(ncol(read_toy(distinct)$values$fixed), 6)
})

test_that("text of unmarked encoding, as read.csv() gives it, is read", {
  skip_if_not(l10n_info()[["UTF-8"]])
  toy <- toy_cohort()
  toy$group <- sub("CN", "Z\u00fcrich", toy$group)
  toy$id <- paste0(toy$group, toy$id)
  marked <- toy_values(toy)
  Encoding(toy$group) <- Encoding(toy$id) <- "unknown"
  expect_equal(toy_values(toy), marked)
})

test_that("a term that draws on other rows is refused, however rarely it does", {
  data <- simulated_autopsy
  fit <- function(formula) growth_mixture(formula, data, "id", classes = 1)
  for (row in c(2, 300, 2000, 5000)) {
    data$stroke <- as.numeric(seq_len(nrow(data)) == row)
    data$since <- ave(data$stroke, data$id, FUN = cummax)
    if (identical(data$since, data$stroke)) next
    expect_input_error(fit(cognition ~ time + ave(stroke, id, FUN = cummax)), "as a column")
    expect_true(fit(cognition ~ time + since)$converged)
  }
  expect_input_error(fit(cognition ~ time + ifelse(time > 3, data$sclerosis, 0)), "outside")
  expect_input_error(fit(cognition ~ time + I(time * with(data, sclerosis))), "outside")
})

test_that("a formula may have hundreds of terms, or a calendar year's cube", {
  data <- model_cases$mixture$data
  data <- cbind(data, x = withr::with_seed(1, matrix(rnorm(nrow(data) * 200), ncol = 200)))
  wide <- reformulate(c("time", paste0("x.", 1:200)), "cognition")
  fit <- growth_mixture(wide, data, "id", classes = 1, random = ~0)
  expect_equal(c(logLik(fit)), c(logLik(lm(wide, data))))

  cubic <- function(year) {
    data$year <- year
    logLik(growth_mixture(cognition ~ year + I(year^2) + I(year^3), data, "id", classes = 1))
  }
  expect_equal(cubic(data$time + 2000), cubic(data$time), tolerance = 1e-7)
})

test_that("a factor of hundreds of times is refused", {
  expect_error(
    growth_mixture(cognition ~ factor(time), simulated_autopsy, "id", 1, mixture = ~1),
    "627 levels", class = "cogtraj_error_limit"
  )
})

test_that("ids of 16 digits tell people apart in every comparison", {
  data <- transform(model_cases$mixture$data, id = id + 1e15)
  two <- model_cases$mixture$fit(data)
  small <- model_cases$mixture$fit(model_cases$mixture$data)
  test <- function(fit) lmr_test(update(fit, classes = 1), fit)
  expect_equal(test(two), test(small))
})
