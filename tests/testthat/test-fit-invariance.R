# Each change of the data or formula must leave the likelihood, and every prediction, as it was.
with_groups <- function(data, seed) {
  withr::local_seed(seed)
  people <- match(data$id, unique(data$id))
  data$site <- factor(sample(c("north", "south", "west"), max(people), replace = TRUE))[people]
  data$extra <- round(rnorm(max(people), 12, 3))[people]
  data$dose <- rnorm(nrow(data))
  data
}

invariance_cases <- list(
  mixture = function(data, terms, seed) {
    formula <- reformulate(c("time", "I(time^2)", "extra", "site * time")[terms], "cognition")
    growth_mixture(formula, data, "id", random = ~time, membership = ~site, seed = seed)
  },
  progression = function(data, terms, seed) {
    two <- reformulate(c("site", "extra")[terms[terms < 3]])
    disease_progression(adas ~ month, data, "id", ~status, rate = two, level = two, seed = seed)
  },
  logistic = function(data, terms, seed) {
    two <- reformulate(c("site", "extra")[terms[terms < 3]])
    disease_progression(
      adas ~ month, data, "id", ~status, level = two, curve = "logistic", asymptotes = c(NA, 150)
    )
  },
  membership = function(data, terms, seed) {
    formula <- reformulate(c("age", "dose")[terms[terms < 3]], "diagnosis")
    mixed_membership(formula, data, "id", membership = ~ site + apoe4, seed = seed)
  }
)

for (model in names(invariance_cases)) {
  test_that(paste(model, "fits do not depend on order, reference, origin or seed"), {
    case <- model_cases[[sub("logistic", "progression", model)]]
    bayesian <- model == "membership"
    data <- with_groups(if (bayesian) simulated_community else case$data, 1)
    fit <- invariance_cases[[model]](data, 1:4, 1)
    expect_true(fit$converged)
    for (seed in 2:3) {
      withr::local_seed(seed)
      rows <- sample(nrow(data))
      moved <- data[rows, ]
      moved[[case$time]] <- moved[[case$time]] + c(-90, 40)[seed - 1]
      moved$extra <- moved$extra - 12
      for (name in intersect(c("site", "status"), names(moved))) {
        moved[[name]] <- relevel(moved[[name]], rev(levels(moved[[name]]))[seed - 1])
      }
      other <- invariance_cases[[model]](moved, list(4:1, c(2, 4, 1, 3))[[seed - 1]], seed)
      if (bayesian) {
        # Monte Carlo error, in probabilities.
        expect_lt(max(abs(fitted(other) - fitted(fit)[rows])), 0.02)
        expect_lt(max(abs(membership(other)$profile_1 - membership(fit)$profile_1)), 0.03)
      } else {
        expect_lt(abs(logLik(other) - logLik(fit)), 1e-3)
        expect_equal(fitted(other), fitted(fit)[rows], tolerance = 1e-3)
        same <- grep("^(rate:|level:)?extra$", names(coef(fit)), value = TRUE)
        expect_equal(confint(other, same), confint(fit, same), tolerance = 1e-2)
      }
    }
  })
}

test_that("rate effects about the paper's origin can still be had, and depend on it", {
  data <- clinic_subset(300)
  effect <- function(data, ...) coef(fit_clinic(data, rate = ~sex, ...))[["rate:sexmale"]]
  moved <- transform(data, status = relevel(status, "dementia"))
  expect_equal(effect(moved), effect(data), tolerance = 1e-3)
  expect_gt(abs(effect(moved, rate_origin = 0) - effect(data, rate_origin = 0)), 0.05)
  later <- transform(data, month = month + 30)
  expect_equal(effect(later, rate_origin = 30), effect(data, rate_origin = 0), tolerance = 1e-3)
})

test_that("classes meant to differ in level are refused a formula with no intercept", {
  fit <- function(formula, ...) quick_mixture(formula = formula, starts = 5, ...)
  cells <- cognition ~ 0 + factor(male) + time
  error <- expect_input_error(fit(cells, mixture = ~ 1 + time), "intercepts")
  expect_input_error(fit(cells, mixture = NULL), "intercepts")
  expect_true(with_offered(error, "^mixture =", function(...) fit(cells, ...))$converged)
  expect_equal(
    logLik(fit(cells, mixture = ~ factor(male) + time)),
    logLik(fit(cognition ~ factor(male) + time, mixture = ~ factor(male) + time)), tolerance = 1e-7
  )
})
