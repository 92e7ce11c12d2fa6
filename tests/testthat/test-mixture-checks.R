test_that("bad arguments are refused, by name", {
  refuses <- function(pattern, ...) {
    expect_error(quick_mixture(...), pattern, class = "cogtraj_error_input")
  }
  refuses("educ.*not in the formula", mixture = ~ time + educ)
  refuses("covariance", covariance = "diagonal")
  refuses("classes", classes = 1.5)
  refuses("needs its intercept", membership = ~ 0 + educ)
  refuses("same on all", membership = ~dose)
  refuses("sandwich", weights = "weight", standard_errors = "information")
  refuses("Nothing differs", mixture = ~0, covariance = "shared", residual = "shared")
  refuses("needs a term", formula = cognition ~ 0, mixture = ~0)
  refuses("exactly", formula = I(2 * time) ~ time, mixture = ~time)
  refuses("control", control = list(tolerance = 1))
  refuses("cannot fill 3 classes", data = mixture_cohort(12), classes = 3)
  refuses("parameters, for", data = mixture_cohort(2), classes = 4)
  refuses("too large", data = transform(mixture_cohort(), age = age * 1e200))
})

test_that("requests past the limits are refused", {
  refuses <- function(pattern, ...) {
    expect_error(quick_mixture(...), pattern, class = "cogtraj_error_limit")
  }
  refuses("21 classes", classes = 21)
  refuses("13 random effects", random = ~ poly(time, 12))
  refuses("residual_by", residual_by = "id")
  refuses("class-specific", formula = cognition ~ factor(id %% 40), mixture = ~ factor(id %% 40))
  withr::local_options(cogtraj.memory_gb = 1e-4)
  refuses("memory", classes = 20)
})

test_that("scores that never change within a person are refused", {
  data <- transform(mixture_cohort(), cognition = ave(cognition, id))
  expect_error(quick_mixture(data), "exactly", class = "cogtraj_error_fit")
})

test_that("a mixture term may be written in another order", {
  fit <- quick_mixture(formula = cognition ~ time * age, mixture = ~ age:time)
  expect_true(all(c("class2:(Intercept)", "class2:time:age", "time") %in% names(coef(fit))))
})

test_that("row order and id labels change nothing", {
  withr::local_seed(1)
  data <- mixture_cohort()
  fit <- quick_mixture(data)
  order <- sample(nrow(data))
  shuffled <- quick_mixture(transform(data[order, ], id = paste0("p", 1000 - id)))
  expect_identical(coef(shuffled), coef(fit))
  expect_identical(residuals(shuffled), residuals(fit)[order])
})

test_that("the unit and origin of time, and the outcome's scale, only rescale the fit", {
  data <- mixture_cohort()
  fit <- quick_mixture(data)
  spread <- function(fit) predict(fit, type = "individual", interval = "confidence")$sd
  for (clock in list(data$time * 365.25, data$time + 75, data$time + 2000)) {
    moved <- quick_mixture(transform(data, time = clock, cognition = 1e5 + 1000 * cognition))
    expect_true(moved$converged)
    expect_equal(c(logLik(moved)) + nrow(data) * log(1000), c(logLik(fit)), tolerance = 1e-8)
    expect_equal(membership(moved), membership(fit), tolerance = 1e-5)
    expect_equal(residuals(moved), 1000 * residuals(fit), tolerance = 1e-5)
    expect_equal(spread(moved), 1000 * spread(fit), tolerance = 1e-4)
  }
})

test_that("a weight is the same as repeating a person, and its scale does not matter", {
  data <- mixture_cohort()
  weighted <- quick_mixture(data, weights = "weight")
  repeated <- data[rep(seq_len(nrow(data)), data$weight), ]
  repeated$id <- repeated$id + 1000 * sequence(data$weight)
  copies <- quick_mixture(repeated)
  expect_equal(coef(weighted), coef(copies), tolerance = 1e-5)
  expect_equal(c(logLik(weighted)) / 120, c(logLik(copies)) / 240)
  scaled <- update(weighted, data = transform(data, weight = 500 * weight))
  expect_equal(vcov(scaled), vcov(weighted), tolerance = 1e-5)
  expect_output(print(summary(weighted)), "sandwich")
})

test_that("one seed gives one result on any number of threads, and spares R's generator", {
  withr::local_seed(1)
  data <- mixture_cohort()
  before <- .Random.seed
  one <- quick_mixture(data, classes = 3, threads = 1)
  expect_identical(.Random.seed, before)
  two <- quick_mixture(data, classes = 3, threads = 2)
  results <- c("coefficients", "covariance", "runs")
  expect_identical(two[results], one[results])
})

test_that("long series, tied times and single visits are fitted", {
  withr::local_seed(1)
  visits <- c(rep(900, 70), rep(1, 10))
  data <- data.frame(id = rep(seq_along(visits), visits), time = sequence(visits) %/% 2 / 100)
  data$score <- rnorm(80)[data$id] - (data$id %% 2) * data$time + rnorm(nrow(data))
  fit <- growth_mixture(score ~ time, data, "id", mixture = ~time, seed = 1)
  expect_equal(sort(unname(coef(fit)[c("class1:time", "class2:time")])), c(-1, 0), tolerance = 0.02)
})

test_that("difftimes, labelled categories and gaps in covariates reach every method", {
  skip_if_not_installed("haven")
  data <- mixture_cohort()
  clean <- quick_mixture(data, cognition ~ time + male + age, ~time)
  data$time <- as.difftime(data$time, units = "weeks")
  data$male <- haven::labelled(data$male, c(woman = 0, man = 1))
  data$age[duplicated(data$id)] <- NA
  fit <- suppressMessages(quick_mixture(data, cognition ~ time + male + age, ~time))
  expect_equal(class_curves(fit), class_curves(clean), tolerance = 1e-5)
  expect_equal(summary(fit)$waves, summary(clean)$waves)
  tests <- function(fit) class_table(fit, ~ male + age)$tests
  expect_equal(tests(fit), tests(clean), tolerance = 1e-4)
  skip_if_not_installed("emmeans")
  means <- function(fit) summary(emmeans::emmeans(fit, ~ male * class))$emmean
  expect_equal(means(fit), means(clean), tolerance = 1e-5)
})

test_that("awkward names stay text", {
  data <- mixture_cohort()
  names(data)[match(c("time", "phase"), names(data))] <- c("t {stop()} é", "a `b`")
  fit <- quick_mixture(
    data, cognition ~ `t {stop()} é`, NULL, ~`t {stop()} é`, residual_by = "a `b`"
  )
  expect_output(print(summary(fit)), "{stop()}", fixed = TRUE)
  expect_equal(plot(fit)$labels$x, "t {stop()} é")
})

test_that("a covariance that rounding has made impossible is an error", {
  fit <- quick_mixture(mixture_cohort(60))
  spoiled <- replace(fit$estimates, grep("cov(", names(fit$estimates), fixed = TRUE), 1e6)
  expect_null(check_precision(fit$model, fit$estimates))
  expect_error(check_precision(fit$model, spoiled), "origin of time", class = "cogtraj_error_fit")
})
