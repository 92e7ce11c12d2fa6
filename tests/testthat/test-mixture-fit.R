test_that("one class is lme4's model", {
  skip_if_not_installed("lme4")
  data <- mixture_cohort(200)
  fit <- quick_mixture(data, classes = 1)
  peer <- lme4::lmer(
    cognition ~ time + I(time^2) + age + (time | id), data,
    REML = FALSE, control = lme4::lmerControl("bobyqa")
  )
  expect_equal(c(logLik(fit)), c(logLik(peer)), tolerance = 1e-8)
  expect_equal(attr(logLik(fit), "df"), attr(logLik(peer), "df"))
  expect_equal(fixef(fit)[names(fixef(peer))], fixef(peer), tolerance = 1e-5)
  expect_equal(c(VarCorr(fit)$class1$covariance), c(VarCorr(peer)$id), tolerance = 1e-4)
  expect_equal(ranef(fit)$time, ranef(peer)$id$time, tolerance = 1e-4)
  expect_equal(fitted(fit), unname(fitted(peer)), tolerance = 1e-5)
})

test_that("one class without random effects is a linear regression", {
  data <- mixture_cohort()
  fit <- quick_mixture(data, classes = 1, random = ~0)
  expect_equal(c(logLik(fit)), c(logLik(lm(cognition ~ time + I(time^2) + age, data))))
  expect_output(print(fit), "Latent class growth model with 1 class")
})

test_that("paquid reaches lcmm's optima or better, with lcmm's standard errors", {
  fits <- lapply(1:4, function(classes) {
    suppressMessages(growth_mixture(
      IST ~ age65 + I(age65^2) + CEP + male, paquid_cohort(), "ID", classes,
      ~ age65 + I(age65^2), ~age65, "shared", "shared", seed = 1
    ))
  })
  # From lcmm 2.2.2's gridsearch(rep = 30, maxiter = 30).
  peer <- c(-5986.6362, -5975.2056, -5963.4609, -5957.1102)
  found <- vapply(fits, logLik, 0)
  expect_true(all(found > peer - 0.01))
  expect_lt(max(abs(found - peer)[c(1, 3)]), 0.01)
  expect_equal(vapply(fits, function(fit) length(coef(fit)), 0), c(9, 13, 17, 21))

  hlme <- lcmm::hlme
  one <- hlme(
    IST ~ age65 + I(age65^2) + CEP + male, random = ~age65, subject = "ID",
    data = paquid_cohort(), verbose = FALSE
  )
  errors <- sqrt(diag(vcov(fits[[1]])))[c("(Intercept)", "age65", "I(age65^2)", "CEP", "male")]
  expect_lt(max(abs(errors / sqrt(diag(lcmm::VarCov(one)))[1:5] - 1)), 0.02)
})

test_that("the paper's model is recovered from the simulated cohort", {
  fit <- growth_mixture(
    autopsy_formula, simulated_autopsy, "id", 4, ~ time + I(time^2), ~time, seed = 1
  )
  truth <- autopsy_truth()
  expect_setequal(names(coef(fit)), names(truth))
  expect_lt(max(abs(coef(fit) - truth[names(coef(fit))]) / sqrt(diag(vcov(fit)))), 4)
  expect_true(fit$converged)
  expect_false(is.unsorted(-summary(fit)$classes$share))
  expect_equal(BIC(fit), -2 * c(logLik(fit)) + 52 * log(876))
})

test_that("standard errors are those of the slow likelihood", {
  data <- mixture_cohort(60)
  fit <- quick_mixture(
    data, cognition ~ time, ~time, ~1, covariance = "proportional", membership = ~male
  )
  errors <- sqrt(diag(vcov(fit)))
  terms <- function(shift) slow_mixture_terms(coef(fit) + errors * shift, fit$arguments, data)
  zero <- 0 * errors
  expect_equal(c(logLik(fit)), sum(terms(zero)))
  hessian <- optimHess(zero, function(shift) sum(terms(shift)))
  expect_equal(cov2cor(vcov(fit)), solve(-hessian), tolerance = 1e-4)

  scores <- vapply(seq_along(zero), function(j) {
    (terms(replace(zero, j, 1e-4)) - terms(replace(zero, j, -1e-4))) / 2e-4
  }, numeric(60))
  robust <- vcov(update(fit, standard_errors = "sandwich")) / tcrossprod(errors)
  expect_equal(robust, solve(hessian, t(solve(hessian, crossprod(scores)))), tolerance = 1e-4)
})

test_that("a test's ceiling never gives a spike", {
  data <- paquid_cohort()
  for (classes in 2:5) {
    fit <- suppressMessages(growth_mixture(
      MMSE ~ visit + I(visit^2), data, "ID", classes, ~ visit + I(visit^2), ~visit, seed = 1
    ))
    expect_gt(min(vapply(VarCorr(fit), `[[`, 0, "residual")), 1 / 12)
    expect_gte(min(colSums(membership(fit)[1 + seq_len(classes)])), 4.5)
  }
})

test_that("people stuck at a ceiling give a proper solution or an error that says so", {
  data <- mixture_cohort()
  data$cognition[data$id <= 40] <- 2
  start <- c(`class2:(Intercept)` = 2, `class2:time` = 0, `class2:var(residual)` = 1e-3)
  gaussian <- function(...) quick_mixture(data, cognition ~ time, ~time, family = "gaussian", ...)
  expect_error(
    gaussian(start = start, starts = 0),
    "collapsed on tied scores", class = "cogtraj_error_fit"
  )
  expect_true(gaussian(residual = "shared")$converged)
})

test_that("empty and duplicate classes are discarded", {
  one <- quick_mixture(classes = 1)
  from <- function(...) update(one, classes = 2, starts = 0, start = c(coef(one), ...))
  expect_error(from(`class2:membership:(Intercept)` = 0), "two classes were the same")
  expect_error(from(`class2:(Intercept)` = 500), "fewer than 2 people")
})

test_that("a heavy weight does not make a class of one person", {
  data <- mixture_cohort()
  data$weight <- ifelse(data$id == 1, 30, 1)
  data$cognition[data$id == 1] <- data$cognition[data$id == 1] + 20
  alone <- c(`class2:(Intercept)` = 20, `class1:(Intercept)` = 0)
  expect_error(quick_mixture(data, weights = "weight", start = alone, starts = 0), "fewer than 2")
})

test_that("a variance on its boundary is reported as one", {
  withr::local_seed(1)
  data <- data.frame(id = rep(1:50, each = 4), time = 0:3, noise = rnorm(200))
  data$score <- data$time + data$noise - ave(data$noise, data$id)
  fit <- growth_mixture(score ~ time, data, "id", classes = 1)
  expect_true(fit$converged)
  expect_lt(coef(fit)[["var((Intercept))"]], 1e-8)
  expect_equal(unname(is.na(diag(vcov(fit)))), names(coef(fit)) == "var((Intercept))")
  expect_output(print(fit), "On the boundary at zero")

  slopes <- ave(data$noise * (data$time - 1.5) / 5, data$id, FUN = sum) * (data$time - 1.5)
  data$score <- data$score - slopes + rnorm(50)[data$id] * (1 + data$time)
  expect_match(update(fit, data = data, random = ~time)$notes, "perfectly correlated")
})

test_that("one visit's residual variance may be zero", {
  withr::local_seed(2)
  data <- data.frame(id = rep(1:80, each = 4), wave = 1:4)
  noise <- matrix(rnorm(320), 4)
  # The first visit covaries with the others more than it varies, as a negative variance would.
  noise[1, ] <- 0.15 * colSums(noise[-1, ])
  data$score <- rnorm(80, sd = 2)[data$id] + c(noise)
  fit <- growth_mixture(score ~ wave, data, "id", classes = 1, residual_by = "wave")
  expect_true(fit$converged)
  expect_equal(names(which(is.na(diag(vcov(fit))))), "var(residual):1")
  slow <- function(values) sum(slow_mixture_terms(values, fit$arguments, data))
  expect_equal(slow(replace(coef(fit), "var(residual):1", 0)), c(logLik(fit)), tolerance = 1e-6)
})

test_that("a fit that stopped early, or is not identified, says so everywhere", {
  brief <- list(max_iterations = 1, short_iterations = 1)
  expect_warning(fit <- quick_mixture(control = brief), class = "cogtraj_warning_convergence")
  expect_false(glance(fit)$converged)
  expect_output(print(fit), "NOT CONVERGED")
  expect_output(print(summary(fit)), "NOT CONVERGED")

  single <- mixture_cohort()[!duplicated(mixture_cohort()$id), ]
  expect_warning(fit <- growth_mixture(cognition ~ age, single, "id", 1), "do not determine")
  expect_equal(unname(is.na(diag(vcov(fit)))), c(FALSE, FALSE, TRUE, TRUE))
})

test_that("starting values are used alone, or built on", {
  two <- quick_mixture()
  again <- update(two, start = two, starts = NULL)
  expect_equal(coef(again), coef(two), tolerance = 1e-5)
  expect_equal(again$runs$start, "given")
  expect_output(print(again), "given start only")
  expect_gt(logLik(update(two, classes = 3, start = two)), logLik(two))
  expect_gt(nrow(update(two, start = two, starts = 10)$runs), 1)
  expect_true(update(again, . ~ . - age, covariance = "shared")$converged)

  expect_error(update(two, start = c(slope = 1)), "slope", class = "cogtraj_error_input")
  expect_error(update(two, start = 1:3), "named", class = "cogtraj_error_input")
  expect_error(update(two, start = c(`var(time)` = -1)), "negative variance")
  expect_error(update(two, classes = 1, start = two), "has 2 classes")
  expect_error(update(two, starts = 0), "every class")
})

test_that("a start is used with one class, and may name only the first of two", {
  one <- quick_mixture(classes = 1)
  expect_identical(update(one, start = one)$runs$start, c("given", "given"))
  two <- quick_mixture(starts = 20, start = c("class1:time" = 0))
  expect_equal(logLik(two), logLik(quick_mixture()), tolerance = 1e-6)
})

test_that("a factor's own contrasts are refused if one of its levels is not used", {
  data <- transform(mixture_cohort(), site = C(factor(id %% 3), "contr.sum"))
  some <- data[data$site != 1, ]
  expect_error(quick_mixture(some, cognition ~ time + site), "contrasts of its own")
})

test_that("residuals are added to new rows that have the outcome and no id", {
  rows <- data.frame(time = -2:0, age = 80, cognition = 1)
  added <- augment(quick_mixture(), rows)
  expect_equal(added$.resid, 1 - added$.fitted)
})
