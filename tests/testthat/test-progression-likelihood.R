clinic <- clinic_subset(120)
clinic$adas[seq(3, nrow(clinic), 11)] <- NA
both <- cbind(adas, mmse) ~ month
variants <- list(
  plain = list(),
  no_brownian = list(brownian = FALSE),
  person_covariates = list(rate = ~age, level = ~sex),
  about_zero = list(rate = ~age, rate_origin = 0),
  about_fifty = list(rate = ~ age + treated, rate_origin = 50),
  visit_covariates = list(stage = ~ status + treated, rate = ~treated, level = ~treated),
  logistic = list(curve = "logistic", asymptotes = c(NA, 85), level = ~sex, rate = ~educ),
  spline = list(curve = "spline", slopes = 4, rate = ~sex),
  several = list(formula = both, rate = ~sex, level = ~treated),
  several_splines = list(formula = both, curve = "spline", slopes = 3),
  three = list(formula = cbind(adas, mmse, cdr) ~ month)
)
fits <- lapply(variants, function(arguments) {
  suppressMessages(do.call(fit_clinic, c(list(data = clinic), arguments)))
})

exact_likelihood <- function(fit, parameters = fit_parameters(fit), offset = 0 * parameters,
                             nodes = 0) {
  visits <- progression_visits(fit$model, fit$cohort)
  progression_likelihood(visits, fit$model, parameters, offset, nodes, execution(1))
}

for (name in names(fits)) {
  fit <- fits[[name]]

  test_that(paste("the likelihood equals a dense grid's:", name), {
    expect_true(fit$converged)
    expect_lt(abs(logLik(fit) - reference_progression_likelihood(fit, clinic)), 1e-3)
  })

  test_that(paste("the gradient equals finite differences:", name), {
    # The usual grid moves with the parameters, which shows in differences of the value.
    exact <- function(offset) exact_likelihood(fit, offset = offset, nodes = 2049)
    offset <- withr::with_seed(1, rnorm(fit$model$size, 0, 0.05))
    differences <- finite_gradient(function(x) exact(x)[1], offset, 3e-6)
    gradient <- exact(offset)[-1]
    expect_lt(max(abs(gradient - differences) / (1 + abs(differences))), 1e-6)
    usual <- exact_likelihood(fit, offset = offset)[-1]
    expect_lt(max(abs(usual - gradient) / (1 + abs(gradient))), 5e-3)
  })
}

test_that("every vector width gives the same likelihood and forecasts", {
  for (fit in fits[c("plain", "logistic", "several", "several_splines")]) {
    results <- function() {
      c(exact_likelihood(fit, 1.02 * fit_parameters(fit)), disease_time(fit)$sd)
    }
    widest <- results()
    for_each_vector_width(function() expect_equal(results(), widest, tolerance = 1e-5))
  }
})

test_that("the integral is exact for cliffs, narrow peaks and people far in the tail", {
  fit <- fits$plain
  # Multiples of the standard deviations of the shift and the noise.
  for (change in list(c(5, 1), c(1, 0.3), c(0.3, 1))) {
    parameters <- fit_parameters(fit)
    at <- c(fit$model$at$shift, fit$model$at$noise)
    parameters[at] <- parameters[at] * change
    moved <- fit
    moved$coefficients[] <- progression_to_estimates(fit$model, parameters, TRUE)
    value <- exact_likelihood(fit, parameters)[1] -
      fit$model$scored * log(fit$model$scaling$outcome$sd)
    people <- split(clinic[!is.na(clinic$adas), ], ~id)
    masses <- vapply(people, function(rows) sum(reference_posterior(moved, rows, 4001)$mass), 0)
    expect_lt(abs(value - sum(log(masses))), 1e-3)
  }
})

test_that("standard errors equal those from second differences of the likelihood", {
  fit <- fits$person_covariates
  information <- optimHess(
    fit_parameters(fit), function(x) -exact_likelihood(fit, x)[1],
    control = list(ndeps = rep(1e-3, fit$model$size))
  )
  root <- working_parameters(fit, TRUE)$root
  expect_equal(rowSums(root^2), diag(solve(information)), tolerance = 5e-3)
})
