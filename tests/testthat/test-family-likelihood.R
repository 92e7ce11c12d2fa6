test_that("the normal tail is accurate far from the mean", {
  family <- resolve_family(ordinal_score(), c(0, 1), list(name = "y"))
  z <- c(-24, -15, seq(-8, 0, 0.25))
  found <- family_scores(family, numeric(), pmax(z, -10), 1 + 0 * z, execution(1))
  expect_lt(max(abs(found / pnorm(pmax(z, -10)) - 1)), 1e-11)

  # With no random effects, a censored score's likelihood is one tail.
  data <- data.frame(id = 1:40, y = c(qnorm(ppoints(39)), 3))
  fit <- growth_mixture(y ~ 1, data, "id", 1, random = ~0, family = censored_score(upper = 3))
  for (mean in c(-5, -40, -900)) {
    far <- update(fit, constraints = c("(Intercept)" = mean, "var(residual)" = 1))
    exact <- sum(dnorm(data$y[-40], mean, log = TRUE)) + pnorm(mean - 3, log.p = TRUE)
    expect_equal(c(logLik(far)), exact, tolerance = 1e-11)
  }
})

test_that("paquid's fits match dense grids, lcmm and ordinal::clmm", {
  paquid <- paquid_cohort()
  matches <- function(formula, family, parameters, expected, random = ~age65) {
    fit <- quietly(growth_mixture(formula, paquid, "ID", 1, random = random, family = family))
    expect_true(fit$converged)
    expect_equal(fit$n_parameters, parameters)
    expect_lt(abs(logLik(fit) - expected), 0.002)
    fit
  }
  mmse <- MMSE ~ age65 + I(age65^2) + CEP
  knots <- c(0, 25, 27, 29, 30)
  censored <- matches(mmse, censored_score(0, 30), 8, -5388.4273)
  errors <- sqrt(diag(vcov(censored)))[c("(Intercept)", "age65", "I(age65^2)", "CEP")]
  expect_equal(round(unname(errors), 3), c(0.474, 0.517, 0.159, 0.283))
  matches(mmse, transformed_score(knots = knots), 13, -4603.8503)
  bounded <- matches(mmse, bounded_score(0, 30, knots), 13, -4585.7246)
  matches(mmse, ordinal_score(), 33, -4561.9017)
  matches(CESD ~ age65 * male, transformed_score("beta"), 10, -6306.9625)
  matches(CESD ~ age65 * male, transformed_score(knots = c(0, 2, 6, 12, 52)), 13, -6320.0845)
  matches(HIER ~ age65 + male, "auto", 6, -2093.3577, ~1)
  matches(HIER ~ age65 + male, "auto", 8, -2070.6615)
  matches(I(HIER >= 2) ~ age65 + male, "auto", 4, -894.2236, ~1)
  expect_gt(logLik(quietly(update(bounded, classes = 2, seed = 1))), -4537.6)
})

cohort <- latent_cohort()
forms <- list(
  censored = list(random = ~1, residual = "shared", residual_by = "phase"),
  spline = list(random = ~time, covariance = "proportional", membership = ~male),
  beta = list(random = ~0),
  bounded = list(random = ~time, weights = "weight"),
  ordinal = list(random = ~ phase + I(time == 1), classes = 1),
  binary = list(random = ~1, classes = 1)
)
clinic <- draw_curve_cohort(function(time) 24 - 3 * exp(time / 90), 90, brownian = 0.25)
clinic <- clinic[clinic$month <= 24 + 12 * clinic$id %% 4, ]

for (name in names(family_cases)) {
  case <- family_cases[[name]]

  test_that(paste("a growth mixture's likelihood is a dense grid's:", name), {
    data <- transform(cohort, y = case$read(latent))
    arguments <- list(y ~ time + male, data, "id", family = case$family, starts = 10, seed = 1)
    fit <- do.call(growth_mixture, c(arguments, forms[[name]]))
    weights <- if (is.null(fit$design)) 1 else proportions(1 + 1:150 %% 3) * 150
    joint <- slow_family_mixture(fit, data)
    expect_true(fit$converged)
    expect_lt(abs(logLik(fit) - sum(weights * log(rowSums(joint)))), 0.002)
    expect_equal(membership(fit)$class1, joint[, 1] / rowSums(joint), tolerance = 1e-4)

    inputs <- mixture_inputs(fit$model, fit$cohort, fit$plan)
    point <- mixture_point(fit) + withr::with_seed(1, rnorm(length(fit$estimates), 0, 0.05))
    evaluate <- function(point, exact = TRUE) mixture_scores(inputs, point, execution(1), exact)
    slope <- finite_gradient(function(x) evaluate(x)$log_likelihood, point)
    for_each_vector_width(function() {
      found <- evaluate(point)
      expect_equal(found$gradient, slope, tolerance = 1e-3)
      expect_equal(colSums(found$scores), found$gradient)
    })
    # The search's approximation has a gradient of its own.
    slope <- finite_gradient(function(x) evaluate(x, exact = FALSE)$log_likelihood, point, 1e-6)
    expect_equal(evaluate(point, exact = FALSE)$gradient, slope, tolerance = 0.01)
  })

  test_that(paste("a progression model's likelihood is a dense grid's:", name), {
    data <- transform(clinic, adas = case$read(adas))
    # The grid needs a correlation inside its boundary.
    fit <- suppressWarnings(fit_clinic(
      data, family = case$family, constraints = c("cor:shift,level" = 0.2)
    ))
    people <- lapply(split(data, ~id), slow_family_progression, fit = fit)
    exact <- sum(log(vapply(people, function(person) sum(person$mass), 0)))
    # Propagation is exact for points, and least so for few states.
    allowed <- switch(name, ordinal = , binary = 0.3, spline = , beta = 1e-5, 0.03)
    expect_lt(abs(logLik(fit) - exact), allowed)

    visits <- progression_visits(fit$model, fit$cohort)
    evaluate <- function(offset, nodes = 129) {
      progression_likelihood(visits, fit$model, fit_parameters(fit), offset, nodes, execution(2))
    }
    offset <- withr::with_seed(1, rnorm(fit$model$size, 0, 0.05))
    slope <- finite_gradient(function(x) evaluate(x)[1], offset)
    expect_lt(max(abs(evaluate(offset)[-1] - slope) / (1 + abs(slope))), 1e-5)
    for_each_vector_width(function() {
      expect_lt(max(abs(evaluate(offset, 0)[-1] - slope) / (1 + abs(slope))), 5e-3)
    })
  })
}

test_that("with no random effects the families are the regressions of other packages", {
  skip_if_not_installed("survival")
  plain <- function(y, ...) {
    growth_mixture(y ~ time + male, cbind(cohort, y), "id", 1, random = ~0, ...)
  }
  terms <- c("(Intercept)", "time", "male")
  fit <- plain(cohort$latent > 15)
  peer <- glm(latent > 15 ~ time + male, binomial("probit"), cohort)
  expect_equal(coef(fit)[terms], coef(peer), tolerance = 1e-5)
  expect_equal(AIC(fit), AIC(peer))
  found <- predict(fit, interval = "confidence")
  expected <- predict(peer, type = "response", se.fit = TRUE)
  expect_equal(found$estimate, unname(expected$fit), tolerance = 1e-5)
  # glm() has the expected information, where this package has the observed.
  expect_equal(found$sd, unname(expected$se.fit), tolerance = 0.03)

  fit <- plain(pmin(cohort$latent, 19))
  peer <- survival::survreg(
    survival::Surv(pmin(latent, 19), latent < 19) ~ time + male, cohort, dist = "gaussian"
  )
  expect_equal(coef(fit)[terms], coef(peer), tolerance = 1e-5)
  expect_equal(vcov(fit)[terms, terms], vcov(peer)[terms, terms], tolerance = 1e-4)
})

test_that("several outcomes each take their own family", {
  data <- transform(clinic_subset(120), mmse = pmin(mmse, 28), cdr = findInterval(cdr, 1:3))
  fit <- quietly(fit_clinic(data, cbind(adas, mmse, cdr) ~ month, family = list(adas = "gaussian")))
  expect_true(fit$converged)
  chosen <- vapply(fit$model$families, `[[`, "", "name")
  expect_equal(chosen, c(adas = "gaussian", mmse = "censored", cdr = "ordinal"))

  # With no shift or correlations, outcomes on the same visits are independent.
  data <- na.omit(data[c("id", "month", "mmse", "cdr")])
  apart <- function(formula, ...) {
    held <- c("sd:shift" = 0, ...)
    logLik(suppressWarnings(fit_clinic(data, formula, ~1, constraints = held)))
  }
  joint <- apart(cbind(mmse, cdr) ~ month, "cor:mmse,cdr" = 0)
  expect_lt(abs(joint - apart(mmse ~ month) - apart(cdr ~ month)), 0.002)
})
