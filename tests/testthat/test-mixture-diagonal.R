paquid_diagonal <- function(classes, formula = IST ~ age65 + CEP, diagonal = TRUE, ...) {
  quietly(growth_mixture( # nolint: object_usage_linter.
    formula, paquid_cohort(), "ID", classes, # nolint: object_usage_linter.
    random = ~age65, diagonal = diagonal, starts = if (classes > 1) 30, seed = 1, ...
  ))
}

test_that("uncorrelated random effects reach lcmm's maximum", {
  fit <- paquid_diagonal(1)
  # From lcmm 2.2.2's hlme(idiag = TRUE).
  expect_lt(abs(logLik(fit) + 6008.2805), 1e-4)
  expect_equal(attr(logLik(fit), "df"), 6)
  expect_output(print(summary(fit)), "Uncorrelated normal random effects")
  expect_input_error(paquid_diagonal(1, diagonal = "yes"), "TRUE or FALSE")
})

test_that("they give the answers of a covariance that is held at zero", {
  for (family in c("gaussian", "censored")) {
    fit <- function(...) {
      scale <- if (family == "censored") censored_score(upper = 40) else family
      paquid_diagonal(if (family == "censored") 1 else 2, family = scale, ...)
    }
    diagonal <- fit()
    held <- fit(diagonal = FALSE, constraints = c("cov((Intercept),age65)" = 0))
    terms <- names(coef(diagonal))
    expect_equal(coef(diagonal), coef(held)[terms], tolerance = 1e-3)
    expect_equal(vcov(diagonal), vcov(held)[terms, terms], tolerance = 0.01)
    expect_equal(VarCorr(diagonal), VarCorr(held), tolerance = 1e-3)
    seen <- paquid_cohort()[1:20, ]
    for (people in list(seen, transform(seen, IST = NA_real_))) {
      predictions <- lapply(list(diagonal, held), predict, people, interval = "prediction")
      expect_equal(predictions[[1]], predictions[[2]], tolerance = 1e-3)
    }
  }
})

test_that("they are nested in correlated ones, and not the reverse", {
  diagonal <- paquid_diagonal(1)
  free <- paquid_diagonal(1, diagonal = FALSE, start = diagonal)
  expect_equal(anova(diagonal, free)[2, "Df"], 1)
  expect_null(nesting_fault(diagonal, free))
  expect_match(nesting_fault(free, diagonal), "correlated")
})

test_that("one of them can be held at zero", {
  held <- paquid_diagonal(1, constraints = c("var(age65)" = 0))
  intercepts <- quietly(update(held, random = ~1, constraints = NULL))
  expect_equal(c(logLik(held)), c(logLik(intercepts)))
})
