add_design <- function(data) {
  data$weight <- 1 + data$id %% 3
  data$site <- paste("site", data$id %% 24)
  data$region <- data$id %% 4
  data
}
cohort <- add_design(mixture_cohort(240))
clinic <- add_design(clinic_subset(120))

regression <- function(data = cohort, ...) {
  growth_mixture(cognition ~ time * age, data, "id", classes = 1, random = ~0, ...)
}

test_that("one class with no random effects matches svyglm", {
  skip_if_not_installed("survey")
  subgroup <- cohort
  subgroup$cognition[subgroup$id %% 24 < 3 | subgroup$id %% 5 == 0] <- NA
  designs <- list(
    list(weights = "weight"), list(cluster = "site"), list(cluster = "id"), list(strata = "region"),
    list(weights = "weight", cluster = "site", strata = "region")
  )
  for (data in list(cohort, subgroup)) {
    for (given in designs) {
      fit <- suppressMessages(do.call(regression, c(list(data), given)))
      column <- function(name) if (!is.null(name)) reformulate(name)
      design <- survey::svydesign(
        column(given$cluster %||% "id"), strata = column(given$strata), data = data,
        weights = column(given$weights) %||% rep(1, nrow(data))
      )
      peer <- survey::svyglm(cognition ~ time * age, design)
      terms <- names(coef(peer))
      expect_equal(coef(fit)[terms], c(coef(peer)), tolerance = 1e-7)
      expect_equal(vcov(fit)[terms, terms], vcov(peer), tolerance = 1e-6)
      expect_equal(df.residual(fit), survey::degf(peer$survey.design))
      limits <- confint(peer, ddf = df.residual(fit))
      expect_equal(unname(confint(fit, terms)), unname(limits), tolerance = 1e-6)
    }
  }
})

test_that("in a progression model a weight is the same as repeating a person", {
  copies <- clinic[rep(seq_len(nrow(clinic)), clinic$weight), ]
  copies$person <- copies$id
  copies$id <- copies$id + 1000 * sequence(clinic$weight)
  weighted <- fit_clinic(clinic, rate = ~educ, weights = "weight")
  repeated <- fit_clinic(copies, rate = ~educ, cluster = "person")
  expect_equal(coef(weighted), coef(repeated), tolerance = 1e-3)
  expect_equal(c(logLik(weighted)) * 2, c(logLik(repeated)), tolerance = 1e-7)
  expect_equal(sqrt(diag(vcov(weighted))), sqrt(diag(vcov(repeated))), tolerance = 5e-3)
  measured <- function(fit) suppressMessages(compare_timescales(fit, ~cdr))$logLik_study
  expect_equal(2 * measured(weighted), measured(repeated), tolerance = 1e-6)
})

test_that("a progression model's design-based errors are those of the slow likelihood", {
  plain <- fit_clinic(clinic)
  fit <- update(plain, cluster = "site", strata = "region")
  by_site <- function(values) {
    plain$coefficients[] <- values
    vapply(split(clinic, ~site), reference_progression_likelihood, 0, fit = plain)
  }
  steps <- diag(1e-4 * sqrt(diag(vcov(plain))))
  scores <- apply(steps, 2, function(step) {
    (by_site(coef(plain) + step) - by_site(coef(plain) - step)) / (2 * sum(step))
  })
  region <- tapply(clinic$region, clinic$site, mean)
  meat <- crossprod(scores - apply(scores, 2, ave, region)) * 6 / 5
  expected <- vcov(plain) %*% meat %*% vcov(plain)
  expect_lt(max(abs(sqrt(diag(vcov(fit)) / diag(expected)) - 1)), 0.01)
  expect_equal(df.residual(fit), 20)
  expect_output(print(fit), "cluster site, strata region")
})

test_that("what follows from a fit allows for its clusters", {
  twice <- rbind(cohort, transform(cohort, id = id + 1000))
  twice$family <- twice$id %% 1000
  once <- quick_mixture(cohort, cluster = "id")
  fit <- quick_mixture(twice, cluster = "family")
  expect_equal(tidy(fit), tidy(once), tolerance = 1e-4)
  rows <- data.frame(time = 3, age = 0)
  expect_equal(
    predict(fit, rows, interval = "confidence"), predict(once, rows, interval = "confidence"),
    tolerance = 1e-4
  )
  p_values <- function(x) class_table(x, ~educ)$tests[c("p_value", "bch_p_value")]
  expect_equal(p_values(fit), p_values(once), tolerance = 1e-4)
  single <- function(x) update(x, classes = 1)
  expect_equal(
    lmr_test(single(fit), fit, "vuong")$p_value, lmr_test(single(once), once, "vuong")$p_value,
    tolerance = 1e-3
  )
  expect_error(bootstrap_lrt(single(fit), fit), "clusters")
  expect_true(is.na(anova(fit, update(fit, . ~ . + educ))$`Pr(>Chisq)`[2]))
})

test_that("a stripped fit names no cluster", {
  fit <- strip_data(regression(cluster = "site"))
  expect_length(grepRaw("site 1", serialize(fit, NULL)), 0)
  expect_equal(df.residual(strip_data(regression(cluster = "id"))), 239)
})

test_that("designs that give no variance are refused", {
  refuses <- function(data, message, ...) {
    expect_error(regression(data, ...), message, class = "cogtraj_error_input")
  }
  crossed <- transform(cohort, site = id %% 3)
  refuses(crossed, "more than one stratum", cluster = "site", strata = "region")
  refuses(cohort, "one cluster.*region", cluster = "region", strata = "region")
  refuses(transform(cohort, site = 1), "one cluster", cluster = "site")
  refuses(cohort, "phase.*same on all", cluster = "phase")
  refuses(cohort, "only sandwich", strata = "region", standard_errors = "information")
  refuses(cohort, "in quotes", cluster = ~site)
})
