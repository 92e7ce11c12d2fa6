cohort <- latent_cohort()
clinic <- draw_curve_cohort(function(time) 24 - 3 * exp(time / 90), 90, brownian = 0.25)
fit_case <- function(name, ..., case = family_cases[[name]]) {
  data <- cbind(cohort, y = case$read(cohort$latent))
  growth_mixture(y ~ time + male, data, "id", family = case$family, starts = 10, seed = 1, ...)
}
bounded <- fit_case("bounded", random = ~time)
censored <- fit_clinic(transform(clinic, adas = pmin(pmax(round(adas), 8), 22)))

test_that("population means and prediction intervals are those of simulated people", {
  rows <- data.frame(id = rep(1:5000, each = 2), time = c(1, 4), male = 1)
  for (name in c("censored", "spline", "beta", "bounded", "ordinal")) {
    fit <- if (name == "bounded") bounded else fit_case(name, covariance = "shared")
    drawn <- matrix(simulate(fit, seed = 1, newdata = rows)$sim_1, 2)
    found <- predict(fit, rows[1:2, ], interval = "prediction", level = 0.8)
    errors <- apply(drawn, 1, sd) / sqrt(5000)
    expect_lt(max(abs(rowMeans(drawn) - found$estimate) / errors), 4, label = name)
    expect_equal(found$sd, apply(drawn, 1, sd), tolerance = 0.04)
    expect_lt(max(rowMeans(drawn < found$lower), rowMeans(drawn > found$upper)), 0.115)
    expect_gt(min(rowMeans(drawn <= found$lower), rowMeans(drawn >= found$upper)), 0.08)
  }
})

test_that("a person's forecast in a growth mixture is the mean of the slow model's", {
  person <- data.frame(id = 1, time = c(0, 1, 2, 6), male = 0, y = c(18, 20, 15, NA))
  chances <- vapply(0:20, function(score) {
    sum(slow_family_mixture(bounded, replace(person, "y", list(c(18, 20, 15, score)))))
  }, 0)
  found <- predict(bounded, person, interval = "prediction")[4, ]
  expect_equal(found$estimate, weighted.mean(0:20, chances), tolerance = 2e-3)
  limits <- findInterval(c(0.025, 0.975), cumsum(proportions(chances)))
  expect_lte(max(abs(c(found$lower, found$upper) - limits)), 1)
})

test_that("a person's stage and forecast in a progression model are the slow model's", {
  for (scores in list(c(22, 22, 22), c(22, 19, 14), c(9, 8, 8))) {
    person <- data.frame(id = 1, month = c(0, 12, 24, 72), adas = c(scores, NA))
    person$status <- factor("middle", levels(clinic$status))
    slow <- slow_family_progression(censored, person)
    mass <- proportions(slow$mass)
    stage <- coef(censored)[["stage:statusmiddle"]] + sum(colSums(mass) * slow$shifts)
    expect_equal(disease_time(censored, person)$estimate, stage, tolerance = 2e-3)
    noise <- coef(censored)[["sd:noise"]] * qnorm(ppoints(200))
    moment <- function(power) {
      mean(vapply(noise, function(e) sum(mass * pmin(pmax(slow$path + e, 8), 22)^power), 0))
    }
    found <- predict(censored, person, interval = "prediction")[4, ]
    expect_equal(found$estimate, moment(1), tolerance = 2e-3)
    expect_equal(found$sd, sqrt(moment(2) - moment(1)^2), tolerance = 0.05)
    latent <- predict(censored, person, scale = "latent")$estimate[4]
    expect_equal(latent, sum(mass * slow$path), tolerance = 5e-3)
  }
})

test_that("nothing leaves the score's range, however far ahead", {
  rows <- list(
    data.frame(id = 1, time = c(0, 1, 30, -30), male = 0, y = c(20, 3, NA, NA)),
    data.frame(id = 1, month = c(0, 12, 600, 6000), status = "late", adas = c(22, 9, NA, NA))
  )
  for (i in 1:2) {
    fit <- list(bounded, censored)[[i]]
    range <- list(c(0, 20), c(8, 22))[[i]]
    is_within <- function(x) all(x >= range[1] & x <= range[2])
    for (type in c("population", "individual")) {
      for (interval in c("confidence", "prediction")) {
        found <- predict(strip_data(fit), rows[[i]], type, interval)
        expect_true(is_within(found[grep("^(estimate|lower|upper)", names(found))]))
        expect_true(all(found$lower <= found$upper))
      }
    }
    expect_true(is_within(simulate(fit, 2, seed = 1)))
    expect_false(is_within(simulate(fit, 2, seed = 1, scale = "latent")))
  }
})

test_that("a Gaussian score on a grid has its forecasts limited, unless it is asked for", {
  data <- transform(clinic, adas = round(adas))
  fit <- fit_clinic(data)
  plain <- update(fit, family = "gaussian")
  expect_identical(coef(fit), coef(plain))
  person <- data.frame(id = 1, month = c(0, 12, 300), status = "middle", adas = c(18, 17, NA))
  found <- predict(fit, person, interval = "prediction")
  free <- predict(plain, person, interval = "prediction")
  expect_identical(found$limited, c(FALSE, FALSE, TRUE))
  expect_null(free$limited)
  compared <- c("estimate", "lower")
  expect_equal(found[1:2, compared], free[1:2, compared], tolerance = 1e-4)
  expect_equal(found$lower[3], min(data$adas))
  # The mean of the limited scores, where the limited mean would be the least score.
  expect_lt(free$estimate[3], min(data$adas))
  expect_gt(found$estimate[3], min(data$adas))
})

test_that("a confidence interval allows for every parameter, the link's too", {
  fit <- fit_case("ordinal", classes = 1)
  row <- data.frame(id = 1, time = 3, male = 0)
  mean_score <- function(change) {
    fit$coefficients <- fit$coefficients + change
    sum(vapply(0:3, function(y) y * sum(slow_family_mixture(fit, cbind(row, y))), 0))
  }
  slopes <- finite_gradient(mean_score, numeric(length(coef(fit))))
  found <- predict(fit, row, interval = "confidence")
  expect_equal(found$estimate, mean_score(0), tolerance = 1e-6)
  expect_equal(found$sd, sqrt(drop(slopes %*% vcov(fit) %*% slopes)), tolerance = 1e-4)

  skip_if_not_installed("emmeans")
  means <- function(...) summary(emmeans::emmeans(fit, ~1, at = as.list(row[-1]), ...))
  expect_equal(c(means()$emmean, means()$SE), c(found$estimate, found$sd))
  expect_equal(means(scale = "latent")$emmean, predict(fit, row, scale = "latent")$estimate)
})

test_that("randomised residuals of a true model are normal, and the same each time", {
  data <- latent_cohort(500)
  data$y <- findInterval(withr::with_seed(1, data$time + rnorm(nrow(data), 0, 2)), c(0, 1, 4))
  fit <- growth_mixture(y ~ time, data, "id", 1, random = ~0, seed = 1)
  standard <- residuals(fit, scale = "latent") / sqrt(coef(fit)[["var(residual)"]])
  expect_gt(ks.test(standard, "pnorm")$p.value, 0.01)
  expect_identical(residuals(fit, scale = "latent"), residuals(fit, scale = "latent"))

  inside <- !censored$data$adas %in% c(8, 22)
  latent <- residuals(censored, scale = "latent") + fitted(censored, scale = "latent")
  expect_equal(latent[inside], censored$data$adas[inside])
  expect_true(all(latent[censored$data$adas == 22] > 22))
})

test_that("every method serves a fit with a family, whatever the threads", {
  cohort$educ <- cohort$id %% 5
  fits <- list(
    mixture = growth_mixture(
      y ~ time, transform(cohort, y = family_cases$ordinal$read(latent)), "id",
      starts = 10, seed = 1
    ),
    progression = censored
  )
  for (model in names(fits)) {
    fit <- fits[[model]]
    for (call in method_calls(model)) expect_no_error(quietly(eval(call)))
    expect_identical(coef(update(fit, threads = 1)), coef(fit))
    expect_s3_class(ggplot2::ggplot_build(plot(strip_data(reloaded(fit)), "link")), "ggplot_built")
  }
  expect_error(plot(fit_clinic(), "link"), "no link")
})

test_that("class curves and the check plot are in points, and follow the observed means", {
  means <- ggplot2::layer_data(plot(bounded, "means"), 1)
  expect_true(all(means$ymin >= 0 & means$ymax <= 20 & means$ymin < means$ymax))
  expect_lt(min(ggplot2::layer_data(plot(bounded, "means", scale = "latent"), 2)$y), 0)
  points <- plot(bounded, "observed")$data
  first <- cohort$time == 0
  expect_equal(
    points$observed[points$time == 0][1],
    weighted.mean(bounded$data$y[first], membership(bounded)$class1)
  )
  expect_gt(mean(points$predicted > points$lower & points$predicted < points$upper), 0.8)
})

test_that("a curve's band narrows as it settles on the floor", {
  rows <- data.frame(month = seq(0, 200, 5), status = "late")
  data <- transform(clinic, adas = pmin(pmax(round(adas), 8), 22))
  for (fit in list(censored, fit_clinic(data, family = bounded_score(8, 22, 3)))) {
    found <- predict(fit, rows, interval = "confidence")
    expect_lt(max(found$upper - found$lower), 3)
    expect_lt(max(found$upper[found$estimate < 8.01]), 8.2)
    expect_equal(found$upper[1] - found$lower[1], 3.92 * found$sd[1], tolerance = 0.05)
  }
})

test_that("mean scores use each level's own residual variance", {
  data <- transform(mixture_cohort(100), site = factor(id %% 5 == 0))
  noise <- withr::with_seed(1, rnorm(nrow(data), 0, 3)) * (data$site == "TRUE")
  data$grade <- findInterval(data$cognition + noise, c(-0.5, 0, 0.3))
  fit <- growth_mixture(
    grade ~ time + site, data, "id", 1, random = ~1, residual_by = "site", family = ordinal_score()
  )
  curve <- class_curves(fit)[5, ]
  by_site <- predict(fit, data.frame(time = curve$time, site = factor(c(FALSE, TRUE))))$estimate
  expect_equal(curve$estimate, sum(c(0.8, 0.2) * by_site))
  expect_false(".resid" %in% names(augment(fit, scale = "latent")))
  skip_if_not_installed("emmeans")
  means <- emmeans::emmeans(fit, ~site, at = list(time = curve$time))
  expect_equal(summary(means)$emmean, by_site)
})
