cohort <- mixture_cohort(200)
one_class <- function(formula = cognition ~ time + age, random = ~time, ...) {
  growth_mixture(formula, cohort, "id", classes = 1, random = random, seed = 1, ...)
}
errors_of <- function(fit) sqrt(diag(vcov(fit)))

# Holding a coefficient at its estimate moves nothing, and leaves the conditional covariance.
# Holding it half a standard error away costs about an eighth in log-likelihood.
expect_each_can_be_held <- function(fit, reference_likelihood) {
  covariance <- vcov(fit)
  variances <- diag(covariance)
  known <- !is.na(variances)
  for (name in names(which(known))) {
    expect_small <- function(gaps, limit) testthat::expect_lt(max(abs(gaps)), limit, label = name)
    same <- update(fit, constraints = coef(fit)[name])
    left <- variances - covariance[, name]^2 / variances[name]
    expect_small(((coef(same) - coef(fit)) / sqrt(variances))[known], 0.01)
    expect_small(((diag(vcov(same)) - left) / variances)[known], 0.02)

    value <- coef(fit)[name] + sqrt(variances[name]) / 2
    moved <- update(fit, constraints = value)
    testthat::expect_true(moved$converged, label = name)
    testthat::expect_identical(coef(moved)[name], value)
    testthat::expect_equal(attr(logLik(moved), "df"), attr(logLik(fit), "df") - 1)
    expect_small(logLik(fit) - logLik(moved) - 1 / 8, 0.07)
    expect_small(logLik(moved) - reference_likelihood(moved), 1e-3)
  }
}

test_that("any coefficient of a growth mixture can be held", {
  slow <- function(fit) sum(slow_mixture_terms(coef(fit), fit$arguments, cohort))
  for (covariance in c("class", "proportional")) {
    fit <- quick_mixture(
      cohort, cognition ~ time + age, ~time,
      covariance = covariance, membership = ~male, starts = 40
    )
    # Either class could take a constraint on a variance, so the search stays at this solution.
    expect_each_can_be_held(update(fit, start = fit, starts = 0), slow)
  }
})

test_that("any coefficient of a progression model can be held", {
  clinic <- clinic_subset(150)
  slow <- function(fit) reference_progression_likelihood(fit, clinic)
  expect_each_can_be_held(fit_clinic(clinic, stage = ~sex, level = ~treated, rate = ~educ), slow)
})

test_that("constraints give the models that can be written without them", {
  same_fit <- function(held, plain) {
    expect_equal(logLik(held), logLik(plain), tolerance = 1e-8)
    expect_equal(coef(held)[names(coef(plain))], coef(plain), tolerance = 1e-3)
    expect_equal(errors_of(held)[names(coef(plain))], errors_of(plain), tolerance = 2e-3)
    expect_equal(fitted(held), fitted(plain), tolerance = 1e-4)
    expect_identical(held$notes, plain$notes)
  }
  same_fit(one_class(constraints = c(age = 0)), one_class(cognition ~ time))
  same_fit(one_class(constraints = c("var(time)" = 0)), one_class(random = ~1))
  same_fit(one_class(constraints = c("var((Intercept))" = 0)), one_class(random = ~ 0 + time))
  same_fit(
    quick_mixture(cohort, constraints = c("var(time)" = 0)), quick_mixture(cohort, random = ~1)
  )
  same_fit(fit_clinic(constraints = c("sd:brownian" = 0)), fit_clinic(brownian = FALSE))
  same_fit(fit_clinic(level = ~sex, constraints = c("level:sexmale" = 0)), fit_clinic())
})

test_that("uncorrelated random effects match nlme", {
  fit <- one_class(constraints = c("cov((Intercept),time)" = 0))
  peer <- nlme::lme(cognition ~ time + age, cohort, list(id = nlme::pdDiag(~time)), method = "ML")
  expect_equal(c(logLik(fit)), c(logLik(peer)), tolerance = 1e-8)
  expect_equal(attr(logLik(fit), "df"), attr(logLik(peer), "df"))
  expect_equal(fixef(fit)[names(nlme::fixef(peer))], nlme::fixef(peer), tolerance = 1e-4)
})

test_that("classes can have their own polynomial orders, under any numbering", {
  withr::local_seed(1)
  data <- data.frame(id = rep(1:300, each = 6), time = 0:5)
  group <- rep(1:3, c(50, 150, 100))[data$id]
  data$y <- c(0, 1, 0.5)[group] + c(0, -0.5, 0)[group] * data$time +
    c(0, 0, -0.2)[group] * data$time^2 + rnorm(nrow(data), sd = 0.4)
  fit_orders <- function(flat, straight) {
    terms <- c("time", "I(time^2)", "I(time^2)")
    held <- stats::setNames(numeric(3), paste0("class", c(flat, flat, straight), ":", terms))
    growth_mixture(y ~ time + I(time^2), data, "id", 3, random = ~0, constraints = held, seed = 1)
  }
  fit <- fit_orders(1, 2)
  expect_equal(summary(fit)$classes$share, c(50, 150, 100) / 300, tolerance = 0.03)
  expect_equal(coef(fit)[["class2:time"]], -0.5, tolerance = 0.05)
  expect_equal(logLik(fit_orders(3, 1)), logLik(fit), tolerance = 1e-8)

  free <- update(fit, constraints = NULL)
  expect_equal(anova(fit, free)$Df[2], 3)
  expect_gt(anova(fit, free)$`Pr(>Chisq)`[2], 0.01)
  expect_true(is.na(anova(fit, update(fit, constraints = c("class3:time" = 1)))$`Pr(>Chisq)`[2]))
  comparison <- compare_classes(fit, 1:3, test = "lmr")
  expect_equal(comparison$parameters, c(2, 6, 11))
  expect_equal(comparison$log_likelihood[3], c(logLik(fit)))
  expect_equal(bootstrap_lrt(comparison$fit[[2]], fit, 9, seed = 1)$p_value, 0.1)
  expect_error(align_classes(list(fit, fit_orders(3, 1))), "different classes")
})

test_that("progression models keep constraints on any curve and on several outcomes", {
  clinic <- clinic_subset(150)
  both <- cbind(adas, mmse) ~ month
  cases <- list(
    list(constraints = c("cor:shift,level" = 0), fewer = 1),
    list(constraints = c("sd:level" = 0), fewer = 2),
    list(constraints = c("sd:shift" = 0), fewer = 2),
    list(curve = "logistic", asymptotes = c(NA, 85), constraints = c(asymmetry = 1), fewer = 1),
    list(curve = "logistic", asymptotes = c(NA, 85), constraints = c(asymmetry = 0), fewer = 1),
    list(curve = "spline", slopes = 3, constraints = c("slope:2" = 0.3), fewer = 1),
    list(formula = both, constraints = c("cor:shift,level" = 0, "cor:adas,mmse" = 0), fewer = 3),
    list(formula = both, constraints = c("adas:sd:level" = 0, "mmse:scale" = -0.1), fewer = 4)
  )
  for (case in cases) {
    fit <- suppressMessages(do.call(fit_clinic, c(list(clinic), case[names(case) != "fewer"])))
    free <- suppressMessages(update(fit, constraints = NULL))
    expect_true(fit$converged)
    expect_equal(free$n_parameters - fit$n_parameters, case$fewer)
    # A spline's knots move with the fit.
    if (is.null(case$slopes)) expect_lt(logLik(fit), logLik(free) + 1e-3)
    fit$coefficients["sd:shift"] <- max(fit$coefficients["sd:shift"], 1e-6)
    expect_lt(abs(logLik(fit) - reference_progression_likelihood(fit, clinic)), 1e-3)
  }
})

test_that("held coefficients are shown as held, and can all be held at once", {
  fits <- list(one_class(constraints = c(age = 0.01)), fit_clinic(constraints = c(scale = 1)))
  for (fit in fits) {
    name <- names(fit$arguments$constraints)
    row <- tidy(fit, conf.int = TRUE)[names(coef(fit)) == name, ]
    expect_true(all(is.na(row[c("std.error", "p.value", "conf.low", "conf.high")])))
    expect_true(all(vcov(fit)[name, ] == 0))
    expect_output(print(fit), paste("Held fixed:", name))
    expect_output(print(summary(fit)), paste0(name, " +[0-9.]+ +fixed"))
    expect_false(anyNA(predict(fit, interval = "confidence")$sd))
    all_held <- update(fit, constraints = coef(fit))
    expect_equal(c(logLik(all_held)), c(logLik(fit)), tolerance = 1e-8)
    expect_equal(attr(logLik(all_held), "df"), 0)
    expect_equal(fitted(all_held), fitted(fit), tolerance = 1e-5)
  }
})

test_that("impossible constraints are refused, by name", {
  refuses <- function(constraints, message) {
    expect_error(one_class(constraints = constraints), message, class = "cogtraj_error")
  }
  refuses(0, "name")
  refuses(c(age = NA), "finite")
  refuses(c(age = 0, age = 1), "another coefficient")
  refuses(c("{tiem}" = 0), "[{]tiem[}].*coefficients are")
  refuses(c("class2:time" = 0), "class2:time")
  refuses(c("var(time)" = -1), "between 0 and")
  refuses(c("var(time)" = 0, "cov((Intercept),time)" = 0.1), "must be 0")
  refuses(c("var(time)" = 1, "var((Intercept))" = 1, "cov((Intercept),time)" = 2), "all hold")
  expect_error(fit_clinic(constraints = c("cor:shift,level" = 1)), "between -1 and 1")
  expect_error(fit_clinic(brownian = FALSE, constraints = c("sd:brownian" = 1)), "does not have")
  expect_error(
    fit_clinic(curve = "spline", constraints = c("slope:1" = 1, "slope:2" = -1)), "all hold"
  )
})

test_that("nesting follows what a constraint holds in each class and level", {
  held <- function(covariance) {
    suppressWarnings(quick_mixture(covariance = covariance, constraints = c("var(time)" = 0.001)))
  }
  expect_false(keeps_constraints(held("proportional"), held("class")))
  data <- transform(mixture_cohort(), impaired = cognition < -0.3, late = time > -2)
  plain <- growth_mixture(impaired ~ time, data, "id", 1, random = ~1)
  expect_null(nesting_fault(plain, update(plain, residual_by = "late")))
})
