heights <- function(seeds, fit) {
  vapply(seeds, function(seed) suppressMessages(fit(seed))$log_likelihood, numeric(1))
}

test_that("every seed finds paquid's narrow maximum of verbal fluency", {
  paquid <- paquid_cohort()
  fit <- function(seed) growth_mixture(IST ~ age65, paquid, "ID", random = ~age65, seed = seed)
  expect_lt(max(abs(heights(1:12, fit) + 6003.572)), 0.01)
})

test_that("seeds agree on five classes of each of paquid's tests", {
  skip_on_cran()
  paquid <- paquid_cohort()
  for (test in c("MMSE", "CESD", "IST", "BVRT")) {
    found <- heights(1:2, function(seed) {
      suppressWarnings(classes = "cogtraj_warning_search", growth_mixture(
        reformulate("age65", test), paquid, "ID", 5, random = ~age65, seed = seed,
        family = "gaussian"
      ))
    })
    expect_lt(abs(diff(found)), 0.01)
  }
})

test_that("a few people who draw a class to themselves are named, for every seed", {
  paquid <- subset(paquid_cohort(), age <= agedem)
  scores <- function(data, seed) {
    formula <- MMSE ~ age65 + I(age65^2) + CEP + male
    growth_mixture(formula, data, "ID", 3, random = ~age65, seed = seed, family = "gaussian")
  }
  teeth <- function(data, seed) {
    growth_mixture(distance ~ age, data, "Subject", random = ~age, seed = seed)
  }
  named <- function(fit, data, pattern) {
    heights(1:3, function(seed) {
      expect_warning(found <- fit(data, seed), pattern, class = "cogtraj_warning_search")
      expect_output(print(found), pattern)
      expect_false(is_saved_with(strip_data(found), "M09"))
      found
    })
  }
  expect_lt(diff(range(named(scores, paquid, "204,.*416"))), 0.01)
  expect_lt(diff(range(named(teeth, nlme::Orthodont, "M13,\\s+M09"))), 0.01)
  expect_no_warning(quietly(scores(subset(paquid, !ID %in% c(204, 416)), 1)))
})

test_that("more starts never give a worse result", {
  data <- mixture_cohort(60)
  for (seed in 1:3) {
    found <- vapply(c(5, 7, 20, 45, 150, 400), function(starts) {
      suppressWarnings(growth_mixture(
        cognition ~ time, data, "id", 4, random = ~time, starts = starts, seed = seed
      ))$log_likelihood
    }, numeric(1))
    expect_true(all(diff(found) > -1e-4))
  }
})

test_that("a model is not below those nested in it", {
  cohorts <- list(
    list(distance ~ age, nlme::Orthodont, "Subject", ~age),
    list(weight ~ Time, ChickWeight, "Chick", ~Time)
  )
  for (cohort in cohorts) {
    height <- function(classes, covariance, residual) {
      suppressWarnings(growth_mixture(
        cohort[[1]], cohort[[2]], cohort[[3]], classes,
        random = cohort[[4]], covariance = covariance, residual = residual, seed = 1
      ))$log_likelihood
    }
    found <- mapply(
      height, c(1, 2, 2, 2, 2, 3), c("shared", "shared", "proportional", rep("class", 3)),
      rep(c("shared", "class"), c(4, 2))
    )
    expect_true(all(diff(found) > -1e-4))
  }
})

test_that("only independent searches count as replications", {
  runs <- data.frame(
    log_likelihood = c(-9, -5, -5, -5, -7), outcome = "proper", search = c(1L, 1L, 1L, NA, 2L)
  )
  expect_equal(count_searches(runs), c(reached = 1, total = 2))
  expect_false(is_confirmed(runs))
  small <- quick_mixture(starts = 5)
  expect_match(small$notes, "1 of 1 independent.*`starts = 150`", all = FALSE)
  expect_no_match(c(update(small, starts = 150)$notes, ""), "independent")
})

test_that("the sequential bootstrap's p-value is exact under the smaller model", {
  # There the chance that the next replicate reaches the statistic is (reached + 1) / (drawn + 2).
  going <- 1
  ends <- NULL
  for (drawn in 1:199) {
    chance <- seq_along(going) / (drawn + 1)
    going <- c(going * (1 - chance), 0) + c(0, going * chance)
    reached <- seq_along(going) - 1
    stops <- going > 0 & (reached == 10 | (drawn == 99 & reached == 0) | drawn == 199)
    p_values <- vapply(reached[stops], sequential_p_value, numeric(1), drawn = drawn)
    ends <- rbind(ends, cbind(p_values, going[stops]))
    going[stops] <- 0
  }
  ends <- ends[order(ends[, 1]), ]
  expect_equal(cumsum(ends[, 2]), ends[, 1])
  expect_equal(sum(ends[, 2]), 1)
})

test_that("compare_classes() tests only when asked, and stops the bootstrap early", {
  one <- quick_mixture(mixture_cohort(80), classes = 1, starts = 150)
  expect_no_match(names(compare_classes(one, 1:2)), "p_value")
  table <- suppressWarnings(compare_classes(one, 1:3, test = "bootstrap"))
  expect_equal(table$bootstrap_p_value[1:2], c(NA, 0.01))
  expect_equal(table$bootstrap_replicates[2], 99)
  used <- table$bootstrap_replicates[3]
  expect_lt(used, 99)
  full <- bootstrap_lrt(table$fit[[2]], table$fit[[3]], used, seed = 1)
  expect_equal(which(cumsum(full$replicates >= full$statistic) == 10), used)
  expect_equal(table$bootstrap_p_value[3], 10 / used)
  expect_output(print(table), "Bootstrap p")
})

test_that("the remedies for a mixture that did not converge give one that does", {
  brief <- list(max_iterations = 1, short_iterations = 1)
  expect_warning(fit <- quick_mixture(control = brief), "max_iterations")
  expect_true(update(fit, control = list(max_iterations = 500, short_iterations = 1))$converged)

  single <- mixture_cohort()[!duplicated(mixture_cohort()$id), ]
  expect_warning(fit <- growth_mixture(cognition ~ age, single, "id", 1), "determine")
  expect_match(fit$problems, "Try fewer random effects.", fixed = TRUE)
  expect_true(update(fit, random = ~0)$converged)
})
