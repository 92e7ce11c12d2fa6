test_that("print and summary show the diagnostics that posterior computes", {
  fit <- community_fit()
  expected <- posterior::summarise_draws(posterior::as_draws(fit))
  table <- summary(fit, level = 0.9)$parameters
  expect_equal(table, as.data.frame(expected)[c(2:4, 6:10)], ignore_attr = TRUE)
  expect_identical(rownames(table)[c(1, 4, 7, 10, 13, 30)], c(
    "trajectory[(Intercept),1]", "trajectory[age,1]", "gap[1,1]", "shape[1]", "scale[1]",
    "membership[apoe4,3]"
  ))
  expect_output(print(fit), sprintf("R-hat %.3f.*divergences: 0", max(table$rhat)))
  expect_output(print(summary(fit)), "ess_tail")
  expect_identical(glance(fit)$ess_bulk, min(table$ess_bulk))
  expect_equal(tidy(fit, conf.int = TRUE, conf.level = 0.9)$conf.low, table$lower)
  expect_identical(dimnames(confint(fit, "shape[2]")), list("shape[2]", c("2.5 %", "97.5 %")))
})

test_that("bayesplot takes a fit", {
  skip_if_not_installed("bayesplot")
  fit <- community_fit()
  statistics <- bayesplot::nuts_params(fit)
  expect_s3_class(bayesplot::mcmc_trace(fit, "shape[1]", np = statistics), "ggplot")
  expect_s3_class(bayesplot::mcmc_nuts_energy(statistics), "ggplot")
  expect_equal(bayesplot::mcmc_intervals_data(fit)$m, unname(coef(fit)))
})

drawn <- function(plot) ggplot2::ggplot_build(plot)$data

test_that("plots draw the predictions", {
  fit <- community_fit()
  lines <- drawn(plot(fit))[[2]]
  expect_equal(as.vector(tapply(lines$y, paste(lines$PANEL, lines$x), sum)), rep(1, 240))

  pattern <- data.frame(white = 1, college = 0, hypertension = 1, apoe4 = 1)
  line <- drawn(plot(fit, "patterns", pattern))[[2]]
  expect_equal(line$y, predict(fit, data.frame(pattern, age = line$x))$estimate)
  expect_identical(max(drawn(plot(fit, "patterns"))[[2]]$group), 5L)

  line <- drawn(plot(fit, "individuals", ids = 4, state = "MCI"))[[2]]
  person <- simulated_community[simulated_community$id == 4, ]
  rows <- rbind(transform(person[rep(1, 80), ], age = line$x, diagnosis = NA), person)
  expect_equal(line$y, predict(fit, rows, "individual")$prob_MCI[1:80])
  expect_identical(max(drawn(plot(fit, "individuals"))[[2]]$group), 4L)

  line <- drawn(plot(fit, "survival"))[[2]][1:80, ]
  survival <- predict(fit, data.frame(age = line$x), "profile", "survival", profile = 1)
  expect_equal(line$y, survival$estimate)
  expect_setequal(drawn(plot(fit, "effects"))[[2]]$x, membership_effects(fit)$estimate)
  expect_identical(nrow(drawn(plot(fit, "simplex"))[[2]]), 652L)
  expect_true(all(drawn(plot(fit, "trace", parameters = "gap[1,2]"))[[1]]$y %in% fit$draws[, , 8]))
})

test_that("plots that a fit cannot give are refused", {
  two <- quick_membership(few_people(40), draws = 20)
  expect_equal(sum(drawn(plot(two, "simplex"))[[1]]$count), 40)
  refused <- function(code, pattern) expect_error(code, pattern, class = "cogtraj_error_input")
  refused(plot(two, "survival"), "no survival")
  refused(plot(two, "patterns"), "no covariates")
  refused(plot(two, "individuals", ids = 999), "999")
  refused(plot(two, "trace", parameters = "x"), "no parameter")
  refused(plot(two, newdata = few_people()), "one row")
})

test_that("a saved fit predicts as before, and holds nothing of its caller", {
  fit <- local({
    secret <- "do not keep me"
    quick_joint(few_people(40), formula = diagnosis ~ age, draws = 20)
  })
  bytes <- serialize(fit, NULL)
  expect_length(grepRaw("do not keep me", bytes), 0)
  expect_identical(membership(unserialize(bytes)), membership(fit))
})

test_that("a real series of ordered states converges", {
  skip_if_not_installed("lcmm")
  fit <- suppressMessages(
    mixed_membership(HIER ~ age, lcmm::paquid, "ID", profiles = 2, membership = ~CEP, seed = 1)
  )
  expect_true(fit$converged)
  expect_identical(fit$states[fit$end_state], "3")
})

test_that("log_lik() works when brms or rstanarm has masked it with the generic of rstantools", {
  skip_if_not_installed("rstantools")
  fit <- model_cases$membership$fit(model_cases$membership$data)
  expect_identical(eval(quote(rstantools::log_lik(fit)), list(fit = fit), baseenv()), log_lik(fit))
})
