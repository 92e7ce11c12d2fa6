# Simulated decline that slows, which no exponential curve can follow.
slowing <- withr::with_seed(2, {
  visits <- data.frame(id = rep(1:100, each = 6), t = 0:5)
  onset <- rnorm(100, 0, 0.5)[visits$id]
  transform(visits, y = 20 + 10 * exp(-(t + onset) / 2) + rnorm(100)[id] + rnorm(600, 0, 0.5))
})

test_that("a fit is not below the one without Brownian motion", {
  cases <- subset(paquid_cohort(), dem == 1 & ID %% 2 == 0)
  for (curve in names(progression_curves)) {
    fit <- quietly(disease_progression(
      IST ~ I(age - agedem), cases, "ID",
      curve = curve, asymptotes = if (curve == "logistic") c(NA, 0)
    ))
    expect_gt(logLik(fit) - logLik(quietly(update(fit, brownian = FALSE))), -1e-3)
  }
})

test_that("a fit is not below the best of many scattered starts", {
  skip_on_cran()
  fits <- list(
    quietly(disease_progression(
      CESD ~ I(age - age_init), paquid_cohort(), "ID", family = "gaussian"
    )),
    disease_progression(weight ~ Time, nlme::Soybean, "Plot", curve = "logistic")
  )
  withr::local_seed(1)
  for (fit in fits) {
    starts <- replicate(30, simplify = FALSE, list(
      model = fit$model, parameters = fit_parameters(fit) + rnorm(fit$model$size, sd = 0.5)
    ))
    found <- maximise_progression(progression_visits(fit$model, fit$cohort), starts, execution(2))
    best <- max(vapply(found, `[[`, numeric(1), "log_likelihood"), na.rm = TRUE)
    expect_gt(fit$log_likelihood, unscaled_likelihood(fit$model, best) - 0.01)
  }
})

test_that("decline that slows gets advice that works, and a spline that follows it", {
  warning <- suppressWarnings(classes = "cogtraj_warning_convergence", expect_warning(
    disease_progression(y ~ t, slowing, "id"), class = "cogtraj_warning_curvature"
  ))
  expect_no_match(conditionMessage(warning), "linear mixed")
  fit <- function(...) disease_progression(y ~ t, slowing, "id", ...)
  advised <- with_offered(warning, "^curve", fit)
  expect_true(advised$converged && advised$curved)

  logistic <- suppressWarnings(fit(curve = "logistic"))
  spline <- fit(curve = "spline")
  expect_gt(logLik(spline), logLik(logistic) - 3)
  times <- range(augment(spline)$.disease_time)
  expect_lt(max(abs(range(spline$knots) - times)), diff(times) / 2)
})

test_that("a straight line gets no advice to use another curve", {
  straight <- withr::with_seed(1, transform(slowing, y = t + rnorm(100)[id] + rnorm(600)))
  fit <- suppressWarnings(disease_progression(y ~ t, straight, "id"))
  expect_false(fit$curved)
  expect_no_match(fit$notes, "logistic")
})

test_that("the stage of a group that does not decline is reported as not identified", {
  data <- clinic_subset(600)
  flat <- data$status == "SMC"
  data$adas[flat] <- withr::with_seed(1, {
    9 - data$month[flat] / 100 + rnorm(600, 0, 3.5)[data$id[flat]] + rnorm(sum(flat), 0, 3)
  })
  expect_warning(fit <- fit_clinic(data), "statusSMC is not identified")
  expect_false(fit$converged)
  expect_equal(names(which(is.na(coef(fit)))), "stage:statusSMC")
  expect_length(coef(fit, complete = FALSE), 11)
  expect_warning(stages <- disease_time(fit), "no disease time")
  expect_equal(is.na(stages$estimate), stages$id %in% data$id[flat])
  drawn <- suppressWarnings(plot(fit))$data
  expect_false(any(drawn$group == "SMC" & drawn$scale == "Disease time"))

  without <- fit_clinic(data[!flat, ])
  expect_true(without$converged)

  data$status <- relevel(data$status, "SMC")
  expect_warning(fit <- fit_clinic(data), "reference group is not identified")
  expect_true(all(is.na(coef(fit)[c("scale", "stage:statusLMCI")])))
})
