data <- mixture_cohort()
one <- quick_mixture(data, classes = 1)
two <- quick_mixture(data)

test_that("the Lo-Mendell-Rubin test gives Mplus's figures on paquid", {
  single <- suppressMessages(growth_mixture(
    MMSE ~ visit + I(visit^2), paquid_cohort(), "ID", 1, ~ visit + I(visit^2), ~visit,
    "shared", "shared", "visit", seed = 1, family = "gaussian"
  ))
  shared <- suppressMessages(update(single, classes = 2))
  own <- suppressMessages(update(shared, covariance = "class"))
  # From Mplus 8.4.
  found <- vapply(list(single, shared, own), logLik, 0)
  expect_equal(round(found, 3), c(-5582.021, -5432.434, -5190.860))
  expect_equal(round(c(glance(shared)$entropy, glance(own)$entropy), 3), c(0.867, 0.753))
  moments <- function(test) c(test$mean, test$sd)
  p_values <- function(test) round(c(test$p_value, test$adjusted_p_value), 4)
  expect_equal(moments(lmr_test(single, shared)), c(176.374, 232.109), tolerance = 1e-4)
  expect_equal(p_values(lmr_test(single, shared)), c(0.2084, 0.2202))
  test <- lmr_test(single, own)
  expect_equal(moments(test), c(-99.263, 243.106), tolerance = 1e-4)
  expect_equal(p_values(test), c(0.0006, 0.0006))
  expect_equal(round(c(test$statistic, test$adjusted_statistic), 3), c(782.323, 764.743))
  expect_equal(moments(lmr_test(single, own, "vuong")), c(2.720, 21.210), tolerance = 1e-4)
  expect_output(print(test), "p = 0.0006")
})

test_that("equal weights give a chi-square's tail", {
  for (value in c(0, 3, 20, 60)) {
    exact <- pchisq(value / 2, 5, lower.tail = FALSE)
    expect_lt(abs(chi_square_sum_tail(value, rep(2, 5)) - exact), 2e-7)
  }
})

test_that("fits that cannot be compared are refused", {
  refuses <- function(pattern, smaller, larger = two) {
    expect_error(lmr_test(smaller, larger), pattern, class = "cogtraj_error_input")
    expect_error(bootstrap_lrt(smaller, larger), pattern, class = "cogtraj_error_input")
  }
  refuses("same rows", update(one, data = data[-1, ]))
  refuses("one class more", two, one)
  refuses("fixed effects", update(one, . ~ . + educ))
  refuses("fixed effects", update(one, data = transform(data, age = educ)))
  refuses("random effects", one, update(two, random = ~1))
  refuses("residual_by", update(one, residual_by = "phase"))
  refuses("weights differ", update(one, weights = "weight"))
  refuses("variances", two, update(two, classes = 3, covariance = "shared"))
  refuses("class-specific", two, update(two, classes = 3, mixture = ~time))
  refuses("must be a fit", lm(cognition ~ time, data))
  weighted <- lapply(list(one, two), update, weights = "weight")
  expect_error(bootstrap_lrt(weighted[[1]], weighted[[2]]), "lmr_test")
  expect_lt(lmr_test(weighted[[1]], weighted[[2]])$p_value, 0.05)
})

test_that("anova tests only what a chi-square can", {
  table <- anova(one, two, update(two, . ~ . + educ))
  expect_equal(is.na(table$`Pr(>Chisq)`), c(TRUE, TRUE, FALSE))
  expect_equal(table$Df[3], 1)
})

test_that("the bootstrap is reproducible, and finds a real class", {
  test <- bootstrap_lrt(one, two, replicates = 19, seed = 1, threads = 1)
  expect_equal(test$p_value, 1 / 20)
  expect_equal(test$statistic, 2 * c(logLik(two) - logLik(one)))
  expect_true(all(test$replicates > 0 & test$replicates < 50))
  expect_identical(bootstrap_lrt(one, two, replicates = 19, seed = 1, threads = 2), test)
  expect_output(print(test), "0 of 19 replicates")
})

test_that("replicates agree with cohorts that are simulated and fitted one by one", {
  three <- update(two, classes = 3, starts = 200)
  inside <- bootstrap_lrt(two, three, replicates = 25, seed = 1)$replicates
  outside <- vapply(simulate(two, 25, seed = 2), function(outcome) {
    null <- update(two, data = transform(data, cognition = outcome))
    2 * c(logLik(suppressWarnings(update(null, classes = 3, starts = 150))) - logLik(null))
  }, 0)
  expect_gt(t.test(inside, outside)$p.value, 0.01)
})

test_that("replicates are drawn with a variance that is corrected as REML would correct it", {
  withr::local_seed(1)
  people <- data.frame(id = 1:40, level = rnorm(40), x = matrix(rnorm(40 * 12), 40))
  visits <- transform(people[rep(1:40, 5), ], score = level + rnorm(200, sd = 0.3))
  formula <- reformulate(paste0("x.", 1:12), "score")
  fit <- growth_mixture(formula, visits, "id", classes = 1)
  inputs <- mixture_inputs(fit$model, fit$cohort, fit$plan)
  corrected <- vapply(1:10, function(seed) {
    point <- mixture_remove_bias(inputs, mixture_point(fit), seed, execution(2))
    mixture_to_estimates(fit$model, point)[fit$model$table$block == "covariance"]
  }, numeric(1))
  restricted <- nlme::getVarCov(nlme::lme(formula, visits, ~ 1 | id))[1, 1]
  expect_lt(coef(fit)[["var((Intercept))"]], 0.7 * restricted)
  expect_equal(mean(corrected), restricted, tolerance = 0.08)
})

test_that("the correction keeps proportional covariances, and everything else, as they were", {
  fit <- update(two, covariance = "proportional")
  inputs <- mixture_inputs(fit$model, fit$cohort, fit$plan)
  point <- mixture_remove_bias(inputs, mixture_point(fit), 1, execution(2))
  corrected <- mixture_to_estimates(fit$model, point)
  moved <- fit$model$table$block == "covariance"
  expect_equal(corrected[!moved], unname(fit$estimates[!moved]))
  errors <- sqrt(diag(vcov(fit)))[fit$model$table$name[moved]]
  expect_true(all(abs(corrected - fit$estimates)[moved] < errors))
})

test_that("the bootstrap follows visits whose order differs between the fits", {
  smaller <- quick_mixture(data, cognition ~ 1, ~1, ~1, classes = 1)
  larger <- quick_mixture(data[rev(seq_len(nrow(data))), ], cognition ~ dose, ~1, ~1)
  rows <- match_visits(larger, smaller)
  expect_equal(smaller$cohort$rows[rows], nrow(data) + 1 - larger$cohort$rows)
  expect_true(all(bootstrap_lrt(smaller, larger, 5, seed = 1)$replicates < 40))
})

test_that("failed replicates are counted", {
  strict <- two
  strict$plan$min_class_size <- 50
  expect_warning(test <- bootstrap_lrt(one, strict, 12, seed = 1), "no proper solution")
  expect_equal(test$failed, sum(is.na(test$replicates)))
  expect_equal(test$p_value, 1 / (13 - test$failed))
})

test_that("classes are compared in one table that never gets worse", {
  table <- compare_classes(two, 1:4, test = "lmr")
  expect_false(is.unsorted(table$log_likelihood))
  expect_equal(table$BIC[1:2], c(BIC(one), BIC(two)))
  expect_equal(table$SABIC, -2 * table$log_likelihood + table$parameters * log(122 / 24))
  expect_equal(table$ICL[2] - table$BIC[2], 2 * (1 - table$entropy[2]) * 120 * log(2))
  expect_equal(table$smallest_class[2], mean(membership(two)$class == 2))
  expect_equal(table$lmr_p_value[1:2], c(NA, lmr_test(one, two)$adjusted_p_value), tolerance = 1e-4)
  expect_equal(coef(table[2:3, ]$fit[[1]]), coef(two), tolerance = 1e-5)
  expect_output(print(table), "BIC is lowest")
  expect_equal(nrow(ggplot2::layer_data(plot(table))), 16)
})

test_that("a number of classes with no proper solution gets an empty row and a reason", {
  strict <- update(one, control = list(min_class_size = 40))
  expect_warning(table <- compare_classes(strict, c(1, 3)), "3 classes")
  expect_equal(is.na(table$BIC), c(FALSE, TRUE))
  expect_output(print(table), "fewer than 40")
  expect_error(compare_classes(one, 1:30), class = "cogtraj_error_limit")
})

test_that("a socket cluster gives the threaded results", {
  skip_on_cran()
  skip_if_not_installed("future.apply")
  run <- function() {
    list(compare_classes(one, 2:3)$fit[[2]]$runs, bootstrap_lrt(one, two, 4, seed = 1))
  }
  threaded <- run()
  before <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(before))
  expect_identical(run(), threaded)
})

test_that("replicates do not depend on the score's unit when only one model has a serial part", {
  replicates <- function(unit) {
    data <- transform(mixture_cohort(60), cognition = unit * cognition)
    one <- growth_mixture(cognition ~ time, data, "id", 1, random = ~1, seed = 1)
    two <- suppressWarnings(update(one, classes = 2, serial = "ar1", starts = 10))
    suppressWarnings(bootstrap_lrt(one, two, 3, seed = 1))$replicates
  }
  found <- replicates(100)
  expect_true(all(found > 0 & found < 40))
  expect_equal(found, replicates(1), tolerance = 0.01)
})

test_that("the larger model of a bootstrap may have more covariates in its hazard", {
  one <- joint_mixture(survival = Surv(entry, exit, event) ~ 1, classes = 1)
  two <- update(one, classes = 2, survival = Surv(entry, exit, event) ~ male)
  found <- bootstrap_lrt(one, two, 2, seed = 1)$replicates
  expect_true(all(found > 0 & found < 40))
})
