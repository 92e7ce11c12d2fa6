data <- mixture_cohort()
fit <- quick_mixture(data)

test_that("every type of plot draws, for one class or several", {
  for (each in list(fit, quick_mixture(data, classes = 1, random = ~0))) {
    for (type in c("classes", "means", "individuals", "classification", "residuals", "starts")) {
      expect_no_warning(layer <- ggplot2::layer_data(plot(each, type)))
      expect_gt(nrow(layer), 0)
    }
  }
  expect_equal(max(ggplot2::layer_data(plot(fit, people = 5))$group), 10)
  expect_error(plot(fit, time = "dose"), "dose", class = "cogtraj_error_input")
})

test_that("a class's curve is the mean prediction for its members", {
  curve <- class_curves(fit)
  point <- curve[curve$class == 2, ][10, ]
  people <- transform(data[!duplicated(data$id), ], time = point$time)
  predicted <- predict(fit, people, "population")$estimate_class2
  expected <- weighted.mean(predicted, membership(fit)$class2)
  expect_equal(point$estimate, expected)
})

test_that("a squared time that was computed beforehand follows time", {
  stored <- quick_mixture(
    transform(data, square = time^2), cognition ~ time + square + age, ~ time + square
  )
  curve <- function(fit) class_curves(fit)$estimate
  expect_equal(curve(stored), curve(fit), tolerance = 1e-5)
})

test_that("time as a category is drawn at its own values", {
  data$wave <- pmin(round(data$time), 3)
  curve <- class_curves(quick_mixture(data, cognition ~ factor(wave), ~1, ~1), "wave")
  expect_equal(unique(curve$time), 0:3)
})

test_that("the summary has the sizes, the search and every estimate", {
  summary <- summary(fit)
  logit <- "class2:membership:(Intercept)"
  share <- plogis(coef(fit)[[logit]])
  expect_equal(summary$classes$share, c(1 - share, share))
  error <- share * (1 - share) * sqrt(vcov(fit)[logit, logit])
  expect_equal(summary$classes$share_se, c(error, error))
  expect_equal(summary$coefficients$term, names(coef(fit)))
  expect_equal(summary$waves$people[1], 120)
  expect_output(print(summary), "Entropy.*5 random starts.*Shared by all.*By class.*Classification")
  expect_output(print(summary(update(fit, classes = 1))), "Estimates")
})

test_that("observed means have the intervals of the survey design", {
  skip_if_not_installed("survey")
  data <- transform(mixture_cohort(), site = id %% 12, time = round(time / 3))
  fit <- growth_mixture(cognition ~ time, data, "id", 1, random = ~1, cluster = "site")
  points <- plot(fit, "observed")$data
  design <- survey::svydesign(~site, data = data, weights = rep(1, nrow(data)))
  peer <- survey::svymean(~cognition, subset(design, time == 0))
  expect_equal(
    unlist(points[points$time == 0, c("lower", "upper")]), c(confint(peer, df = 11)),
    ignore_attr = TRUE, tolerance = 1e-6
  )
})

test_that("a class's curve follows its members' changing covariates", {
  withr::local_seed(1)
  data <- expand.grid(time = 0:6, id = 1:300)
  data$class <- 1 + (data$id > 180)
  data <- transform(data, low = rnorm(nrow(data), 2 * class), first = time == 0)
  data$y <- with(data, 25 - class * time - low - 2 * first + rnorm(300)[id] + rnorm(nrow(data)))
  fit <- growth_mixture(y ~ time + low + first, data, "id", 2, time = "time", seed = 1)
  curves <- mean_curves(fit, mixture_axis(fit, NULL), briefly = TRUE)
  observed <- tapply(data$y, data[c("class", "time")], mean)
  expect_lt(max(abs(curves$estimate - observed[cbind(curves$class, curves$time + 1)])), 0.25)
})

test_that("the curve of a large weighted class stands for all its members", {
  withr::local_seed(1)
  data <- expand.grid(time = 0:2, id = 1:4000)
  data <- transform(data, x = rnorm(4000)[id], weight = rlnorm(4000)[id])
  data$y <- 3 * data$x - data$time + rnorm(nrow(data))
  fit <- growth_mixture(y ~ time + x, data, "id", 1, weights = "weight")
  exact <- sum(coef(fit)[c("(Intercept)", "x")] * c(1, weighted.mean(data$x, data$weight)))
  expect_lt(abs(mean_curves(fit, mixture_axis(fit, NULL))$estimate[1] - exact), 0.005)
})

test_that("age keeps step with the time in the study", {
  paquid <- subset(transform(paquid_cohort(), time = age - age_init), !is.na(IST))
  fit <- growth_mixture(IST ~ time + age, paquid, "ID", 1, time = "time", family = "gaussian")
  last <- tail(class_curves(fit), 1)
  people <- data.frame(time = last$time, age = paquid$age_init[!duplicated(paquid$ID)] + last$time)
  expect_equal(last$estimate, mean(predict(fit, people)$estimate))
})
