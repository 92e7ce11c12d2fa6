test_that("the default fit converges, and recovers the simulated truth", {
  fit <- community_fit()
  expect_true(fit$converged)
  expect_false(fit$settings$gibbs)
  expect_length(fit$notes, 0)
  expect_lt(median_distance(community$paper_parameters(), fit), 3)
})

test_that("both samplers match a posterior computed on a grid", {
  data <- few_people(12)
  data$diagnosis <- data$diagnosis == "dementia"
  z <- (data$age - mean(data$age)) / sqrt(mean((data$age - mean(data$age))^2))
  grid <- expand.grid(level = seq(-9, 2, by = 0.05), slope = seq(-2, 8, by = 0.05))
  logits <- cbind(1, z) %*% t(grid)
  logs <- colSums(dbinom(data$diagnosis, 1, plogis(logits), log = TRUE)) +
    dnorm(grid$level, sd = 5, log = TRUE) + dnorm(grid$slope, sd = 4, log = TRUE)
  expected <- cov.wt(grid, exp(logs - max(logs)), method = "ML")
  for (sampler in c("hamiltonian", "gibbs")) {
    draws <- as.matrix(quick_membership(data, profiles = 1, sampler = sampler, draws = 10000))
    draws <- cbind(draws %*% c(1, mean(data$age)), draws[, 2] * sd(data$age) / sd(z))
    expect_equal(colMeans(draws), unname(expected$center), tolerance = 0.01)
    expect_equal(cov(draws), unname(expected$cov), tolerance = 0.06)
  }
})

test_that("the two samplers agree", {
  fits <- lapply(c("hamiltonian", "gibbs"), function(sampler) {
    quick_joint(two_kinds(150), sampler = sampler, draws = 1500)
  })
  expect_true(fits[[2]]$settings$gibbs)
  # A Weibull scale can have too long a tail for its variance to settle.
  spreads <- lapply(fits, function(fit) apply(as.matrix(fit), 2, mad))
  expect_lt(median_distance(fits[[2]], fits[[1]], spreads[[1]]), 0.2)
  expect_lt(max(abs(log(spreads[[1]] / spreads[[2]]))), 0.2)
})

test_that("profiles are in order of their mean state, whichever way the states run", {
  data <- few_people()
  data$reversed <- 4 - as.integer(data$diagnosis)
  for (formula in c(diagnosis ~ age, reversed ~ age)) {
    fit <- quick_membership(data, formula, profiles = 3, draws = 20)
    steps_from_end <- abs(1:3 - fit$end_state)
    distances <- apply(as.matrix(fit), 1, function(draw) {
      rowMeans(sapply(data$age, function(t) steps_from_end %*% reference_states(draw, c(1, t), 3)))
    })
    expect_true(all(diff(rowMeans(distances)) < 0))
    expect_true(fit$states[fit$end_state] %in% c("dementia", "3"))
  }
})

test_that("a seed fixes the draws on any number of threads, and leaves R's generator alone", {
  for (sampler in c("hamiltonian", "gibbs")) {
    set.seed(5)
    before <- .Random.seed
    fits <- lapply(1:2, function(threads) {
      quick_joint(few_people(40), sampler = sampler, draws = 30, threads = threads)
    })
    expect_identical(fits[[1]]$draws, fits[[2]]$draws)
    expect_identical(.Random.seed, before)
    expect_false(identical(fits[[1]]$draws[, 1, ], fits[[1]]$draws[, 2, ]))
  }
})

test_that("chains run on a future plan give the same draws", {
  skip_on_cran()
  skip_if_not_installed("future.apply")
  here <- quick_joint(few_people(40), chains = 3, draws = 30)
  previous <- future::plan("multisession", workers = 2)
  withr::defer(future::plan(previous))
  expect_identical(quick_joint(few_people(40), chains = 3, draws = 30)$draws, here$draws)
})

test_that("a short run says that it did not converge", {
  expect_warning(
    fit <- mixed_membership(diagnosis ~ age, few_people(), "id", 2, draws = 20, seed = 1),
    "effective size",
    class = "cogtraj_warning_convergence"
  )
  expect_output(print(fit), "NOT CONVERGED")
  expect_output(print(summary(fit)), "NOT CONVERGED")
  expect_false(glance(fit)$converged)
})

test_that("a run that falls a little short is repeated with thinning", {
  fit_with <- function(extend) {
    quick_membership(
      few_people(40),
      profiles = 1, draws = 1000, control = list(max_depth = 1, acceptance = 0.98, extend = extend)
    )
  }
  expect_false(fit_with(1)$converged)
  longer <- fit_with(20)
  expect_true(longer$converged)
  expect_gt(longer$settings$thin, 1)
})

test_that("chains in different modes are reported", {
  # Early and late states are unrelated, so two profiles can pair them up in either of two ways.
  data <- expand.grid(visit = 1:6, age = 0:1, id = 1:60)
  data$diagnosis <- ifelse(data$age == 0, data$id %% 2, data$id %/% 2 %% 2)
  data <- accept_data(data, copies = TRUE)
  expect_warning(
    fit <- quietly(
      mixed_membership(diagnosis ~ age, data, "id", 2, draws = 100, seed = 1, persistence = FALSE)
    ),
    "different modes",
    class = "cogtraj_warning_convergence"
  )
  expect_output(print(summary(fit)), "Medians in each mode")
  expect_warning(membership(fit), class = "cogtraj_warning_modes")
  expect_length(capture_warnings(plot(fit)), 1)

  expect_output(print(compare_profiles(fit, 2, replicates = 2)), "the chains split")
  expect_true(quietly(update(fit, draws = 500))$converged)

  chains <- which(fit$chain_modes == 2)
  one <- suppressWarnings(select_chains(fit, chains), "cogtraj_warning_convergence")
  expect_equal(coef(one), summary(fit)$modes[, 2])
  expect_silent(predict(one))
  expect_error(select_chains(fit, 5), "no chain 5", class = "cogtraj_error_input")
})

test_that("divergences count as a failure to converge", {
  run <- unclass(community_fit())
  run$transitions[1:3, 1, "divergent__"] <- 1
  expect_match(sampling_problems(run), "Divergent transitions: 3")
})

test_that("duplicated and empty profiles are named", {
  fit <- community_fit()
  inputs <- membership_inputs(fit$cohort, fit$arguments)
  draw <- matrix(0, 10, 3)
  draw[1:3, ] <- c(5, -2, 2, 5.1, -2, 2, 0, -2, 2)
  draw[6, 3] <- -5
  found <- redundant_profiles(inputs, matrix(draw, 30, 4))
  expect_identical(found$label, "1 and 2 are duplicates, or 3 is nearly empty")
})

test_that("long series and many profiles go to the Gibbs sampler", {
  data <- community$simulate_community(16, schedule = 0:199 / 15, stop_at_dementia = FALSE)
  fit <- quick_joint(data, profiles = 6, draws = 20, control = list(warm_up = 20, starts = 2))
  expect_true(fit$settings$gibbs)
  expect_true(all(is.finite(fit$draws)))
  expect_equal(rowSums(membership(fit)[2:7]), rep(1, 16), ignore_attr = TRUE)
  expect_error(update(fit, sampler = "hamiltonian"), "gibbs", class = "cogtraj_error_limit")
})
