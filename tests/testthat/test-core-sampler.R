# A row per draw, from a function that gives a log density followed by its gradient.
no_u_turn_draws <- function(target, size, draws) {
  result <- t(core_no_u_turn(target, size, draws, seed = 1))
  testthat::expect_equal(sum(result[, size + 1]), 0)
  result[, seq_len(size)]
}

# Each column's mean must be within four Monte Carlo errors of its expectation. Poor mixing would
# widen those, so it fails too.
expect_means <- function(values, expected, least_ess) {
  testthat::expect_gt(min(apply(values, 2, posterior::ess_mean)), least_ess)
  errors <- (colMeans(values) - expected) / apply(values, 2, posterior::mcse_mean)
  testthat::expect_lt(max(abs(errors)), 4)
}

test_that("the no-U-turn sampler has the moments of a correlated normal", {
  centre <- c(1, -2, 0.3)
  covariance <- 0.9^abs(outer(1:3, 1:3, `-`)) * tcrossprod(c(1, 5, 0.2))
  precision <- solve(covariance)
  draws <- no_u_turn_draws(size = 3, draws = 20000, function(x) {
    gradient <- precision %*% (centre - x)
    c(sum(gradient * (x - centre)) / 2, gradient)
  })
  z <- sweep(draws, 2, centre) %*% solve(chol(covariance))
  expect_means(
    cbind(z, z^2, z * z[, c(2, 3, 1)], rowSums(z^2), rowSums(z^2) > qchisq(0.95, 3)),
    c(rep(c(0, 1, 0), each = 3), 3, 0.05),
    least_ess = 5000
  )
})

test_that("the no-U-turn sampler reaches the neck of a funnel", {
  # The first coordinate is the log variance of the second, and has an SD of 2.
  draws <- no_u_turn_draws(size = 2, draws = 80000, function(x) {
    scaled <- x[2] * exp(-x[1])
    c(-x[1]^2 / 8 - (x[1] + x[2] * scaled) / 2, (x[2] * scaled - 1) / 2 - x[1] / 4, -scaled)
  })
  z <- cbind(draws[, 1] / 2, draws[, 2] * exp(-draws[, 1] / 2))
  # Steps are split in the neck, so that is where one that is not reversible shows.
  neck <- (z[, 1] < -1) * (z[, 2]^2 - 1)
  expect_means(cbind(z, z^2, z[, 1] < -2, neck), c(0, 0, 1, 1, pnorm(-2), 0), least_ess = 3000)
})
