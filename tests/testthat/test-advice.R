# Each remedy that a message offers is followed here, or in the test of the fault itself.

# `faulty` must give an error or warning that matches `advice`, and each of `...` a sound fit.
expect_remedies <- function(faulty, advice, ...) {
  quiet <- function(code) suppressMessages(code, classes = "cogtraj_message")
  said <- tryCatch(quiet(faulty), cogtraj_error = identity, cogtraj_warning = identity)
  testthat::expect_match(gsub("\\s+", " ", conditionMessage(said)), advice, fixed = TRUE)
  for (fit in quiet(list(...))) testthat::expect_true(fit$converged, label = advice)
}

visits <- mixture_cohort(40)
one <- function(formula = cognition ~ time, ..., id = "id", weights = NULL) {
  data <- do.call(transform, c(list(visits), eval(substitute(alist(...)))), envir = parent.frame())
  growth_mixture(formula, data, id, classes = 1, weights = weights)
}

test_that("advice on columns gives a fit", {
  expect_remedies(
    one(cognition ~ time + x, x = 2 * time), "Remove one", one(cognition ~ x, x = 2 * time)
  )
  quintic <- cognition ~ year + I(year^2) + I(year^3) + I(year^4) + I(year^5)
  expect_remedies(one(quintic, year = time + 2000), "subtract", one(quintic, year = time - 5))
  expect_remedies(
    one(cognition ~ factor(time)), "round it", one(cognition ~ splines::ns(time, 3)),
    one(cognition ~ factor(wave), wave = round(time))
  )
  expect_remedies(
    one(cognition ~ x, x = as.character(round(time))), "use `factor()`",
    one(cognition ~ factor(x), x = as.character(round(time)))
  )
  expect_remedies(
    one(cognition ~ x, x = c("a", "b", "n/a")[id %% 3 + 1]), "rename it",
    one(cognition ~ x, x = c("a", "b", NA)[id %% 3 + 1]),
    one(cognition ~ x, x = c("a", "b", "none")[id %% 3 + 1])
  )
  expect_remedies(
    one(cognition ~ x, x = c("a", "b", "B")[id %% 3 + 1]), "Spell them alike",
    one(cognition ~ x, x = c("a", "b", "b")[id %% 3 + 1])
  )
  date <- as.Date("2001-01-01") + round(365 * visits$time)
  days <- as.numeric(as.Date(date))
  expect_remedies(
    one(cognition ~ x, x = date), "(days - ave(days, id, FUN = min)) / 365.25",
    one(cognition ~ x, x = (days - ave(days, id, FUN = min)) / 365.25)
  )
  expect_remedies(
    one(cognition ~ x, x = 1e200 * time), "Rescale", one(cognition ~ x, x = 1e2 * time)
  )
  expect_remedies(
    one(id = "who", who = 1e17 + 1e3 * id), "as text", one(id = "who", who = paste0("9007199", id))
  )
  expect_remedies(
    one(id = "who", who = replace(id, 3, NA)), "Fill it in", one(id = "who", who = id)
  )
  expect_remedies(
    one(w = id %% 2, weights = "w"), "Remove the people",
    growth_mixture(cognition ~ time, visits[visits$id %% 2 == 1, ], "id", 1, weights = "weight")
  )
  expect_remedies(
    one(cognition ~ time + offset(age)), "I(score - amount)", one(I(cognition - age) ~ time)
  )
  expect_remedies(
    one(cognition ~ time + (male | lewy)), "I(a | b)", one(cognition ~ time + I(male | lewy))
  )
  expect_remedies(
    one(cognition ~ is.na(x), x = ifelse(id > 9, 1, NA)), "as a column",
    one(cognition ~ x, x = id <= 9)
  )
  withr::local_options(cogtraj.memory_gb = 1e-6)
  expect_remedies(one(), "cogtraj.memory_gb", withr::with_options(c(cogtraj.memory_gb = 1), one()))
})

test_that("advice on a growth mixture gives a fit", {
  fit <- function(..., data = mixture_cohort()) quick_mixture(data, ...)
  expect_remedies(fit(mixture = ~educ), "in the formula too", fit(cognition ~ time + educ, ~educ))
  same <- function(...) fit(covariance = "shared", ...)
  expect_remedies(
    same(mixture = ~0, residual = "shared"), "Nothing differs",
    same(mixture = ~time, residual = "shared"), same(mixture = ~0, residual = "class")
  )
  expect_remedies(
    fit(data = visits, classes = 9), "fewer `classes`", fit(data = visits, classes = 2)
  )
  ceiling <- transform(mixture_cohort(), cognition = ifelse(id <= 40, 2, cognition))
  stuck <- function(...) fit(cognition ~ time, ~time, data = ceiling, family = "gaussian", ...)
  start <- c(`class2:(Intercept)` = 2, `class2:time` = 0, `class2:var(residual)` = 1e-3)
  expect_remedies(
    stuck(start = start, starts = 0), "residual = \"shared\"",
    stuck(residual = "shared"), stuck(classes = 1)
  )
  flat <- transform(visits, cognition = ave(cognition, id))
  expect_remedies(
    fit(data = flat, classes = 1), "fewer random effects",
    fit(data = flat, classes = 1, random = ~0)
  )

  two <- fit()
  single <- update(two, classes = 1)
  short <- replace(two, "log_likelihood", single$log_likelihood - 1)
  expect_remedies(lmr_test(single, short), "start = smaller", update(short, start = single))
  expect_remedies(
    plot(two, time = "dose"), "to `update()`",
    update(two, data = transform(mixture_cohort(), dose = 2 * time), time = "dose")
  )
  expect_remedies(
    ranef(strip_data(two)), "update(fit, data = )", update(strip_data(two), data = mixture_cohort())
  )
})

test_that("advice on a progression model gives a fit", {
  expect_remedies(
    fit_clinic(formula = adas ~ month / 12), "I(month / 12)",
    fit_clinic(formula = adas ~ I(month / 12))
  )
  expect_remedies(fit_clinic(rate = ~ 0 + sex), "Remove the `0`", fit_clinic(rate = ~sex))
  expect_remedies(
    fit_clinic(formula = adas ~ month + (1 | id)), "time alone", fit_clinic(formula = adas ~ month)
  )
  expect_remedies(
    suppressWarnings(fit_clinic(control = list(max_iterations = 1)), "cogtraj_warning_curvature"),
    "max_iterations", fit_clinic(control = list(max_iterations = 100))
  )
  expect_remedies(
    fit_clinic(curve = "logistic"), "`asymptotes` that fix",
    fit_clinic(curve = "logistic", asymptotes = c(NA, 150)), fit_clinic(curve = "spline")
  )
  calendar <- fit_clinic(formula = adas ~ I(month + 24000))
  expect_match(calendar$notes, "Centre time", all = FALSE)
  expect_length(fit_clinic(formula = adas ~ month)$notes, 0)
})

test_that("advice on a mixed membership model gives a fit", {
  people <- few_people(200)
  fit <- function(formula = diagnosis ~ age, data = people, profiles = 1, ...) {
    mixed_membership(formula, data, "id", profiles, seed = 1, ...)
  }
  expect_remedies(
    fit(as.character(diagnosis) ~ age), "ordered = TRUE",
    fit(factor(as.character(diagnosis), c("dementia", "MCI", "normal"), ordered = TRUE) ~ age)
  )
  expect_remedies(
    fit(I(as.integer(diagnosis) / 2) ~ age), "ordered()",
    fit(ordered(as.integer(diagnosis) / 2) ~ age)
  )
  coded <- transform(people, status = died + 1)
  expect_remedies(
    fit(data = coded, survival = ~ Surv(exit_age, status)), "status == 2",
    fit(data = coded, survival = ~ Surv(exit_age, status == 2))
  )
  alive <- transform(people, died = 0)
  expect_remedies(
    fit(data = alive, survival = ~ Surv(exit_age, died), origin = 70), "Leave out `survival`",
    fit(data = alive)
  )
  expect_remedies(fit(diagnosis ~ college), "as in `~ age`", fit(diagnosis ~ college + age))
  expect_remedies(
    fit(draws = 100), "more `draws`, `control = list(thin = 5)`",
    fit(draws = 1000), fit(draws = 200, control = list(thin = 5))
  )

  long <- data.frame(id = rep(1:8, each = 60), age = 1:60, diagnosis = 1:480 %% 7 > 2)
  sampled <- function(sampler) quick_membership(long, profiles = 6, draws = 10, sampler = sampler)
  expect_remedies(sampled("hamiltonian"), "sampler = \"gibbs\"")
  expect_s3_class(sampled("gibbs"), "mixed_membership")
})
