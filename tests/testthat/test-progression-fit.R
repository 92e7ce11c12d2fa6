clinic <- clinic_subset(300)
fit <- fit_clinic(clinic)
shared_truth <- c(
  "stage:statusmiddle" = 50, "stage:statuslate" = 100, "sd:shift" = 20, "sd:level" = 2,
  "cor:shift,level" = 0, "sd:brownian" = 0.3, "sd:noise" = 2
)

test_that("the exponential curve recovers the truth, rising or falling", {
  for (scale in c(1.5, -1.5)) {
    data <- draw_curve_cohort(function(time) 10 + scale * exp(time / 50))
    truth <- c(scale = scale, "rate:(Intercept)" = log(50), "level:(Intercept)" = 10)
    expect_recovers(fit_clinic(data), c(truth, shared_truth))
  }
})

test_that("the logistic curve recovers the truth, with asymptotes free or fixed", {
  data <- draw_curve_cohort(function(time) 70 - 60 * (1 + 0.5 * exp((80 - time) / 25))^-2)
  truth <- c(inflection = 80, asymmetry = 0.5, "rate:(Intercept)" = log(25), shared_truth)
  free <- fit_clinic(data, curve = "logistic")
  expect_recovers(free, c(truth, scale = -60, "level:(Intercept)" = 70))

  fixed <- fit_clinic(data, curve = "logistic", asymptotes = c(70, 10))
  expect_recovers(fixed, truth)
  ends <- c("level:(Intercept)", "scale")
  expect_equal(unname(coef(fixed)[ends]), c(70, -60))
  expect_true(all(is.na(diag(vcov(fixed))[ends])))
  expect_equal(attr(logLik(free), "df") - attr(logLik(fixed), "df"), 2)

  expect_equal(predict(fixed, data.frame(status = "early", month = c(-1e6, 1e6)))[[1]], c(70, 10))
  steep <- replace(fit_parameters(fixed), fixed$model$at$shape[2], 1)
  far <- data.frame(status = "early", month = -1e6)
  expect_equal(predict(replace(fixed, "parameters", list(steep)), far)$estimate, 70)

  data$x <- data$id %% 7
  end <- fit_clinic(data, curve = "logistic", asymptotes = c(NA, 10), level = ~x)
  expect_equal(sum(coef(end)[ends]) + coef(end)[["level:x"]] * mean(data$x), 10)
  start <- update(end, asymptotes = c(70, NA), control = list(asymptotes_at = "zero"))
  expect_equal(coef(start)[["level:(Intercept)"]], 70)
})

test_that("the spline recovers a curve that is neither exponential nor logistic", {
  curve <- function(time) 10 + 0.3 * 15 * log1p(exp((time - 50) / 15))
  data <- draw_curve_cohort(curve)
  spline <- fit_clinic(data, curve = "spline")
  expect_recovers(spline, shared_truth)
  grid <- data.frame(status = "early", month = seq(0, 160, 10))
  found <- predict(spline, grid, interval = "confidence")
  expect_lt(max(abs(found$estimate - curve(grid$month)) / found$sd), 4)
  expect_true(all(diff(found$estimate) >= 0))
})

test_that("several outcomes and covariates that change by visit recover the truth", {
  data <- draw_curve_cohort(function(time) 0 * time)
  withr::local_seed(2)
  data$on <- as.numeric(data$month > runif(500, -30, 90)[data$id])
  time <- data$time - 8 * data$on
  data$adas <- data$adas + 10 + 3 * data$on + 1.5 * exp(time / exp(log(50) + 0.05 * data$on))
  data$mmse <- 29 - 0.3 * exp(time / 40) + rnorm(500)[data$id] + rnorm(nrow(data))
  data$mmse[data$month %in% c(0, 36)] <- NA
  data$adas[data$month == 48] <- NA
  joint <- fit_clinic(data, cbind(adas, mmse) ~ month, ~ status + on, rate = ~on, level = ~on)
  expect_recovers(joint, c(
    shared_truth[1:3], "stage:on" = -8, "adas:rate:on" = 0.05, "adas:level:on" = 3,
    "mmse:rate:on" = 0, "mmse:scale" = -0.3, "mmse:rate:(Intercept)" = log(40),
    "mmse:sd:level" = 1, "cor:adas,mmse" = 0, "adas:sd:brownian" = 0.3
  ))
})

test_that("paquid's scores are fitted, alone and together", {
  skip_if_not_installed("lcmm")
  mmse <- suppressMessages(disease_progression(
    MMSE ~ I(age - age_init), lcmm::paquid, "ID",
    stage = ~ I(age_init - 75), family = "gaussian"
  ))
  # The maximum of the likelihood on a dense grid, found without this package.
  expect_lt(abs(logLik(mmse) + 5144.7828), 0.001)
  for (formula in list(IST ~ ., cbind(MMSE, IST, BVRT) ~ .)) {
    other <- suppressMessages(update(mmse, formula))
    expect_true(other$converged && other$curved)
    expect_true(all(coef(other)[endsWith(names(coef(other)), "scale")] < 0))
  }
  # Alone, this score falls in a straight line.
  expect_warning(bvrt <- suppressMessages(update(mmse, BVRT ~ .)), "no clear curvature")
  expect_true(bvrt$converged)
})

test_that("a spline with several maxima ends at least as high as from scattered starts", {
  skip_if_not_installed("lcmm")
  fit <- suppressWarnings(suppressMessages(disease_progression(
    CESD ~ I(age - age_init), lcmm::paquid, "ID",
    stage = ~ I(age_init - 75), curve = "spline", family = "gaussian"
  )))
  at <- fit$model$at
  starts <- withr::with_seed(1, lapply(1:8, function(i) {
    slopes <- mean(fit_parameters(fit)[at$shape]^2) * rexp(5)
    moved <- replace(fit_parameters(fit), c(at$shape, at$factor), c(sqrt(slopes), 0.3))
    list(model = fit$model, parameters = moved)
  }))
  found <- maximise_progression(progression_visits(fit$model, fit$cohort), starts, execution(2))
  heights <- unscaled_likelihood(fit$model, vapply(found, `[[`, numeric(1), "log_likelihood"))
  expect_gt(diff(range(heights)), 1)
  expect_gt(logLik(fit), max(heights) - 0.01)
})

test_that("row order, id labels and threads change nothing", {
  shuffled <- withr::with_seed(1, clinic[sample(nrow(clinic)), ])
  shuffled$id <- paste0("p", 1000 - shuffled$id)
  expect_identical(coef(fit_clinic(shuffled)), coef(fit))
  expect_identical(fitted(fit_clinic(shuffled)), fitted(fit)[as.integer(rownames(shuffled))])
  expect_identical(published(fit_clinic(clinic, threads = 1)), published(fit))
})

test_that("the unit and origin of time and the scale of the outcome only rescale the fit", {
  moved <- transform(clinic, month = 30 * month + 20000, adas = 5000 - 1000 * adas)
  for (arguments in list(list(), list(curve = "spline", slopes = 3))) {
    plain <- do.call(fit_clinic, c(list(clinic), arguments))
    other <- do.call(fit_clinic, c(list(moved), arguments))
    expect_equal(c(logLik(other)) + nobs(plain) * log(1000), c(logLik(plain)), tolerance = 1e-8)
    expect_equal(fitted(other), 5000 - 1000 * fitted(plain), tolerance = 1e-5)
    staged <- disease_time(other, at = 0)[2:5]
    expect_equal(staged, 30 * disease_time(plain)[2:5], tolerance = 1e-3)
  }
})

test_that("a scale that underflows is noted, and does no harm", {
  far <- fit_clinic(transform(clinic, month = month + 1e5))
  expect_output(print(far), "scale is too extreme")
  expect_equal(disease_time(far, at = 0), disease_time(fit), tolerance = 1e-4)
})

test_that("repeating every person doubles the likelihood and keeps the estimates", {
  doubled <- fit_clinic(rbind(clinic, transform(clinic, id = -id)))
  expect_equal(coef(doubled), coef(fit), tolerance = 1e-4)
  expect_equal(c(logLik(doubled)), 2 * c(logLik(fit)), tolerance = 1e-8)
  expect_equal(2 * vcov(doubled), vcov(fit), tolerance = 5e-3)
})

test_that("long series, tied times and single visits are fitted", {
  withr::local_seed(3)
  data <- data.frame(id = rep(1:70, each = 900), month = rep(1:450, each = 2) / 5)
  data <- data[data$id > 5 | !duplicated(data$id), ]
  data$adas <- 2 * exp((data$month + rnorm(70, 0, 20)[data$id]) / 40) + rnorm(70)[data$id] +
    rnorm(nrow(data))
  expect_recovers(fit_clinic(data, stage = ~1), c("rate:(Intercept)" = log(40), "sd:noise" = 1))
})

test_that("boundaries are reported as such", {
  data <- draw_curve_cohort(function(time) 1.5 * exp(time / 50), brownian = 0, level = 0)
  # Noise that alternates leaves less than nothing for the Brownian motion and the level to explain.
  data$adas <- 1.5 * exp(data$time / 50) + withr::with_seed(1, diff(rnorm(nrow(data) + 1)))
  edge <- fit_clinic(data)
  expect_true(edge$converged)
  on_edge <- c("sd:brownian", "cor:shift,level")
  expect_equal(unname(abs(coef(edge)[on_edge])), c(0, 1))
  expect_true(all(is.na(confint(edge)[on_edge, ])))
  expect_false(anyNA(confint(edge)[c("scale", "sd:noise"), ]))
  expect_output(print(edge), "sd:brownian is on its boundary of 0")
  expect_output(print(edge), "cor:shift,level is on its boundary")
})

test_that("data with no curvature get a warning and no stages", {
  data <- draw_curve_cohort(function(time) 10 + 0.2 * time, people = 200)
  for (curve in names(progression_curves)) {
    quietly <- function(code) suppressWarnings(code, "cogtraj_warning_convergence")
    expect_warning(
      straight <- quietly(fit_clinic(data, curve = curve)),
      class = "cogtraj_warning_curvature"
    )
    expect_warning(stages <- disease_time(straight), "no clear curvature")
    expect_true(all(is.na(stages$estimate)))
    expect_output(print(straight), "no clear curvature")
  }
})

test_that("a logistic curve whose end the scores never approach asks for that end", {
  data <- draw_curve_cohort(function(time) 10 + 1.5 * exp(time / 50), people = 200)
  expect_warning(fit_clinic(data, curve = "logistic"), "asymptotes")
  expect_true(fit_clinic(data, curve = "logistic", asymptotes = c(NA, 300))$converged)
})

test_that("a search that is cut short says so", {
  expect_warning(
    short <- fit_clinic(clinic, control = list(max_iterations = 1)),
    class = "cogtraj_warning_convergence"
  )
  expect_false(glance(short)$converged)
  expect_output(print(summary(short)), "NOT CONVERGED")
  expect_true(all(is.na(predict(short, interval = "confidence")$lower)))
})

test_that("bad input is refused by name", {
  refuses <- function(pattern, ...) expect_error(fit_clinic(...), pattern, class = "cogtraj_error")
  refuses("time alone", formula = adas ~ month + age)
  refuses("time alone", formula = adas ~ 1)
  refuses("keep its intercept", level = ~ 0 + sex)
  refuses("given twice", formula = cbind(adas, adas) ~ month)
  refuses("curve", curve = "linear")
  refuses("no effect on the exponential", asymptotes = c(0, 85))
  refuses("two different scores", curve = "logistic", asymptotes = c(5, 5))
  refuses("two different scores", curve = "logistic", asymptotes = list(mmse = c(30, 0)))
  refuses("limit is 20", curve = "spline", slopes = 21)
  refuses("two different times", transform(clinic, id = seq_along(id)))
  refuses("too few", clinic_subset(2), stage = ~1)
  refuses("too large or small", transform(clinic, adas = adas * 1e200))
  many <- as.call(c(quote(cbind), lapply(1:13, function(k) bquote(adas + .(k)))))
  refuses("limit is 12", formula = rlang::new_formula(many, quote(month)))
})
