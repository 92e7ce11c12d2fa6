test_that("every method refuses an argument that it does not know", {
  fits <- lapply(model_cases, function(case) case$fit(case$data))
  one <- update(fits$mixture, classes = 1)
  progression <- fit_clinic(clinic_subset(200))
  objects <- c(fits, lapply(fits, summary), list(
    compare_classes(one, 1:2), lmr_test(one, fits$mixture), class_table(fits$mixture, ~educ),
    bootstrap_lrt(one, fits$mixture, 2), select_covariates(progression, level = ~sex),
    quietly(compare_timescales(progression, ~cdr)), membership_priors(), ordinal_score(),
    membership(fits$membership), predictive_check(fits$membership, replicates = 3),
    compare_profiles(fits$membership, 2, replicates = 3), class_predictors(fits$mixture, ~male),
    trial_power(progression, 20, c(0, 6, 12), 0.2, replicates = 2)
  ))
  methods <- getNamespaceInfo("cogtraj", "S3methods")
  # emmeans passes every option of its own to its two, and the rest are not for users to call.
  exempt <- paste0(
    "^[[$]|^(recover_data|emm_basis|upgrade_fit|possibilities|display|result_rows)$|_contents$|",
    "_(people|arguments|kinds|columns|scores|events|cohort|indices|refitter|design)$"
  )
  methods <- paste(methods[, 1], methods[, 2], sep = ".")[!grepl(exempt, methods[, 1])]
  expect_gt(length(methods), 70)
  for (method in methods) {
    served <- Filter(function(x) any(endsWith(method, paste0(".", class(x)))), objects)
    expect_gt(length(served), 0, label = method)
    for (object in served) {
      generic <- sub(paste0("[.](", paste(class(object), collapse = "|"), ")$"), "", method)
      call <- get0(generic, mode = "function") %||% get(method)
      expect_error(call(object, misspelt = 1), "misspelt", class = "cogtraj_error", info = method)
    }
  }
})

test_that("an argument that has no effect in a call is refused", {
  fits <- lapply(model_cases, function(case) case$fit(case$data))
  calls <- alist(
    time = plot(fits$mixture, "starts", time = "time"),
    people = plot(fits$mixture, "means", people = 5),
    level = plot(fits$progression, level = 0.5),
    by = plot(fits$progression, "residuals", by = "id"),
    state = plot(fits$membership, state = "MCI"), ids = plot(fits$membership, "trace", ids = 1),
    level = predict(fits$mixture, level = 0.9), level = predict(fits$progression, level = 0.9),
    level = predict(fits$membership, interval = "none", level = 0.9),
    outcome = predict(fits$membership, type = "landmarks", outcome = "survival"),
    sigma = VarCorr(fits$mixture, 2), slopes = update(fits$progression, slopes = 3),
    origin = update(fits$membership, survival = NULL, origin = 60),
    dfcom = tidy(fits$mixture, dfcom = 3), test = compare_classes(fits$mixture, 2, test = "lmr"),
    finals = update(fits$mixture, starts = 5, finals = 6),
    offset = update(fits$mixture, mixture = ~ time + offset(educ)),
    exponentiate = tidy(fits$progression, exponentiate = TRUE),
    joined = class_table(fits$mixture, ~ educ * male)
  )
  for (i in seq_along(calls)) expect_input_error(eval(calls[[i]]), names(calls)[i])
  # What an earlier call needed does not stand in the way of a change.
  expect_false(suppressWarnings(update(fits$membership, survival = NULL))$model$survival)
})

for_each_model("scores in new data are used by default", function(case, fit) {
  rows <- rev(seq_len(nrow(case$data)))
  new <- case$data[rows, ]
  expect_equal(predict(fit, new)$estimate, fitted(fit)[rows], tolerance = 1e-6)
  expect_equal(residuals(fit, newdata = new), residuals(fit)[rows], tolerance = 1e-6)
  expect_equal(augment(fit, new)$.resid, residuals(fit)[rows], tolerance = 1e-6)
  population <- predict(fit)$estimate
  expect_equal(predict(fit, new[names(new) != case$outcome])$estimate, population[rows])
  expect_equal(augment(fit, type = "population")$.fitted, population)
  expect_input_error(residuals(fit, newdata = new[names(new) != case$outcome]), case$outcome)
})

for_each_model("levels are honoured, and degrees of freedom count people", function(case, fit) {
  expect_equal(tidy(fit, conf.level = 0.8)$conf.low, unname(confint(fit, level = 0.8)[, 1]))
  expect_output(print(summary(fit, level = 0.8)), "80%")
  expect_equal(df.residual(fit), length(unique(case$data$id)) - length(coef(fit)))
  expect_equal(glance(fit)$df.residual, df.residual(fit))
})

test_that("tidy() gives ratios, fixed effects and other standard errors on request", {
  fit <- quick_mixture(membership = ~male)
  table <- tidy(fit, conf.int = TRUE, exponentiate = TRUE)
  odds <- grepl("membership", table$term)
  expect_equal(table$exponentiated, odds)
  expect_equal(table$estimate, unname(ifelse(odds, exp(coef(fit)), coef(fit))))
  expect_equal(table$conf.low[odds], unname(exp(confint(fit)[odds, 1])))
  expect_equal(tidy(fit, effects = "ran_pars")$term, grep("var|cov", table$term, value = TRUE))
  expect_equal(tidy(fit, vcov = 4 * vcov(fit))$std.error, 2 * table$std.error)

  rates <- tidy(fit_clinic(rate = ~sex), exponentiate = TRUE)
  expect_equal(rates$term[rates$exponentiated], "rate:sexmale")
})

test_that("emmeans follows sampling weights and a given covariance", {
  skip_if_not_installed("emmeans")
  data <- transform(mixture_cohort(), weight = 1 + 4 * male)
  fit <- quick_mixture(data, cognition ~ factor(male), ~1, ~1, weights = "weight")
  overall <- function(...) summary(emmeans::emmeans(fit, ~1, weights = "proportional", ...))
  expect_equal(overall()$emmean, weighted.mean(predict(fit)$estimate, data$weight))
  expect_equal(overall(vcov. = 4 * vcov(fit))$SE, 2 * overall()$SE)
})

test_that("criteria compare only fits of the same scores", {
  data <- with_value(mixture_cohort(), "dose", c(2, 30), NA)
  fit <- quick_mixture(data)
  gaps <- quietly(update(fit, . ~ . + dose))
  for (compare in c(AIC, BIC, anova)) {
    expect_input_error(compare(fit, gaps), "without the rows")
    expect_input_error(compare(fit, update(fit, I(2 * cognition) ~ .)), "different outcomes")
    expect_input_error(compare(fit, update(fit, weights = "weight")), "weights")
  }
  same <- update(fit, data = data[-c(2, 30), ])
  expect_equal(AIC(same, gaps, k = 3)$AIC, c(AIC(same, k = 3), AIC(gaps, k = 3)))
  line <- lm(cognition ~ time, data)
  expect_equal(AIC(fit, line)["line", "AIC"], AIC(line))
  expect_input_error(BIC(fit, line), "some count people")
})

test_that("other packages' formulas get advice that works", {
  data <- transform(mixture_cohort(), other = cognition^2)
  fit <- function(formula = cognition ~ time, ...) growth_mixture(formula, data, ..., classes = 1)
  error <- expect_input_error(fit(cognition ~ time + (time | id), "id"), "random = ~time")
  expect_named(ranef(with_offered(error, "^random", fit)), c("id", "class", "(Intercept)", "time"))

  error <- expect_input_error(fit(cognition + other ~ time, "id"), "total")
  expect_true(fit(reformulate("time", str2lang(offered(error, "^I"))), "id")$converged)
  clinic <- clinic_subset()
  error <- expect_input_error(fit_clinic(clinic, adas + mmse ~ month), "several")
  both <- quietly(fit_clinic(clinic, reformulate("month", str2lang(offered(error, "^cbind")))))
  expect_equal(both$model$outcomes, c("adas", "mmse"))
})
