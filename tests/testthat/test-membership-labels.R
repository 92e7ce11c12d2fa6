test_that("profiles keep their labels when the end state is rare", {
  skip_on_cran()
  paquid <- subset(paquid_cohort(), age <= agedem)
  paquid$band <- cut(paquid$MMSE, c(-1, 17, 23, 26, 30), ordered_result = TRUE)
  fit <- quietly(mixed_membership(
    band ~ age, paquid, "ID",
    membership = ~ CEP + male, survival = ~ Surv(agedem, dem), origin = 65, seed = 1,
    persistence = FALSE
  ))
  effect <- unlist(membership_effects(fit)[1, c("estimate", "lower", "upper")])
  expect_lt(max(abs(effect - c(1.53, 0.95, 2.12))), 0.08)
})

test_that("shuffled profiles are put back, even if they differ only in survival", {
  fit <- quick_joint(profiles = 4, prior_only = TRUE, draws = 10)
  inputs <- membership_inputs(fit$cohort, fit$arguments)
  rows <- profile_rows(inputs$model)
  truth <- matrix(1, sum(lengths(rows)), 4)
  truth[1, ] <- c(4, 1, 1, -2)
  truth[rows$shape, ] <- 4
  truth[rows$scale, ] <- log(c(25, 15, 30, 25))
  withr::local_seed(1)
  draws <- replicate(200, truth + rnorm(length(truth), sd = 0.05))
  shuffled <- apply(draws, 3, function(draw) draw[, sample(4)])
  found <- array(relabel_draws(shuffled, inputs, 2L), dim(draws))
  if (found[rows$scale, 2, 1] > found[rows$scale, 3, 1]) found <- found[, c(1, 3, 2, 4), ]
  expect_identical(found, draws)
})

test_that("posterior reads a term with a comma in it as one index", {
  fit <- quick_membership(few_people(), diagnosis ~ splines::ns(age, 2))
  trajectory <- posterior::as_draws_rvars(fit)$trajectory
  expect_equal(dim(trajectory), c(3, 2))
  expect_equal(mean(trajectory)[[3, 2]], colMeans(as.matrix(fit))[[6]])
})

test_that("log_lik() is rstantools' generic, and the Pareto limit is loo's", {
  expect_identical(cogtraj::log_lik, rstantools::log_lik)
  limit <- function(draws) pareto_limit(structure(list(), dims = c(draws, 5), class = "psis_loo"))
  expect_equal(c(limit(100), limit(4000)), c(0.5, 0.7))
})
