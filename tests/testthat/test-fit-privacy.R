with_secrets <- function(data) {
  data <- cbind(data, address = "12 Elm Road", spare = data$id %% 7 + 0.123)
  replace(data, "id", list(paste0("patient-", data$id)))
}

for_each_model("a saved fit holds only the columns that its model uses", function(case, fit) {
  data <- with_secrets(case$data)
  fit <- case$fit(data)
  for (object in list(fit, summary(fit), plot(fit))) {
    expect_false(is_saved_with(object, "Elm Road") || is_saved_with(object, data$spare[1]))
  }
  expect_true(is_saved_with(fit, "patient-"))
  expect_false(is_saved_with(summary(fit), "patient-"))
  expect_equal(capture.output(reloaded(summary(fit))), capture.output(summary(fit)))
  named <- tibble::as_tibble(data)
  names(named[[case$time]]) <- data$address
  expect_false(is_saved_with(case$fit(named), "Elm Road"))
  expect_equal(augment(fit)$address, data$address)

  saved <- reloaded(fit)
  expect_null(augment(saved)[["address"]])
  expect_equal(augment(saved, data = data), augment(fit))
  expect_input_error(augment(saved, data = data[-1, ]), "rows that the model")
  expect_identical(published(suppressWarnings(update(saved))), published(fit))
})

test_that("a table that a formula takes a constant from is not saved", {
  cohort <- with_secrets(model_cases$mixture$data)
  fit <- growth_mixture(cognition ~ I(time - mean(cohort$time)), cohort, "id", classes = 1)
  expect_false(is_saved_with(fit, "Elm Road"))
  expect_equal(predict(reloaded(fit), cohort), predict(fit, cohort))
  expect_equal(coef(update(fit)), coef(fit))

  centred <- function(x) x - mean(cohort$time)
  expect_input_error(growth_mixture(cognition ~ centred(time), cohort, "id", 1), "outside")
})

test_that("the unused levels of an id are not saved", {
  data <- transform(model_cases$mixture$data, id = factor(paste0("patient-", id, "-")))
  fit <- model_cases$mixture$fit(data[data$id != data$id[1], ])
  expect_false(is_saved_with(fit, as.character(data$id[1])))
})

test_that("further variables are within reach until a fit is saved, and are then asked for", {
  asks <- function(fit, data, use) {
    expect_input_error(use(reloaded(fit)), "Give the cohort as `data`")
    expect_equal(use(reloaded(fit), data = data), use(fit))
  }
  autopsy <- simulated_autopsy[simulated_autopsy$id <= 150, ]
  mixture <- growth_mixture(cognition ~ time, autopsy, "id", seed = 1, starts = 20)
  asks(mixture, autopsy, function(fit, ...) coef(update(fit, . ~ . + educ, ...)))
  by_person <- autopsy[rev(which(!duplicated(autopsy$id))), c("id", "educ")]
  asks(mixture, by_person, function(fit, ...) class_table(fit, ~educ, ...))
  expect_input_error(class_table(mixture, ~educ, data = by_person[-1, ]), "lacks 1", "150")

  clinic <- clinic_subset(200)
  progression <- fit_clinic(clinic)
  asks(progression, clinic, function(fit, ...) select_covariates(fit, level = ~sex, ...)$path)
  asks(progression, clinic, function(fit, ...) c(quietly(compare_timescales(fit, ~cdr, ...))))
  asks(progression, clinic, function(fit, ...) plot(fit, by = "sex", ...)$data)

  women <- function(cohort) sum(cohort$female)
  asks(quick_membership(few_people()), few_people(), function(fit, ...) {
    predictive_check(fit, women, replicates = 5, seed = 1, ...)
  })
})

test_that("what a fit can reach is let go with the fit", {
  count <- function() {
    for (pass in 1:2) gc()
    length(held_values)
  }
  before <- count()
  fit <- fit_clinic()
  expect_equal(count(), before + 1)
  rm(fit)
  expect_equal(count(), before)
})

test_that("no table hides people's data", {
  autopsy <- with_secrets(model_cases$mixture$data)
  classes <- compare_classes(model_cases$mixture$fit(autopsy), 1:2)
  community <- with_secrets(few_people())
  profiles <- compare_profiles(quick_membership(community), 1:2, replicates = 5)
  clinic <- with_secrets(clinic_subset(200))
  timescales <- quietly(compare_timescales(fit_clinic(clinic), ~hippocampus))
  for (table in list(classes, classes[2, ], profiles, timescales)) {
    expect_false(is_saved_with(table, "patient-"))
    for (value in c(autopsy$cognition[5], na.omit(clinic$hippocampus)[1])) {
      expect_false(is_saved_with(table, value))
    }
    expect_length(capture.output(write.csv(table)), nrow(table) + 1)
    expect_equal(capture.output(print(reloaded(table))), capture.output(print(table)))
  }
  expect_equal(nrow(membership(classes$fit[[2]])), length(unique(autopsy$id)))
  expect_true(is_saved_with(classes$fit[["2"]], "patient-"))
  expect_equal(coef(reloaded(classes)$fit[[2]]), coef(classes$fit[[2]]))
  saved <- reloaded(classes)$fit
  expect_equal(BIC(saved[[1]], saved[[2]])$BIC, classes$BIC)
  expect_input_error(plot(reloaded(timescales)), "again")
})

for_each_model("a stripped fit holds nobody, and serves new people", function(case, fit) {
  data <- with_secrets(case$data)
  fit <- case$fit(data)
  shared <- reloaded(strip_data(fit))
  expect_false(is_saved_with(shared, "patient-"))
  sizes <- rapply(unclass(shared), NROW, how = "unlist")
  expect_false(any(sizes %in% fit$cohort$size))

  new <- data[data$id %in% unique(data$id)[2:3], ]
  stage <- if (case$model == "progression") disease_time else membership
  uses <- list(
    coef, vcov, confint, tidy, glance, nobs, df.residual,
    function(x) capture.output(print(x), print(summary(x))), function(x) stage(x, new),
    function(x) predict(x, new), function(x) predict(x, new, "population"),
    function(x) augment(x, new), function(x) residuals(x, newdata = new),
    function(x) published(suppressWarnings(update(x, data = data)))
  )
  for (use in uses) expect_equal(use(shared), use(fit))
})

for_each_model("no method of a stripped fit answers differently", function(case, fit) {
  shared <- strip_data(fit)
  for (call in method_calls(case$model)) {
    answer <- function(fit) suppressWarnings(quietly(eval(call)))
    found <- tryCatch(answer(shared), cogtraj_error_input = identity)
    if (inherits(found, "error")) {
      expect_match(conditionMessage(found), "holds no data", info = deparse1(call))
    } else {
      expect_equal(found, answer(fit), info = deparse1(call))
    }
  }
})
