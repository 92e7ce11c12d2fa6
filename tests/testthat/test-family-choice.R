cohort <- latent_cohort()
fit_score <- function(y, family = "auto", data = cohort, ...) {
  data$y <- y
  growth_mixture(y ~ time, data, "id", classes = 1, family = family, seed = 1, ...)
}
family_of <- function(...) fit_score(...)$model$families[[1]]
mmse <- family_cases$bounded$read(cohort$latent + 2)

test_that("the default follows the scores, and the fit says why", {
  latent <- cohort$latent
  expect_equal(family_of(latent)[c("name", "lower")], list(name = "gaussian", lower = -Inf))
  expect_equal(family_of(round(latent))$upper, max(round(latent)))
  expect_equal(
    family_of(pmin(latent, 20))[c("name", "lower", "upper")],
    list(name = "censored", lower = -Inf, upper = 20)
  )
  expect_equal(family_of(pmin(round(latent), 20))$name, "bounded")
  expect_equal(family_of(round(pmin(round(latent), 20) / 3, 2))$name, "bounded")
  expect_equal(family_of(findInterval(latent, 1:6 * 3))$name, "ordinal")
  expect_output(print(fit_score(mmse)), "bounded from 0 to 20.*because\\s+[0-9.]+%")
  expect_no_match(capture.output(fit_score(mmse, bounded_score(0, 20))), "because")
  clinic <- transform(clinic_subset(), adas = pmax(round(adas), 8))
  expect_output(print(fit_clinic(clinic)), "censored at 8")
})

test_that("a small share at an end is a heap in a large cohort, and a smooth tail is not", {
  chosen <- function(size, share) {
    scores <- qnorm(ppoints(size), 50, 7)
    choose_family(round(pmin(scores, quantile(scores, 1 - share))), NULL, "bounded")
  }
  expect_equal(chosen(1000, 0.01)$name, "gaussian")
  expect_equal(chosen(12000, 0.01)$name, "bounded")
  expect_match(chosen(12000, 0.01)$why, "^1[.][0-9]% of its values are 66$")
  expect_equal(chosen(2e5, 0)$name, "gaussian")
})

test_that("an ordered factor, its codes and a change of unit give one fit", {
  codes <- findInterval(cohort$latent, c(11, 14, 18)) + 1
  states <- ordered(codes, labels = c("poor", "fair", "good", "{best}"))
  fit <- fit_score(states)
  expect_equal(unname(coef(fit)), unname(coef(fit_score(codes))))
  expect_true("threshold:fair|good" %in% names(coef(fit)))
  expect_identical(levels(simulate(fit, seed = 1)$sim_1), levels(states))
  person <- data.frame(id = 1, time = 0:2, y = c("good", "fair", NA))
  expect_equal(predict(fit, person), predict(fit_score(codes), transform(person, y = c(3, 2, NA))))
  expect_equal(residuals(fit), codes - fitted(fit))
  expect_equal(coef(fit_score(codes > 2)), coef(fit_score(as.double(codes > 2))))

  plain <- fit_score(mmse)
  scaled <- fit_score(100 - mmse / 2)
  expect_equal(logLik(scaled), logLik(plain), tolerance = 1e-6)
  expect_equal(fitted(scaled), 100 - fitted(plain) / 2, tolerance = 1e-5)
})

test_that("scores that nobody had, and tied quantiles, leave a proper spline", {
  gapped <- pmin(ifelse(mmse %in% 6:9, 10, mmse), 15)
  fit <- fit_score(gapped + 10, bounded_score(0, 25))
  expect_true(fit$converged)
  expect_gt(mean(gapped == 15), 0.5)
  expect_lt(logLik(fit), logLik(fit_score(gapped + 10, ordinal_score())))
})

test_that("likelihoods are compared only where they are of one kind", {
  fits <- lapply(
    list(
      "gaussian", transformed_score(), bounded_score(0, 20), ordinal_score(), censored_score(0, 20)
    ),
    fit_score, y = mmse
  )
  expect_equal(nrow(AIC(fits[[1]], fits[[2]])), 2)
  expect_true(is.na(anova(fits[[3]], fits[[4]])$`Pr(>Chisq)`[2]))
  for (pair in list(c(1, 3), c(1, 5), c(2, 4))) {
    expect_error(BIC(fits[[pair[1]]], strip_data(fits[[pair[2]]])), class = "cogtraj_error_input")
    expect_error(anova(fits[[pair[1]]], fits[[pair[2]]]), "cannot\\s+be\\s+compared")
  }
  expect_false(is.na(anova(fits[[3]], update(fits[[3]], . ~ . + male))$`Pr(>Chisq)`[2]))
  expect_error(lmr_test(fits[[3]], update(fits[[4]], classes = 2, starts = 5)), "families differ")
})

test_that("a comparison says when skew explains a Gaussian score as well as classes do", {
  withr::local_seed(1)
  skewed <- exp((rnorm(150)[cohort$id] - 0.2 * cohort$time + rnorm(nrow(cohort), 0, 0.5)) / 2)
  expect_match(attr(compare_classes(fit_score(skewed), 1:2), "notes"), "Skew alone", all = FALSE)
  expect_length(attr(compare_classes(fit_score(cohort$latent), 1:2), "notes"), 0)
})

test_that("families that do not suit the scores are refused", {
  refuses <- function(code, pattern) expect_error(code, pattern, class = "cogtraj_error")
  refuses(fit_score(mmse, "bounded"), "bounded_score")
  refuses(fit_score(mmse, bounded_score), "bounded_score")
  refuses(fit_score(mmse, gaussian()), "must be")
  refuses(fit_score(mmse, list(MMSE = "gaussian")), "names among")
  refuses(fit_score(mmse, bounded_score(0, 19)), "score 20, outside")
  refuses(fit_score(mmse, censored_score(1)), "score 0, outside")
  refuses(fit_score(mmse, transformed_score(knots = c(1, 5, 20))), "outside")
  refuses(fit_score(cohort$latent, bounded_score(-20, 40)), "not on a grid")
  refuses(fit_score(mmse, bounded_score(0, 20, step = 2)), "not on a grid")
  refuses(fit_score(mmse %/% 6, bounded_score(0, 3)), "ordinal_score")
  refuses(fit_score(cohort$latent, ordinal_score()), "limit is 100")
  refuses(fit_score(ordered(mmse %/% 6), "gaussian"), "ordered factor")
  refuses(bounded_score(), "scale's ends")
  refuses(bounded_score(30, 0), "less than")
  refuses(bounded_score(0, 30, c(0, 10, 20)), "end at 30")
  refuses(censored_score(), "needs")
  refuses(transformed_score("beta", 5), "no effect")
  refuses(transformed_score(knots = c(3, 1)), "increasing")
  new <- data.frame(id = 1, time = 0, y = 21)
  refuses(predict(fit_score(mmse, bounded_score(0, 20)), new), "outside")
  expect_equal(predict(fit_score(mmse), new), predict(fit_score(mmse), transform(new, y = 20)))
})

test_that("a link's coefficient that has no standard error gets a note", {
  data <- mixture_cohort()
  data$score <- data$cognition + 8 * (data$cognition > quantile(data$cognition, 0.2))
  family <- transformed_score()
  fit <- suppressWarnings(growth_mixture(score ~ time, data, "id", 1, random = ~1, family = family))
  unknown <- names(which(is.na(diag(vcov(fit)))))
  expect_match(unknown, "^link:")
  expect_match(fit$notes, paste0("The link is flat.*", unknown[1]), all = FALSE)
})
