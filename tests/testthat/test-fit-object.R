for_each_model("a fit holds nothing of the caller's environment", function(case, fit) {
  fit_beside <- function(secret) {
    arguments <- lapply(fit$arguments, function(argument) {
      if (inherits(argument, "formula")) environment(argument) <- environment(function() secret)
      argument
    })
    force(secret)
    suppressWarnings(do.call(class(fit)[1], c(arguments, list(data = case$data))))
  }
  bytes <- serialize(fit_beside("a confidential note"), NULL)
  expect_length(grepRaw("a confidential note", bytes, fixed = TRUE), 0)
})

for_each_model("a saved fit predicts identically in a new process", function(case, fit) {
  skip_if_not_installed("callr")
  predicted <- callr::r(args = list(fit, case$data), function(fit, data) {
    library(cogtraj)
    predict(fit, data)
  })
  expect_identical(predicted, predict(fit, case$data))
})

for_each_model("a fit from a later version is refused", function(case, fit) {
  fit$format <- fit_format + 1L
  expect_input_error(coef(fit), "later version")
  expect_input_error(predict(fit, case$data), "later version")
})

test_that("a fit is not changed by later edits to a data.table", {
  skip_if_not_installed("data.table")
  case <- model_cases$progression
  data <- data.table::as.data.table(case$data)
  fit <- case$fit(data)
  data.table::set(data, 1L, "adas", -99)
  expect_equal(augment(fit)$adas, case$data$adas)
})

# Each file was written by tools/save-fixtures.R when its format was current, and never changes.
for_each_model("fits saved in every released format still open, whole", function(case, fit) {
  for (format in seq_len(fit_format)) {
    saved <- readRDS(test_path("fixtures", sprintf("%s-format-%d.rds", case$model, format)))
    expect_equal(tidy(saved$fit, conf.int = TRUE)[names(saved$tidy)], saved$tidy)
    predicted <- predict(saved$fit, saved$newdata, type = "population")
    expect_equal(predicted$estimate, saved$predicted, tolerance = 1e-6)
    expect_equal(fitted(saved$fit), saved$fitted, tolerance = 1e-6)
    expect_output(print(summary(saved$fit)), "people")
    expect_s3_class(plot(saved$fit), "ggplot")
    expect_length(simulate(saved$fit, seed = 1), length(simulate(fit, seed = 1)))
    expect_named(coef(suppressWarnings(update(saved$fit))), saved$tidy$term)
  }
})

for_each_model("a fit of format 1 goes through every method", function(case, fit) {
  fit <- readRDS(test_path("fixtures", paste0(case$model, "-format-1.rds")))$fit
  for (call in method_calls(case$model)) expect_no_error(suppressWarnings(quietly(eval(call))))
  if (case$model != "membership") expect_equal(coef(update(fit)), coef(fit), tolerance = 1e-3)
})

test_that("a fit of format 1 keeps the defaults that it was made with", {
  read <- function(model) readRDS(test_path("fixtures", paste0(model, "-format-1.rds")))$fit
  curved <- update(read("mixture"), . ~ . + I(time^2))
  expect_true("I(time^2)" %in% names(coef(curved)))
  expect_equal(update(read("progression"), rate = ~status)$rate_origin, 0)
})
