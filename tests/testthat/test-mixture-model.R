forms <- list(
  "the default form" = list(),
  "one class" = list(classes = 1L),
  "no random effects" = list(random = ~0),
  "a random intercept" = list(random = ~1, mixture = ~ time + I(time^2)),
  "three random effects" = list(random = ~ time + I(time^2)),
  "uncorrelated random effects" = list(diagonal = TRUE, mixture = ~ time + I(time^2)),
  "three uncorrelated, proportional effects" =
    list(random = ~ time + dose, diagonal = TRUE, covariance = "proportional"),
  "shared variances" = list(covariance = "shared", residual = "shared"),
  "proportional covariances" = list(covariance = "proportional"),
  "variances alone by class" = list(mixture = ~0),
  "residuals by phase" = list(residual_by = "phase"),
  "shared residuals by phase" = list(residual_by = "phase", residual = "shared", random = ~0),
  "membership covariates and weights" = list(membership = ~ male + educ, weights = "weight"),
  "covariates that change by visit" =
    list(formula = cognition ~ time * dose + dose:age + study, residual_by = "phase"),
  "many class-specific terms" = list(mixture = ~ time * age + I(time^2), residual_by = "phase"),
  "a wide span with three effects" = list(mixture = ~ time + age, random = ~ time + dose),
  "a span of dependent columns" =
    list(formula = cognition ~ poly(time, 2), mixture = ~ poly(time, 2))
)

for (name in names(forms)) {
  test_that(paste("the likelihood and its gradient are right with", name), {
    withr::local_seed(1)
    data <- mixture_cohort(37)
    data <- data[data$time == 0 | data$id %% 5 != 0, ]
    at <- do.call(mixture_at_random, c(list(data), forms[[name]]))
    evaluate <- function(point) mixture_scores(at$inputs, point, execution(1))
    slow <- sum(slow_mixture_terms(at$values, at$arguments, data))
    slope <- finite_gradient(function(point) evaluate(point)$log_likelihood, at$point)

    for_each_vector_width(function() {
      fast <- evaluate(at$point)
      shift <- likelihood_shift(at$model, at$inputs$arrays)
      expect_equal(fast$log_likelihood + shift, slow, tolerance = 1e-10)
      expect_equal(fast$gradient, slope, tolerance = 1e-6)
      expect_equal(colSums(fast$scores), fast$gradient, tolerance = 1e-10)
    })
  })
}

test_that("each person's scores are the gradient of their own likelihood", {
  withr::local_seed(2)
  data <- mixture_cohort(19)
  at <- mixture_at_random(data, classes = 2L, membership = ~educ, weights = "weight")
  direction <- rnorm(length(at$point))
  moved <- function(step) {
    values <- mixture_to_estimates(at$model, at$point + step * direction)
    slow_mixture_terms(setNames(values, names(at$values)), at$arguments, data)
  }
  scores <- mixture_scores(at$inputs, at$point, execution(1))$scores
  expect_equal(
    drop(scores %*% direction)[at$cohort$id_order], (moved(1e-5) - moved(-1e-5)) / 2e-5,
    tolerance = 1e-6
  )
})

test_that("estimates survive a round trip through the working scale", {
  withr::local_seed(3)
  for (covariance in c("class", "proportional", "shared")) {
    at <- mixture_at_random(mixture_cohort(30), covariance = covariance, membership = ~educ)
    estimates <- mixture_to_estimates(at$model, at$point)
    again <- mixture_to_estimates(at$model, mixture_to_point(at$model, estimates))
    expect_equal(again, estimates, tolerance = 1e-7)
  }
})

test_that("a cohort of several tasks gives the sum of its parts, on any number of threads", {
  withr::local_seed(4)
  small <- mixture_cohort(50)
  at <- mixture_at_random(small)
  large <- small[rep(seq_len(nrow(small)), 90), ]
  large$id <- large$id + 100 * rep(1:90, each = nrow(small))
  cohort <- read_cohort(large, "id", mixture_parts(at$arguments))
  inputs <- mixture_inputs(at$model, cohort, at$inputs$plan)
  once <- mixture_scores(at$inputs, at$point, execution(1))
  many <- mixture_scores(inputs, at$point, execution(1))
  expect_equal(many$gradient, 90 * once$gradient)
  expect_identical(mixture_scores(inputs, at$point, execution(2)), many)
})
