clinic <- clinic_subset(300)
fit <- fit_clinic(clinic, level = ~treated)
joint <- fit_clinic(clinic, cbind(adas, mmse) ~ month, rate = ~sex)
patient <- data.frame(
  id = "new", status = factor("EMCI", levels(clinic$status)),
  sex = factor("male", levels(clinic$sex)),
  month = c(0, 6, 12, 18, 24, 60, 120), treated = c(0, 0, 0, 1, 1, 1, 1),
  adas = c(NA, 12, 16, NA, 15, NA, NA), mmse = c(NA, NA, 28, 27, NA, NA, NA)
)

# The reference leaves out the uncertainty of the parameters.
without_errors <- function(fit) {
  fit$root <- 0 * fit$root
  fit
}

test_that("forecasts and their intervals equal a dense grid's", {
  for (model in list(fit, joint, update(fit, rate = ~treated))) {
    exact <- reference_posterior(model, patient, 4001)
    weights <- exact$mass / sum(exact$mass)
    for (interval in c("confidence", "prediction")) {
      found <- do.call(rbind, lapply(model$model$outcomes, function(outcome) {
        predict(without_errors(model), patient, "individual", interval, 0.9, outcome)
      }))
      sds <- sqrt(exact$variances + (interval == "prediction") * exact$noise)
      below <- function(bounds) drop(pnorm((bounds - exact$forecasts) / sds) %*% weights)
      expect_equal(found$estimate, unname(drop(exact$forecasts %*% weights)), tolerance = 1e-5)
      expect_lt(max(abs(below(found$lower) - 0.05), abs(below(found$upper) - 0.95)), 1e-3)
    }
  }
})

test_that("stages and their intervals equal a dense grid's, from a history or one score", {
  for (rows in list(patient, patient[2, ])) {
    exact <- reference_posterior(fit, rows, 8001)
    weights <- exact$mass / sum(exact$mass)
    stages <- exact$shifts + coef(fit)[["stage:statusEMCI"]]
    found <- disease_time(without_errors(fit), rows)
    expect_equal(found$estimate, sum(weights * stages), tolerance = 1e-6)
    expect_equal(found$sd, sqrt(sum(weights * (stages - found$estimate)^2)), tolerance = 1e-5)
    expect_lt(abs(sum(weights[stages < found$lower]) - 0.025), 1e-3)
    expect_lt(abs(sum(weights[stages < found$upper]) - 0.975), 1e-3)
    expect_equal(found$scores, sum(!is.na(rows$adas)))
  }
})

test_that("a person's random level is their path less the curve, at the first visit", {
  exact <- reference_posterior(joint, clinic[clinic$id == 3, ])
  weights <- exact$mass / sum(exact$mass)
  curve <- reference_curve(joint, clinic[match(3, clinic$id), ], "adas", exact$shifts)
  level <- sum((exact$forecasts[1, ] - curve) * weights)
  expect_equal(ranef(joint)$level_adas[3], level, tolerance = 1e-5)
})

test_that("a wild score finds the narrow peak far out, and not the broad one opposite", {
  for (score in c(300, 999, 1e4)) {
    # The prior's cost is small beside the misfit's, so the curve all but passes through the score.
    wild <- data.frame(status = "CN", month = 0, treated = 0, adas = score)
    stage <- disease_time(fit, accept_data(wild, "adas"))
    typical <- predict(fit, data.frame(status = "CN", month = stage$estimate, treated = 0))
    expect_equal(typical$estimate, score, tolerance = 0.1)
  }
})

test_that("covariates alone give the stage effect, and the spread of the shift and that effect", {
  found <- disease_time(fit, data.frame(status = c("CN", "LMCI")))
  term <- "stage:statusLMCI"
  expect_named(found, c("id", "estimate", "sd", "lower", "upper", "scores"))
  expect_equal(found$estimate, c(0, coef(fit)[[term]]), tolerance = 1e-6)
  variances <- coef(fit)[["sd:shift"]]^2 + c(0, vcov(fit)[term, term])
  expect_equal(found$sd^2, variances, tolerance = 1e-5)
  expect_equal(found$upper, found$estimate + qnorm(0.975) * found$sd, tolerance = 2e-3)
  expect_equal(found$scores, c(0, 0))
  expect_equal(disease_time(update(fit, stage = ~1), data.frame(id = 1:2))$estimate, c(0, 0))
})

test_that("population curves follow the formula, with intervals by the delta method", {
  curve <- function(coefficients) {
    fit$coefficients <- coefficients
    as.vector(reference_curve(fit, patient, "adas", 0))
  }
  jacobian <- vapply(seq_along(coef(fit)), function(j) {
    (curve(coef(fit) + replace(0 * coef(fit), j, 1e-6)) - curve(coef(fit))) / 1e-6
  }, numeric(nrow(patient)))
  found <- predict(fit, patient, "population", interval = "confidence")
  expect_equal(found$estimate, curve(coef(fit)))
  expect_equal(found$sd^2, diag(jacobian %*% vcov(fit) %*% t(jacobian)), tolerance = 5e-3)

  wide <- predict(fit, patient, "population", interval = "prediction")
  expect_equal(wide$estimate, found$estimate)
  expect_true(all(wide$lower < found$lower & wide$upper > found$upper))
  unscored <- predict(fit, transform(patient, adas = NA), "population", interval = "prediction")
  expect_equal(predict(fit, patient[6, -1], interval = "prediction"), unscored[6, ],
    ignore_attr = TRUE, tolerance = 1e-4
  )
})

test_that("intervals for new people cover at about their level", {
  source(system.file("cohorts", "progression.R", package = "cogtraj"), local = TRUE)
  basic <- fit_clinic(draw_clinic(2142, 1, covariate_effects = FALSE))
  new <- draw_clinic(4000, 2, covariate_effects = FALSE)
  covers <- function(found, truth) mean(found$lower < truth & truth < found$upper)
  early <- transform(new, adas = ifelse(month < 15, adas, NA))
  stages <- disease_time(basic, early)
  expect_lt(abs(covers(stages, new$true_stage[new$month == 0]) - 0.95), 0.02)
  later <- new$month >= 15
  forecasts <- predict(basic, early, "individual", "prediction")
  expect_lt(abs(covers(forecasts[later, ], new$adas[later]) - 0.95), 0.02)
})

test_that("results follow the rows as given, with NA for rows that cannot be used", {
  rows <- clinic[c(40:1, 100), ]
  rows$status[41] <- NA
  expect_message(found <- predict(fit, rows, "individual"), "Dropped 1 row")
  expect_equal(is.na(found$estimate), c(rep(FALSE, 40), TRUE))
  whole <- rows$id < clinic$id[40]
  expect_equal(found$estimate[whole], fitted(fit)[c(40:1, 100)][whole], tolerance = 1e-6)
  expect_equal(residuals(fit, "population"), clinic$adas - predict(fit)$estimate)
  expect_equal(disease_time(fit, clinic), disease_time(fit), tolerance = 1e-4)
})

test_that("augment() adds fitted scores, residuals and disease times", {
  table <- augment(fit)
  expect_equal(table$.fitted + table$.resid, clinic$adas)
  expect_equal(table$.disease_time, clinic$month + disease_time(fit)$estimate[clinic$id])
  new <- augment(fit, patient, type = "individual", interval = "prediction")
  expect_equal(new$.upper, predict(fit, patient, "individual", "prediction")$upper)
  expect_equal(new$.disease_time, patient$month + disease_time(fit, patient)$estimate)
  expect_equal(augment(joint)$.resid_mmse, residuals(joint)[, "mmse"])
  mmse <- predict(joint, patient, outcome = "mmse")
  expect_equal(predict(joint, patient)$estimate_mmse, mmse$estimate)
})

test_that("prediction refuses what it cannot use", {
  expect_error(predict(fit, patient[-4]), "month", class = "cogtraj_error_input")
  expect_error(predict(fit, patient[-1], "individual"), "id", class = "cogtraj_error_input")
  expect_error(predict(fit, outcome = "mmse"), "outcome", class = "cogtraj_error_input")
  expect_error(disease_time(fit, data.frame(status = "MCI")), "MCI", class = "cogtraj_error_input")
  expect_error(disease_time(lm(adas ~ 1, clinic)), "must be a fit", class = "cogtraj_error_input")
})

test_that("the confidence band of a nearly straight curve is the delta method's", {
  skip_if_not_installed("survival")
  data <- transform(survival::pbcseq, month = day / 30)
  fit <- suppressWarnings(disease_progression(albumin ~ month, data, "id", stage = ~sex))
  rows <- data.frame(month = c(0, 60, 120), sex = factor("f", levels(data$sex)))
  terms <- names(fixef(fit))
  errors <- sqrt(diag(vcov(fit)))[terms]
  curve <- function(change) {
    fit$coefficients[terms] <- fit$coefficients[terms] + change * errors
    drop(reference_curve(fit, rows, "albumin", 0))
  }
  slopes <- apply(diag(1e-6, length(terms)), 2, function(step) (curve(step) - curve(-step)) / 2e-6)
  expected <- sqrt(diag(slopes %*% cov2cor(vcov(fit)[terms, terms]) %*% t(slopes)))
  expect_equal(predict(fit, rows, interval = "confidence")$sd, unname(expected), tolerance = 1e-3)
})
