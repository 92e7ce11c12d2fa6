short_series <- function(visits = 4, data = few_people(21)) {
  data[ave(data$age, data$id, FUN = seq_along) <= visits, ]
}

# Random states of any number, with a term that varies by visit.
shuffled_states <- function(states, data = short_series()) {
  withr::with_seed(states, {
    data$diagnosis <- sample(rep_len(seq_len(states), nrow(data)))
    data$dose <- rnorm(nrow(data))
  })
  data
}

narrow_priors <- membership_priors(
  1, 1, 1, 0.7, 0.3, c(shape = 20, rate = 5), c(meanlog = 0, sdlog = 0.2)
)

test_that("log_lik() equals the sum over every assignment, at each vector width", {
  for (shape in list(c(1, 3), c(2, 2), c(3, 3), c(4, 6), c(6, 4), c(10, 3))) {
    data <- shuffled_states(shape[2], short_series(visits = if (shape[1] > 4) 2 else 3))
    fit <- quick_joint(
      data,
      formula = diagnosis ~ age + dose, profiles = shape[1], priors = narrow_priors,
      prior_only = TRUE
    )
    expected <- reference_log_lik(as.matrix(fit)[1, ], fit, data)
    for_each_vector_width(function() expect_equal(log_lik(fit)[1, ], expected, tolerance = 1e-11))
  }
})

test_that("log_lik() equals integration over the weights, whatever the survival part", {
  data <- few_people(30)
  data$entry_age <- ave(data$age, data$id, FUN = min) + 0.01
  models <- list(
    list(), list(survival = ~ Surv(exit_age, died)),
    list(survival = ~ Surv(exit_age, died), delayed_entry = FALSE),
    list(survival = ~ survival::Surv(time = entry_age, event = died, time2 = exit_age))
  )
  for (i in seq_along(models)) {
    fit <- do.call(quick_membership, c(models[[i]], list(
      data = data, profiles = 3, membership = ~apoe4, origin = if (i > 1) 70 else 0,
      priors = narrow_priors, draws = 10
    )))
    some <- data[data$id %in% c(1, 4), setdiff(names(data), if (i < 4) "entry_age")]
    expected <- reference_log_lik(as.matrix(fit)[7, ], fit, some, integrated_expectation)
    expect_equal(log_lik(fit)[7, c("1", "4")], expected, tolerance = 1e-7)
    expect_equal(log_lik(fit, some)[7, ], expected, tolerance = 1e-7)
  }
})

test_that("the exact sum does not underflow on 900 visits", {
  data <- withr::with_seed(1, data.frame(
    id = rep(1:2, each = 900), age = runif(1800), diagnosis = sample(3, 1800, replace = TRUE)
  ))
  fit <- quick_membership(data, priors = narrow_priors, prior_only = TRUE, draws = 10)
  draw <- as.matrix(fit)[1, ]
  parts <- reference_factors(draw, fit, data[data$id == 1, ])
  weights <- qbeta(ppoints(2e4), parts$alpha[1], parts$alpha[2])
  logs <- vapply(weights, function(g) sum(log(parts$factors %*% c(g, 1 - g))), numeric(1))
  expect_equal(log_lik(fit)[[1, 1]], max(logs) + log(mean(exp(logs - max(logs)))), tolerance = 1e-6)
})

density_of <- function(fit, anchors) {
  inputs <- membership_inputs(fit$cohort, fit$arguments)
  function(point) {
    result <- membership_density(
      inputs$model, inputs$data, inputs$prior, anchors, matrix(point, ncol = length(anchors))
    )
    result$draw <- to_user_parameters(result$parameters, inputs)[, 1]
    result
  }
}

test_that("the gradient matches finite differences, at each vector width", {
  for (shape in list(c(1, 2), c(2, 5), c(3, 3), c(5, 4))) {
    fit <- quick_joint(
      shuffled_states(shape[2]),
      formula = diagnosis ~ age + dose, profiles = shape[1], prior_only = TRUE,
      priors = if (shape[1] == 3) "published" else "default"
    )
    density <- density_of(fit, as.integer(seq_len(shape[1]) %% (shape[2] - 1)))
    point <- withr::with_seed(1, rnorm(length(coef(fit)), sd = 0.6))
    expected <- finite_gradient(function(x) density(x)$value, point)
    for_each_vector_width(function() {
      expect_equal(density(point)$gradient, expected, tolerance = 1e-7)
    })
  }
})

test_that("the samplers' target is likelihood times the published priors times the Jacobian", {
  data <- short_series()
  fit <- quick_joint(data, priors = "published", prior_only = TRUE)
  density <- density_of(fit, 0:1)
  expected <- function(point) {
    draw <- density(point)$draw
    of <- function(kind) parameters_of(draw, kind, 2)
    normals <- c(
      c(1, mean(data$age)) %*% of("trajectory"), of("trajectory")[2, ], of("gap"), of("membership")
    )
    jacobian <- sapply(seq_along(draw), function(j) {
      finite_gradient(function(x) density(x)$draw[j], point)
    })
    sum(
      reference_log_lik(draw, fit, data), dnorm(normals, sd = 10, log = TRUE),
      dgamma(of("shape"), 1, 1, log = TRUE), dgamma(of("scale"), 1, 0.1, log = TRUE),
      determinant(jacobian)$modulus
    )
  }
  points <- withr::with_seed(1, replicate(3, rnorm(length(coef(fit)), sd = 0.5)))
  actual <- apply(points, 2, function(point) density(point)$value)
  expect_equal(diff(actual), diff(apply(points, 2, expected)), tolerance = 1e-7)
})

test_that("draws from the priors have the stated distributions, in any unit of time", {
  data <- shuffled_states(4, few_people(40))
  draws <- as.matrix(quick_joint(data, profiles = 1, prior_only = TRUE, draws = 2000))
  centred <- draws[, 1] + draws[, 2] * mean(data$age)
  midway <- centred - (2 * draws[, "gap[1,1]"] + draws[, "gap[2,1]"]) / 3
  unit <- exp(mean(log(data$exit_age[!duplicated(data$id)] - 70)))
  uniforms <- list(
    pnorm(midway, sd = 5), pnorm(draws[, 2] * sqrt(mean((data$age - mean(data$age))^2)), sd = 4),
    2 * pnorm(draws[, "gap[2,1]"], sd = 4) - 1, pgamma(draws[, "shape[1]"], 2, 0.25),
    plnorm(draws[, "scale[1]"] / unit, 0, 1.5)
  )
  for (u in uniforms) expect_gt(ks.test(u, "punif")$p.value, 0.001)
})

test_that("priors are checked and printed", {
  expect_output(print(membership_priors(slope = 2)), "slope +normal\\(0, sd = 2\\)")
  expect_output(print(resolve_priors("published")), "gamma\\(shape = 1, rate = 0.1\\)")
  expect_error(membership_priors(gap = 0), "gap", class = "cogtraj_error_input")
  expect_error(membership_priors(shape = c(2, 1)), "shape", class = "cogtraj_error_input")
  expect_error(membership_priors(scale = c(meanlog = 0, sdlog = -1)), class = "cogtraj_error_input")
  expect_error(quick_membership(few_people(), priors = "flat"), "published")
})

test_that("the C++ code finds each parameter from the table, in any order of the blocks", {
  fit <- quick_joint(shuffled_states(4), priors = narrow_priors, prior_only = TRUE, draws = 10)
  table <- fit$model$table
  moved <- fit
  moved$model$table <- lapply(table, `[`, order(table$class, table$block))
  expect_equal(log_lik(moved), log_lik(fit))
  expect_equal(predict(moved), predict(fit))
  expect_equal(predict(moved, outcome = "survival"), predict(fit, outcome = "survival"))
  expect_equal(simulate(moved, seed = 1), simulate(fit, seed = 1))
})
