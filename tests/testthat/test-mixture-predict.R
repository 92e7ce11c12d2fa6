data <- mixture_cohort()
fit <- quick_mixture(
  data, cognition ~ time + I(time^2) + age + dose, membership = ~educ, residual_by = "phase"
)

test_that("posterior probabilities and random effects are those of the slow model", {
  slow <- slow_mixture(coef(fit), fit$arguments, data)
  people <- membership(fit)
  posterior <- unname(t(vapply(slow, `[[`, numeric(2), "posterior")))
  expect_named(people, c("id", "class1", "class2", "class"))
  expect_equal(unname(as.matrix(people[2:3])), posterior)
  expect_equal(people$class, max.col(posterior))
  effects <- mapply(function(person, class) person$effects[[class]], slow, people$class)
  expect_equal(unname(as.matrix(ranef(fit)[3:4])), unname(t(effects)))
  expect_equal(
    unname(classification_table(fit)),
    unname(rowsum(posterior, people$class)) / tabulate(people$class)
  )
  expect_equal(glance(fit)$entropy, 1 + sum(posterior * log(posterior)) / (120 * log(2)))
})

test_that("new data give the same answers as the fit's own, whole or in part", {
  expect_equal(membership(fit, data), membership(fit))
  rows <- rev(which(data$id %in% c(7, 30)))
  for (type in c("population", "individual")) {
    for (interval in c("none", "confidence", "prediction")) {
      whole <- predict(fit, type = type, interval = interval)
      part <- predict(fit, data[rows, ], type = type, interval = interval)
      expect_equal(part, whole[rows, ], ignore_attr = TRUE)
    }
  }
  expect_equal(fitted(fit) + residuals(fit), data$cognition)
})

test_that("the population mean and its error follow from the coefficients", {
  row <- data.frame(time = 6, age = 2, dose = 1, educ = 3)
  mean_at <- function(b) {
    terms <- c(":(Intercept)", ":time", ":I(time^2)")
    curve <- function(k) sum(b[paste0("class", k, terms)] * 6^(0:2))
    share <- plogis(b[["class2:membership:(Intercept)"]] + 3 * b[["class2:membership:educ"]])
    (1 - share) * curve(1) + share * curve(2) + 2 * b[["age"]] + b[["dose"]]
  }
  slope <- finite_gradient(mean_at, coef(fit))
  result <- predict(fit, row, interval = "confidence")
  expect_equal(result$estimate, mean_at(coef(fit)))
  used <- slope != 0
  variance <- slope[used] %*% vcov(fit)[used, used] %*% slope[used]
  expect_equal(result$sd^2, drop(variance), tolerance = 1e-6)
})

test_that("a person's error is Henderson's", {
  one <- quick_mixture(data, cognition ~ time, ~time, classes = 1)
  person <- data.frame(id = 1, time = c(0, 1, 3, 8), cognition = c(0.1, 0, -0.4, NA))
  x <- cbind(1, person$time)
  g <- VarCorr(one)$class1$covariance
  gain <- g %*% t(x[1:3, ]) %*% solve(x[1:3, ] %*% g %*% t(x[1:3, ]) + diag(coef(one)[[6]], 3))
  left <- x[4, ] %*% (diag(2) - gain %*% x[1:3, ])
  variance <- left %*% g %*% x[4, ] + left %*% vcov(one)[1:2, 1:2] %*% t(left)
  result <- predict(one, person, type = "individual", interval = "confidence")
  expect_equal(result$sd[4]^2, drop(variance), tolerance = 1e-6)
})

test_that("forecast intervals cover held-out scores", {
  large <- quick_mixture(mixture_cohort(600, 2), autopsy_formula)
  new <- mixture_cohort(2000, 3)
  last <- !duplicated(new$id, fromLast = TRUE)
  hidden <- transform(new, cognition = replace(cognition, last, NA))
  for (type in c("population", "individual")) {
    forecast <- predict(large, hidden, type = type, interval = "prediction", level = 0.9)
    covered <- (forecast$lower < new$cognition & new$cognition < forecast$upper)[last]
    expect_lt(abs(mean(covered) - 0.9), 0.03)
  }
})

test_that("mixture quantiles are found across a wide gap", {
  weights <- rbind(c(0.02, 0.98), c(0.03, 0.97), c(0.5, 0.5), c(1, 0))
  means <- cbind(rep(-50, 4), 0)
  sds <- cbind(rep(0.1, 4), 2)
  for_each_vector_width(function() {
    found <- mixture_normal_intervals(weights, means, sds, qnorm(0.975), execution(1))
    below <- apply(found[, 2:3], 2, function(x) rowSums(weights * pnorm(x, means, sds)))
    # The normal tail is computed to within 1e-7.
    expect_lt(max(abs(t(below) - c(0.025, 0.975))), 1e-7)
  })
})

test_that("someone with no score does not look informed", {
  new <- data[data$id %in% 1:2, ]
  new$cognition[new$id == 2] <- NA
  expect_true(all(is.na(membership(fit, new)[2, -1])))
  own <- predict(fit, new, type = "individual")
  expect_equal(own$scores == 0, new$id == 2)
  expect_equal(own$estimate[new$id == 2], predict(fit, new)$estimate[new$id == 2])
  expect_error(membership(fit, new[names(new) != "phase"]), "phase", class = "cogtraj_error_input")
  expect_error(predict(fit, new, se.fit = TRUE), "se.fit")
})

test_that("a forecast needs a known residual variance only for a prediction interval", {
  new <- data[data$id == 1, ]
  new$cognition[2] <- NA
  unseen <- transform(new, phase = replace(as.character(phase), 2, "later"))
  expect_equal(predict(fit, unseen, "individual"), predict(fit, new, "individual"))
  expect_error(predict(fit, unseen, "individual", "prediction"), "later")
  expect_error(membership(fit, transform(new, phase = NA)), "Row 1")
})

test_that("rows that were not used give NA", {
  data$cognition[3] <- NA
  expect_message(gappy <- quick_mixture(data), "Dropped 1 row")
  expect_equal(which(is.na(fitted(gappy))), 3)
  expect_equal(which(is.na(simulate(gappy, seed = 1)$sim_1)), 3)
  expect_equal(which(is.na(augment(gappy)$.class)), 3)
})

test_that("simulated outcomes have the model's mean and spread", {
  draws <- as.matrix(simulate(fit, 2000, seed = 1))
  expected <- predict(fit, interval = "prediction")
  expect_lt(max(abs(rowMeans(draws) - expected$estimate) / expected$sd), 4.5 / sqrt(2000))
  expect_equal(apply(draws, 1, sd), expected$sd, tolerance = 0.04)
  expect_identical(simulate(fit, 2, seed = 1)$sim_2, unname(draws[, 2]))
})
