daily <- withr::with_seed(1, daily_living$draw_item_cohort(150))
both <- cbind(walking, bathing) ~ time
stuck <- transform(daily, walking = ifelse(ave(walking, id, FUN = cummax) == 3, 3L, walking))
worst <- transform(daily, walking = ave(walking, id, FUN = cummax))
cases <- list(
  `items with persistence` = list(daily, both),
  `items without it` = list(daily, both, persistence = FALSE),
  `a falling item` = list(transform(daily, walking = 4L - walking), walking ~ time),
  `an absorbing state` = list(stuck, walking ~ time),
  `an irreversible item` = list(worst, both),
  `an irreversible fall` = list(transform(worst, walking = 4L - walking), walking ~ time)
)
fits <- lapply(cases, function(arguments) do.call(quick_membership, arguments))
fit <- fits[[1]]

for (name in names(fits)) {
  test_that(paste("the likelihood, gradient and forecasts equal plain R's:", name), {
    fit <- fits[[name]]
    data <- cases[[name]][[1]]
    items <- all.vars(cases[[name]][[2]][[2]])
    expect_identical(fit$model$persistent, name != "items without it")
    parts <- function(draw, person) {
      alpha <- exp(drop(parameters_of(draw, "membership", 2)))
      list(factors = item_factors(draw, fit, person, items), alpha = alpha)
    }
    draws <- as.matrix(fit)[thin_evenly(1:400, 3), ]
    some <- data[data$id <= 20, ]
    slow <- sapply(split(some, some$id), function(person) {
      log(do.call(enumerated_expectation, parts(draws[3, ], person)))
    })
    expect_equal(log_lik(fit, some, draws = 3)[3, ], slow, tolerance = 1e-6)

    inputs <- membership_inputs(fit$cohort, fit$arguments, fit$model$persistent)
    point <- withr::with_seed(1, rnorm(length(coef(fit)), 0, 0.7))
    anchors <- rep(c(1L, 0L)[seq_along(items)], 2)
    density <- function(x) membership_density(inputs$model, inputs$data, inputs$prior, anchors, x)
    slopes <- finite_gradient(function(x) density(x)$value, point)
    expect_equal(density(point)$gradient, slopes, tolerance = 1e-5)

    person <- data[data$id == 7, ][1:3, ]
    asked <- person
    asked[3, items] <- NA
    found <- predict(fit, asked, item = "walking", interval = "none", draws = 3)
    slow <- sapply(1:3, function(state) {
      mean(apply(draws, 1, function(draw) {
        ahead <- transform(asked, walking = replace(walking, 3, state))
        factors <- parts(draw, ahead)$factors
        posterior_of(factors[3, ], parts(draw, person[1:2, ]))
      }))
    })
    expect_equal(unlist(found[3, -1], use.names = FALSE), slow, tolerance = 1e-6)
  })
}

test_that("items and persistence are recovered by both samplers", {
  data <- withr::with_seed(2, daily_living$draw_item_cohort(400))
  for (sampler in c("hamiltonian", "gibbs")) {
    found <- quick_membership(data, both, sampler = sampler)
    truth <- unlist(daily_living$item_truth)
    by_profile <- found$model$table$name
    expect_lt(max(abs(coef(found)[by_profile] - truth) / sqrt(diag(vcov(found)))[by_profile]), 3.5)
  }
})

test_that("the default says what it chose, and keeps the paper's model where that holds", {
  expect_output(print(fit), "Persistence: each state depends on the last, since")
  expect_output(print(community_fit()), "Persistence: none, since")
  expect_false(update(fit, persistence = FALSE, prior_only = TRUE)$model$persistent)
  expect_error(update(fit, persistence = "yes"), "persistence", class = "cogtraj_error_input")
  once <- daily[daily$time == c(0, 4)[daily$id %% 2 + 1], ]
  expect_error(
    quick_membership(once, both, persistence = TRUE, time = "time"), "two or more visits"
  )
})

test_that("nobody leaves an absorbing state in forecasts or simulations", {
  absorbed <- fits$`an absorbing state`
  expect_match(describe_persistence(absorbed), "Nobody leaves state 3")
  person <- data.frame(id = 1, time = c(0, 1, 30), walking = c(2, 3, NA))
  expect_equal(predict(absorbed, person)$estimate[3], 1)
  drawn <- simulate(absorbed, seed = 1, stop_at_end = FALSE)$sim_1
  expect_true(all(drawn$walking[ave(drawn$walking, drawn$id, FUN = cummax) == 3] == 3))
})

test_that("nobody moves back in an irreversible item, in forecasts or simulations", {
  one_way <- fits$`an irreversible item`
  expect_match(describe_persistence(one_way), "Nobody moves back in walking, so it is irreversible")
  person <- data.frame(id = 1, time = c(0, 1, 7), walking = c(1, 2, NA), bathing = NA)
  expect_identical(predict(one_way, person, item = "walking")$prob_1[3], 0)
  drawn <- simulate(one_way, seed = 1, stop_at_end = FALSE)$sim_1
  expect_equal(drawn$walking, ave(drawn$walking, drawn$id, FUN = cummax))
  stays <- function(data) mean(diff(data$walking)[diff(data$id) == 0] == 0)
  expect_equal(stays(drawn), stays(worst), tolerance = 0.05)
  recovered <- transform(person, walking = c(2, 1, 1))
  expect_warning(values <- log_lik(one_way, recovered, draws = 3), "no chance to a move back")
  expect_lt(max(values), log(1e-9))
})

test_that("simulated cohorts persist as the data do, and keep their missing items", {
  stays <- function(cohort) {
    same <- diff(cohort$id) == 0
    c(mean(diff(cohort$walking)[same] == 0), mean(diff(cohort$bathing)[same] == 0, na.rm = TRUE))
  }
  check <- function(x) predictive_check(x, stays, 60, seed = 1, stop_at_end = FALSE)$p_value
  expect_true(all(abs(check(fit) - 0.5) < 0.45))
  expect_lt(min(check(fits$`items without it`)), 0.05)
  drawn <- simulate(fit, seed = 1, stop_at_end = FALSE)$sim_1
  expect_identical(is.na(drawn$bathing), is.na(daily$bathing))
  expect_false(anyNA(simulate(fit, seed = 1, newdata = daily[1:6, 1:2])$sim_1))
})

test_that("every method serves every item", {
  found <- predict(fit, daily[1:6, ])
  expect_equal(found$lower_bathing, predict(fit, daily[1:6, ], item = "bathing")$lower)
  expect_equal(rowSums(found[paste0("prob_", 1:3, "_walking")]), rep(1, 6), ignore_attr = TRUE)
  alone <- predict(fit, daily[1:6, 1:3])
  expect_equal(alone, predict(fit, transform(daily[1:6, ], bathing = NA)))
  expect_equal(residuals(fit)[, "bathing"], (daily$bathing == 2) - fitted(fit)[, "bathing"])
  expect_equal(augment(fit)$.resid_walking, residuals(fit)[, "walking"])
  expect_equal(predict(strip_data(fit), daily[1:6, ]), found)
  expect_identical(levels(profile_landmarks(fit)$item), c("walking", "bathing"))
  expect_equal(nlevels(ggplot2::layer_data(plot(fit))$PANEL), 4)
  expect_equal(nlevels(ggplot2::layer_data(plot(fit, "individuals"))$PANEL), 2)
  expect_length(predictive_check(fit, replicates = 3, seed = 1)$p_value, 1)
  expect_error(predict(fit, state = 2), "needs an `item`")
  expect_error(predict(fit, item = "eating"), "walking")
  expect_error(quick_membership(transform(daily, bathing = 1), both), "bathing")
})

test_that("curves and distant forecasts are those of simulated cohorts", {
  planned <- expand.grid(time = 0:8, id = 1:400)
  drawn <- sapply(simulate(fit, 40, 1, FALSE, newdata = planned), `[[`, "walking")
  at <- function(time) drawn[planned$time == time, ]
  curve <- predict(fit, data.frame(time = c(0, 4, 8)), item = "walking")$estimate
  expect_lt(max(abs(curve - c(mean(at(0) == 3), mean(at(4) == 3), mean(at(8) == 3)))), 0.02)
  person <- data.frame(id = 1, time = c(0, 4), walking = c(2, NA))
  ahead <- predict(fit, person, item = "walking")$estimate[2]
  expect_lt(abs(ahead - mean(at(4)[at(0) == 2] == 3)), 0.03)

  marks <- profile_landmarks(fit)
  half <- marks[marks$item == "walking" & marks$profile == 2 & marks$landmark == "half", ]
  there <- predict(fit, data.frame(time = half$estimate), "profile", profile = 2, item = "walking")
  expect_equal(there$estimate, 0.5, tolerance = 0.03)
})

test_that("curves with persistence have no steps, and without it one-way states get a caution", {
  data <- withr::with_seed(1, data.frame(id = rep(1:60, each = 6), age = 2 * 0:5, up = runif(360)))
  data$diagnosis <- pmin(1 + ave(data$up < 0.35, data$id, FUN = cumsum), 4)
  fit <- quick_membership(data, profiles = 2, draws = 30, persistence = TRUE)
  curve <- predict(fit, data.frame(age = 0:800 / 100), "profile", profile = 2)$estimate
  expect_lt(max(abs(diff(curve))), 0.005)
  expect_length(fit$cautions, 0)
  plain <- quick_membership(data, profiles = 2, draws = 30, persistence = FALSE)
  expect_output(print(plain), "CAUTION: Nobody moves back")
  data$diagnosis[which(data$diagnosis == 2 & data$age == 8)[1] + 1] <- 1
  expect_length(quick_membership(data, profiles = 1, draws = 30, persistence = FALSE)$cautions, 0)
})

test_that("a fold whose people are irreversible is judged by its own model", {
  slipped <- worst
  row <- which(slipped$walking == 3 & slipped$time == 5)[1] + 1
  slipped$walking[row] <- 2
  whole <- quick_membership(slipped, walking ~ time, draws = 30)
  others <- which(whole$cohort$ids[whole$cohort$person] != slipped$id[row])
  fold <- suppressWarnings(refit_cohort(whole, subset_cohort(whole$cohort, others)))
  expect_identical(c(whole$model$irreversible, fold$model$irreversible), 0:1)
  expect_true(all(is.finite(model_draws(fold, 5))))
})

test_that("a forecast does not start from a state that came after the event", {
  data <- transform(daily, exit = 8.5 + id %% 7 / 4, dementia = id %% 2)
  joint <- quick_membership(data, walking ~ time, draws = 30, survival = ~ Surv(exit, dementia))
  person <- data.frame(id = 1, time = 9:11, walking = c(1, 3, NA), exit = 9.5, dementia = 1)
  expect_message(found <- predict(joint, person, interval = "none"), "Left out 2 visits")
  unseen <- transform(person, walking = c(1, NA, NA))
  expect_equal(found, predict(joint, unseen, interval = "none"))
  expect_error(update(joint, sampler = "gibbs", control = list(max_depth = 3)), "no effect")
})

test_that("new people's visits are taken in order of time, and a profile's curve ignores states", {
  for (name in c("items with persistence", "a falling item")) {
    data <- cases[[name]][[1]]
    backwards <- data[order(data$id, -data$time), ]
    expect_equal(membership(fits[[name]], backwards), membership(fits[[name]]))
  }
  own <- predict(fit, type = "profile", profile = 1, draws = 5)
  expect_equal(own, predict(fit, daily["time"], "profile", profile = 1, draws = 5))
})

test_that("hazard ratios are exponentiated, and typical covariates are owned up to", {
  data <- transform(daily, exit = 8.5 + id %% 7 / 4, died = id %% 2, male = id %% 3 == 0)
  joint <- quick_membership(
    data, walking ~ time + male, draws = 30, survival = Surv(exit, died) ~ male
  )
  ratios <- startsWith(names(coef(joint)), "hazard[")
  expect_equal(tidy(joint, exponentiate = TRUE)$estimate[ratios], unname(exp(coef(joint)[ratios])))
  expect_output(print(joint), "Other terms are at their medians")
})
