test_that("vector exp and log agree with R's at every width", {
  arguments <- seq(-707, 708, length.out = 20001)
  positives <- c(exp(arguments), 1 + (-100:100) * 1e-9, seq(0.5, 2, length.out = 1001))
  for_each_vector_width(function() {
    expect_lt(max(abs(core_exp_and_log(arguments)[, 1] / exp(arguments) - 1)), 1e-15)
    error <- abs(core_exp_and_log(positives)[, 2] - log(positives))
    expect_true(all(error <= 1e-15 * abs(log(positives))))
  })
})

test_that("vector exp saturates, and NaN passes through both functions", {
  for_each_vector_width(function() {
    expect_equal(log(core_exp_and_log(c(-Inf, -1e9, 1e9, Inf))[, 1]), c(-708, -708, 709, 709))
    expect_true(all(is.na(core_exp_and_log(c(NaN, -NaN, NA)))))
  })
})

test_that("tasks draw the same numbers on any number of threads", {
  serial <- core_draw(500, 1, 500, 1, execution(1))
  expect_identical(core_draw(500, 20, 500, 1, execution(2)), serial)
})

test_that("child streams follow their distributions and differ between seeds", {
  draws <- core_draw(20000, 1, 20000, 1, execution(1))
  expect_gt(ks.test(draws[, 1], "punif")$p.value, 0.001)
  expect_gt(ks.test(draws[, 2], "pnorm")$p.value, 0.001)
  expect_gt(ks.test(draws[, 3], "pexp")$p.value, 0.001)
  expect_gt(ks.test(exp(draws[, 4]), "pgamma", 0.3)$p.value, 0.001)
  expect_gt(chisq.test(tabulate(draws[, 5] + 1, 3))$p.value, 0.001)
  expect_gt(chisq.test(table(draws[, 6]), p = c(0.25, 0.75))$p.value, 0.001)
  expect_length(intersect(draws[, 1], core_draw(20000, 1, 20000, 2, execution(1))[, 1]), 0)
})

test_that("the first error in a worker becomes an R error, and the next job runs", {
  for (threads in 1:2) {
    expect_error(core_draw(500, 1, 123, 1, execution(threads)), "task 123$")
    expect_false(anyNA(core_draw(10, 1, 10, 1, execution(threads))))
  }
})

test_that("an error on R's thread cancels the job", {
  endless <- list(threads = 2L, report = function(done) stop("stop now"))
  expect_error(core_draw(100, .Machine$integer.max, 100, 1, endless), "stop now")
})

test_that("the optimiser follows a curved valley and measures its curvature", {
  valley <- function(p) {
    bend <- p[2] - p[1]^2
    c(-(1 - p[1])^2 - 100 * bend^2, 2 * (1 - p[1]) + 400 * p[1] * bend, -200 * bend)
  }
  result <- core_maximise(valley, c(-1.2, 1))
  expect_true(result$converged)
  expect_equal(result$point, c(1, 1), tolerance = 1e-4)
  expect_equal(result$information, matrix(c(802, -400, -400, 200), 2), tolerance = 1e-3)
})

test_that("the optimiser stays in the domain and owns up to failure", {
  bounded <- function(p) if (p <= 0) c(NaN, NaN) else c(log(p) - 10 * p, 1 / p - 10)
  expect_equal(core_maximise(bounded, 1)$point, 0.1, tolerance = 1e-4)
  expect_false(core_maximise(bounded, -1)$converged)
  expect_false(core_maximise(function(p) c(p, 1), 0)$converged)
})
