for_each_model("the generics agree with each other", function(case, fit) {
  terms <- names(coef(fit))
  expect_false(anyDuplicated(terms) > 0)
  expect_equal(dimnames(vcov(fit)), list(terms, terms))
  intervals <- confint(fit, level = 0.9)
  expect_equal(dimnames(intervals), list(terms, c("5 %", "95 %")))
  expect_true(all(intervals[, 1] < coef(fit) & coef(fit) < intervals[, 2], na.rm = TRUE))
  expect_equal(confint(fit, terms[2], 0.9), intervals[2, , drop = FALSE])
  expect_input_error(confint(fit, "absent"), "absent")
  expect_equal(nobs(fit), nrow(case$data))
  expect_equal(all.vars(formula(fit))[1], case$outcome)
  expect_output(print(fit), "people")
  expect_output(print(summary(fit)), "people")
  expect_s3_class(plot(fit), "ggplot")
})

for_each_model("the tidiers follow broom's conventions", function(case, fit) {
  table <- tidy(fit, conf.int = TRUE)
  expect_s3_class(table, "tbl_df")
  expect_equal(table$estimate, unname(coef(fit)))
  expect_equal(cbind(table$conf.low, table$conf.high), unname(confint(fit)))
  expect_equal(c(glance(fit)$nobs, glance(fit)$converged), c(nobs(fit), fit$converged))
  expect_equal(as.data.frame(augment(fit)[names(case$data)]), case$data)
  expect_equal(augment(fit)$.fitted, fitted(fit))
  newdata <- case$data[3:1, ]
  expect_equal(augment(fit, newdata = newdata)$.fitted, predict(fit, newdata)$estimate)
})

for_each_model("modelsummary makes a table", function(case, fit) {
  skip_if_not_installed("modelsummary")
  table <- modelsummary::modelsummary(fit, output = "data.frame", fmt = 3)
  expect_true(all(sprintf("%.3f", abs(coef(fit))) %in% sub("^[-\u2212]", "", table[[4]])))
})

for_each_model("mice pools fits by Rubin's rules", function(case, fit) {
  skip_if_not_installed("mice")
  fits <- list(fit, case$fit(case$data[-(1:2), ]))
  if (case$model == "mixture") fits <- align_classes(fits)
  estimates <- sapply(fits, coef)
  within <- rowMeans(sapply(fits, function(each) diag(vcov(each))))
  pooled <- mice::pool(fits)$pooled
  expect_equal(pooled$estimate, unname(rowMeans(estimates)))
  expect_equal(pooled$t, unname(within + 1.5 * apply(estimates, 1, var)))
})

for_each_model("shuffled rows and relabelled people give the same fit", function(case, fit) {
  rows <- withr::with_seed(1, sample(nrow(case$data)))
  data <- case$data[rows, ]
  data$id <- paste0("{", -data$id, "}`")
  other <- case$fit(tibble::as_tibble(data))
  expect_identical(published(other), published(fit))
  expect_equal(fitted(other), fitted(fit)[rows])
  expect_equal(residuals(other), residuals(fit)[rows])
})

for_each_model("rows that were not used are counted, and get NA", function(case, fit) {
  data <- case$data[c(1, seq_len(nrow(case$data)), NA), ]
  data[[case$outcome]][1] <- NA
  expect_message(other <- case$fit(data), "2 rows and 0 people", class = "cogtraj_message_rows")
  expect_identical(published(other), published(fit))
  expect_equal(fitted(other), c(NA, fitted(fit), NA))
  expect_equal(residuals(other), c(NA, residuals(fit), NA))
  expect_equal(model.frame(other)[names(case$data)], case$data, ignore_attr = "row.names")
  expect_output(print(other), "dropped")
})

for_each_model("a covariate may be given on one row per person", function(case, fit) {
  data <- with_value(case$data, case$covariate, duplicated(case$data$id), NA)
  expect_message(other <- case$fit(data), "Filled in")
  expect_identical(published(other), published(fit))
})

for_each_model("predictions follow the rows of new data", function(case, fit) {
  all_rows <- predict(fit, case$data, type = "population")
  expect_equal(nrow(all_rows), nrow(case$data))
  rows <- rev(which(case$data$id %in% unique(case$data$id)[c(2, 9)]))
  expect_equal(predict(fit, case$data[rows, ], "population")$estimate, all_rows$estimate[rows])
  expect_equal(nrow(predict(fit, case$data[5, ])), 1)
  expect_input_error(predict(fit, with_value(case$data, case$time, 2, "n/a")), case$time, "n/a")
})

for_each_model("names that look like markup or code stay text", function(case, fit) {
  odd <- c("{stop('a')} \u00e9 \"y\"", "stop(`t`) {?s}")
  data <- case$data
  names(data)[match(c(case$outcome, case$time), names(data))] <- odd
  rename <- function(code) {
    names <- setNames(lapply(odd, as.name), c(case$outcome, case$time))
    if (inherits(code, "formula")) eval(do.call(substitute, list(code, names))) else code
  }
  arguments <- c(lapply(fit$arguments, rename), list(data = data))
  other <- suppressWarnings(do.call(class(fit)[1], arguments))
  expect_equal(unname(coef(other)), unname(coef(fit)))
  expect_output(print(summary(other)), "{stop('a')}", fixed = TRUE)
  expect_s3_class(ggplot2::ggplot_build(plot(other)), "ggplot_built")
  expect_equal(predict(other, data)$estimate, predict(fit, case$data)$estimate)
})

for_each_model("update() works on a fit that was made inside a function", function(case, fit) {
  inner <- lapply(list(case$data), function(local_data) case$fit(local_data))[[1]]
  fewer <- case$data[-(1:3), ]
  expect_identical(published(suppressWarnings(update(inner))), published(fit))
  updated <- suppressWarnings(update(inner, data = fewer))
  expect_identical(published(updated), published(case$fit(fewer)))
  expect_input_error(update(inner, nonsense = 1), "nonsense")
})

for_each_model("set.seed() fixes the fit, at the cost of one draw", function(case, fit) {
  run <- function(seed) {
    withr::with_seed(3, list(published(case$fit(case$data, seed = seed)), runif(1)))
  }
  expect_identical(run(NULL), run(NULL))
  expect_equal(run(NULL)[[2]], withr::with_seed(3, c(resolve_seed(NULL), runif(1))[2]))
  expect_equal(run(1)[[2]], withr::with_seed(3, runif(1)))
})

test_that("update() takes formula changes that use the caller's constants", {
  case <- model_cases$mixture
  centre <- 2
  fit <- case$fit(case$data)
  updated <- update(fit, . ~ . - educ + I(educ - centre))
  expect_equal(coef(updated)[["I(educ - centre)"]], coef(fit)[["educ"]], tolerance = 1e-4)
})

test_that("Wald intervals stay in range on each scale", {
  z <- qnorm(0.975)
  links <- c("identity", "log", "logit", "atanh", "log")
  intervals <- wald_intervals(c(1, 2, 0.5, 0, 3), c(1, 1, 0.25, 1, NA), links, z)
  expect_equal(intervals[, 2], c(1 + z, 2 * exp(z / 2), plogis(z), tanh(z), NA))
})

test_that("an error names the call that the user made", {
  error <- expect_error(disease_progression(adas ~ absent, simulated_clinic, "id"))
  expect_equal(rlang::call_name(conditionCall(error)), "disease_progression")
})
