test_that("a growth mixture's new people have the slow model's mean and covariance", {
  data <- mixture_cohort()
  fit <- quick_mixture(data, cognition ~ time + age, ~time, membership = ~male)
  rows <- data.frame(id = rep(1:4000, each = 2), time = c(7, 1), age = 3, male = 1)
  drawn <- matrix(simulate(strip_data(fit), seed = 1, newdata = rows)$sim_1, ncol = 2, byrow = TRUE)

  x <- model.matrix(~ time + age, rows[1:2, ])
  terms <- colnames(x)
  classes <- lapply(1:2, function(k) {
    slow_class(coef(fit), k, terms, terms[1:2], "var(residual)", c("(Intercept)", "male"))
  })
  share <- proportions(vapply(classes, function(class) exp(sum(class$logits)), 0))
  means <- vapply(classes, function(class) drop(x %*% class$fixed), numeric(2))
  within <- Map(function(class, p) {
    p * (x[, 1:2] %*% class$covariance %*% t(x[, 1:2]) + diag(class$residual, 2))
  }, classes, share)
  covariance <- Reduce(`+`, within) + cov.wt(t(means), share, method = "ML")$cov
  expect_lt(max(abs(colMeans(drawn) - means %*% share) / sqrt(diag(covariance) / 4000)), 4)
  expect_equal(cov(drawn), unname(covariance), tolerance = 0.08)
  expect_identical(simulate(fit, 2, 1, rows[1:6, ]), simulate(fit, 2, 1, rows[1:6, ]))
})

test_that("a progression model's new people have the slow model's mean and covariance", {
  fit <- fit_clinic()
  rows <- data.frame(id = rep(1:4000, each = 3), month = c(0, 12, 36), status = "EMCI")
  drawn <- matrix(simulate(strip_data(fit), seed = 1, newdata = rows)$sim_1, ncol = 3, byrow = TRUE)

  person <- transform(rows[1:3, ], status = factor(status, levels(simulated_clinic$status)))
  slow <- reference_person(fit, cbind(person, adas = 0))
  over_shifts <- cov.wt(t(slow$means), proportions(slow$prior), method = "ML")
  covariance <- over_shifts$cov + slow$path + diag(slow$noise)
  expect_lt(max(abs(colMeans(drawn) - over_shifts$center) / sqrt(diag(covariance) / 4000)), 4)
  expect_equal(cov(drawn), unname(covariance), tolerance = 0.08)
  expect_error(simulate(fit, newdata = rows[-1]), "id", class = "cogtraj_error_input")
  expect_error(simulate(strip_data(fit)), "no data")
})
