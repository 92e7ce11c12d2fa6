fits <- lapply(model_cases, function(case) case$fit(case$data))
one <- update(fits$mixture, classes = 1)
clinic <- fit_clinic(clinic_subset(200), pace = ~sex)
results <- list(
  compare_classes(one, 1:2), lmr_test(one, fits$mixture), bootstrap_lrt(one, fits$mixture, 2),
  class_table(fits$mixture, ~ educ + male), class_predictors(fits$mixture, ~male),
  select_covariates(clinic, level = ~sex), quietly(compare_timescales(clinic, ~cdr)),
  time_saved(clinic, "sex", 12), trial_power(clinic, 20, c(0, 6, 12), 0.2, replicates = 2),
  predictive_check(fits$membership, replicates = 3), membership_effects(fits$membership),
  compare_profiles(fits$membership, 2, replicates = 3), profile_landmarks(fits$membership),
  predict_risk(fits$membership, fits$membership$data[1:3, ], horizon = 2),
  suppressWarnings(risk_accuracy(fits$membership, 80, 5, folds = 2))
)
names(results) <- vapply(results, function(x) class(x)[1], character(1))

test_that("every result is a data frame, a tibble, a printed table and a Markdown one", {
  for (result in results) {
    rows <- as.data.frame(result)
    expect_identical(class(rows), "data.frame")
    expect_setequal(names(attributes(rows)), c("names", "class", "row.names"))
    expect_gt(nrow(rows), 0)
    tidied <- unname(as.list(tidy(result)))
    expect_equal(tidied, unname(as.list(rows))[seq_along(tidied)])
    expect_equal(dim(data.frame(result)), dim(rows))
    expect_no_match(capture.output(print(result)), "NULL|\\bNA\\b|_p_value|_se\\b")
    expect_s3_class(knitr::knit_print(result), "knit_asis")
  }
  expect_equal(tidy(results$bootstrap_lrt)$p.value, results$bootstrap_lrt$p_value)
  expect_equal(tidy(results$time_saved)$conf.low, results$time_saved$lower)
  expect_equal(as.data.frame(clinic)$conf.high, unname(confint(clinic)[, 2]))
})

test_that("a table still prints once it is cut or added to", {
  risks <- results$predicted_risks
  risks$site <- "north"
  expect_output(print(risks), "Lower 95%.*site")
  expect_output(print(risks[c("estimate", "lower")], digits = 1), "Risk Lower\n")
  expect_output(print(risks[0, ]), "no rows")
  expect_output(print(risks, row.names = TRUE), "\n1 ")
  expect_output(print(results$timescale_comparison[1:2]), "people")
})

test_that("a printed mixture has its cautions, then its curves, then its effects", {
  fit <- update(fits$mixture, membership = ~male)
  fit$problems <- "A problem."
  printed <- capture.output(fit)
  parts <- c("^NOT CONV", "^Mean score by time", "^educ", "^class2:male")
  places <- vapply(parts, grep, 1L, printed)
  expect_false(is.unsorted(places))
  shown <- function(line) scan(text = printed[line], what = "", quiet = TRUE)[2:4]
  expect_equal(as.double(shown(places[3])), unname(c(coef(fit)["educ"], confint(fit, "educ"))),
               tolerance = 5e-3)
  expect_equal(as.double(shown(places[4])[1]), exp(coef(fit)[["class2:membership:male"]]),
               tolerance = 5e-3)
})

test_that("printed curves are those that predict() gives", {
  plain <- update(fits$mixture, cognition ~ time)
  curves <- overview(plain)$curves
  first <- curves[curves$label == "cognition, class1", ]
  expect_equal(first$estimate, predict(plain, first["time"])$estimate_class1)

  timeline <- printed_timeline(fits$progression)
  typical <- data.frame(month = timeline$time, status = "CN")
  expect_equal(timeline$estimate, predict(fits$progression, typical)$estimate)
  drawn <- plot(strip_data(fits$progression), "curve")$data
  typical <- data.frame(month = drawn$time, status = "CN")
  expect_equal(drawn$upper, predict(fits$progression, typical, interval = "confidence")$upper)
})

test_that("a centred time is drawn as the age that it was made from", {
  data <- transform(model_cases$mixture$data, age = 70 + time)
  data$age65 <- (data$age - 65) / 10
  fit <- growth_mixture(cognition ~ age65, data, "id", seed = 1)
  named <- update(fit, time = "age")
  for (type in c("classes", "means", "individuals", "observed")) {
    expect_equal(plot(fit, type)$labels$x, "age")
    expect_equal(ggplot2::layer_data(plot(fit, type)), ggplot2::layer_data(plot(named, type)))
  }
  expect_equal(plot(fit, time = "age65")$labels$x, "age65")
  unrelated <- update(fit, data = transform(data, age = age + male))
  expect_equal(plot(unrelated)$labels$x, "age65")
})

test_that("modelsummary and gtsummary take every fit and a regression", {
  skip_if_not_installed("modelsummary")
  for (model in c(fits, results["class_regression"])) {
    term <- names(coef(model))[2]
    expected <- sprintf("%.3f", coef(model)[[term]])
    expect_true(expected %in% modelsummary::modelsummary(model, "data.frame")[[4]])
    if (rlang::is_installed("gtsummary")) {
      body <- getExportedValue("gtsummary", "tbl_regression")(model)$table_body
      expect_equal(body$estimate[body$term %in% term], coef(model)[[term]])
    }
  }
})

test_that("accuracy is refused at a horizon that follow-up does not reach", {
  data <- transform(fits$membership$data, y = as.integer(diagnosis) + sin(seq_along(id)))
  data <- transform(data, died = died * (exit_age < 88), exit_age = pmin(exit_age, 88))
  data$entry <- ave(data$age, data$id, FUN = min)
  fit <- quietly(growth_mixture(
    y ~ age, data[data$age < 88, ], "id", 1, origin = 70,
    survival = ~ Surv(entry, exit_age, died)
  ))
  expect_lt(risk_accuracy(fit, 80, 8)$observed, 0.5)
  expect_input_error(risk_accuracy(fit, 80, 9), "Only 0 people", "shorter")
})
