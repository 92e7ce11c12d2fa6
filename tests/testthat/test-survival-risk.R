data <- event_cohort(200)
fits <- lapply(event_formulas, joint_mixture, data = data)
timelines <- lapply(event_formulas[-2], joint_timeline, data = data)
new <- data.frame(id = "new", male = 1, age = c(74, 76, 78), score = c(27, 26, 24.5))
new$decade <- (new$age - 75) / 10

# `weights` are from the scores alone, with a column of `chances` for each.
mix_risks <- function(chances, weights) {
  drop(chances[-1, , drop = FALSE] %*% weights) / sum(chances[1, ] * weights)
}

# nolint start: object_usage_linter. lintr does not see the helpers.
slow_class_risks <- function(fit, kind, values = coef(fit), rows = new, from = 78, to = 86) {
  chances <- sapply(1:2, function(k) slow_risks(slow_hazards(fit, k, values), kind, 1, from, to))
  mix_risks(chances, slow_mixture(values, fit$arguments, rows)[[1]]$posterior)
}
# nolint end

test_that("a mixture's risks and their intervals equal slow ones", {
  fits$spline <- update(fits$competing, hazard = "spline", hazard_by_class = "proportional")
  for (name in names(fits)) {
    fit <- fits[[name]]
    kind <- sub("spline", "competing", name)
    for_each_vector_width(function() {
      expect_equal(
        predict_risk(fit, new, 86)$estimate, slow_class_risks(fit, kind), tolerance = 1e-6
      )
    })
  }
  fit <- fits$competing
  logit <- function(values) qlogis(slow_class_risks(fit, "competing", values)[1])
  slopes <- finite_gradient(logit, coef(fit))
  reach <- qnorm(0.95) * sqrt(drop(slopes %*% vcov(fit) %*% slopes))
  found <- predict_risk(fit, new, horizon = 8, level = 0.9)
  expect_equal(
    c(found$lower[1], found$upper[1]), plogis(logit(coef(fit)) + c(-1, 1) * reach), tolerance = 1e-3
  )
  expect_named(found, c("id", "time", "cause", "estimate", "lower", "upper", "from", "scores"))
})

test_that("a progression model's risks, stages and forecasts equal a dense grid's", {
  for (kind in names(timelines)) {
    fit <- timelines[[kind]]
    hazards <- slow_hazards(fit)
    rows <- rbind(new, transform(new[3, ], age = 86, score = NA))
    person <- slow_timeline(fit, rows)
    chances <- vapply(
      person$leads, slow_risks, numeric(2 + (kind == "illness")), hazards = hazards, kind = kind,
      male = 1, from = 78, to = 86
    )
    found <- predict_risk(fit, new, 86)
    expect_equal(found$estimate, mix_risks(chances, person$mass), tolerance = 1e-4)
    expect_true(all(found$lower < found$estimate & found$estimate < found$upper))
    free <- function(age) {
      person$mass * vapply(
        person$leads, function(x) slow_person(hazards, kind == "illness", 1, x)$free(age), 0
      )
    }
    expect_equal(
      disease_time(fit, new, at = 0)$estimate, weighted.mean(person$leads, free(78)),
      tolerance = 1e-4
    )
    expected <- c(
      weighted.mean(person$forecasts[1, ], free(78)), weighted.mean(person$forecasts[4, ], free(86))
    )
    expect_equal(predict(fit, rows)$estimate[c(1, 4)], expected, tolerance = 1e-5)
    expect_equal(disease_time(fit, data), disease_time(fit), tolerance = 1e-4)
  }
})

test_that("a mixed membership model's risks are the posterior's", {
  states <- function(x) transform(x, diagnosis = 1 + (score < 27) + (score < 24))
  fit <-
    quick_membership(
      states(data), persistence = FALSE, survival = event_formulas$competing, origin = 60,
      draws = 15
    )
  alone <- fit
  alone$arguments$survival <- NULL
  risks <- apply(as.matrix(fit), 1, function(draw) {
    parts <- reference_factors(draw, alone, states(new))
    chances <-
      sapply(1:2, function(k) slow_risks(slow_hazards(fit, k, draw), "competing", 1, 78, 86))
    mix_risks(chances, c(posterior_of(1:0, parts), posterior_of(0:1, parts)))
  })
  found <- predict_risk(fit, states(new), 86)
  expect_equal(found$estimate, rowMeans(risks), tolerance = 1e-6)
  expect_equal(found$upper, apply(risks, 1, quantile, 0.975, names = FALSE), tolerance = 1e-6)
  later <- rbind(states(new), transform(states(new)[3, ], age = 86, diagnosis = NA))
  expect_equal(predict(fit, later, outcome = "survival")$estimate[4], 1 - sum(found$estimate))
  expect_gt(nrow(ggplot2::layer_data(plot(fit, "incidence"))), 20)
  expect_true(all(suppressWarnings(risk_accuracy(fit, 80, 5, folds = 2))$brier < 0.25))
})

test_that("a mixture forecasts for somebody still free of the event, and classifies by any event", {
  fit <- fits$single
  rows <- rbind(new, transform(new[3, ], age = 86, decade = 1.1, score = NA))
  found <- predict(fit, rows)[4, ]
  free <- vapply(1:2, function(k) slow_person(slow_hazards(fit, k), FALSE, 1)$free(86), 0)
  weights <- slow_mixture(coef(fit), fit$arguments, new)[[1]]$posterior * free
  expect_equal(
    found$estimate, weighted.mean(c(found$estimate_class1, found$estimate_class2), weights)
  )
  population <- predict(fit, data.frame(decade = 1.1, male = 1), interval = "confidence")
  weights <- c(1, exp(coef(fit)[["class2:membership:(Intercept)"]])) * free
  expect_equal(
    population$estimate,
    weighted.mean(c(population$estimate_class1, population$estimate_class2), weights)
  )
  expect_true(population$sd > 0)
  for (kind in names(fits)) {
    expect_equal(membership(fits[[kind]], data), membership(fits[[kind]]), tolerance = 1e-8)
  }
  expected <- vapply(slow_joint(fit, data, "single"), function(x) x$posterior[1], 0)
  expect_equal(membership(fit)$class1, unname(expected), tolerance = 1e-8)
})

test_that("risks use only the past, and need no data from the fit", {
  for (fit in list(fits$illness, timelines$illness)) {
    expect_message(found <- predict_risk(fit, new, c(70.5, 85), from = 76), "1 score after")
    expect_equal(found, predict_risk(reloaded(strip_data(fit)), new[1:2, ], c(70.5, 85)))
    expect_equal(found$estimate[1:2], c(0, 0))
    told <- cbind(new[1:2, ], exit = 77, died = 1, last_well = 76, first_ill = 76.5, entry = 74)
    expect_equal(predict_risk(fit, told, c(70.5, 85)), found)
    unseen <- predict_risk(fit, data.frame(male = 0:1), 85, from = 76)
    expect_equal(unseen$scores, rep(0, 4))
    expect_warning(predict_risk(fit, new, 120), class = "cogtraj_warning_extrapolation")
    expect_input_error(predict_risk(fit, new), "one of")
    expect_input_error(predict_risk(fit, new, "85"), "finite numbers")
    expect_input_error(predict_risk(fit, new[names(new) != "male"], 85), "male")
  }
})

test_that("with nobody lost, accuracy is the plain AUC and Brier score", {
  withr::local_seed(1)
  risks <- round(runif(300), 1)
  case <- runif(300) < risks
  seen <- list(time = ifelse(case, 1, 3), case = case, lost = !case)
  found <- score_risks(risks, seen, 2, rep(1, 300))
  wins <- wilcox.test(risks[case], risks[!case], exact = FALSE)$statistic
  expect_equal(found$auc, wins[[1]] / sum(case) / sum(!case))
  expect_equal(found$brier, mean((case - risks)^2))
})

test_that("accuracy allows for people at high risk being lost sooner", {
  withr::local_seed(1)
  rate <- exp(rnorm(20000, -1.5, 0.8))
  risks <- 1 - exp(-2 * rate)
  event <- rexp(20000, rate)
  loss <- rexp(20000, 1.5 * rate)
  seen <- list(time = pmin(event, loss), case = event < loss, lost = loss < event)
  measures <- c("auc", "brier", "observed", "slope")
  whole <-
    score_risks(risks, list(time = event, case = event > 0, lost = event < 0), 2, rep(1, 20000))
  found <- score_risks(risks, seen, 2, rep(1, 20000))
  expect_lt(max(abs(unlist(found[measures] - whole[measures])) / c(0.02, 0.01, 0.02, 0.1)), 1)
})

test_that("accuracy comes from fits that left each person out", {
  for (fit in list(fits$competing, timelines$single)) {
    found <- risk_accuracy(fit, c(78, 82), c(3, 6), folds = 3)
    expect_equal(nrow(found), 4 * length(fit$model$events$causes))
    expect_true(all(abs(found$predicted - found$observed) < 0.1))
    expect_identical(risk_accuracy(fit, c(78, 82), c(3, 6), folds = 3, threads = 1), found)
    fold <- rep_len(1:2, length(fit$cohort$ids))
    held_out <- data[data$id %in% fit$cohort$ids[intersect(
      people_at_risk(80, fit$cohort), which(fold == 1)
    )], ]
    trained <- update(fit, data = data[data$id %in% fit$cohort$ids[fold == 2], ])
    expected <- quietly(predict_risk(trained, held_out, 85, 80))$estimate
    expect_equal(
      sort(predict_folds(1, 1, fit, fold, 80, 5)[[1]][[1]]), sort(expected), tolerance = 1e-2
    )
  }
  expect_input_error(risk_accuracy(fits$single, 5, 5), "too few", "age")
})

test_that("the fitted incidence follows the observed one, and plotted risks are predict_risk()'s", {
  large <- event_cohort(2000)
  competing <- update(fits$competing, data = large, hazard = "spline")
  for (fit in list(competing, update(fits$illness, data = large))) {
    layers <- ggplot2::ggplot_build(plot(fit, "incidence"))$data
    at_85 <- lapply(layers, function(x) {
      x <- x[x$x <= 85 & x$PANEL == 2, ]
      tapply(x$y, x$group, max)
    })
    expect_lt(max(abs(at_85[[1]] - at_85[[2]])), 0.05)
  }
  for (fit in list(fits$single, timelines$single)) {
    points <- ggplot2::layer_data(plot(fit, "risk", newdata = new, horizon = 5), 3)
    expected <- vapply(1:3, function(n) predict_risk(fit, new[1:n, ], horizon = 5)$estimate, 0)
    expect_equal(points$y, expected, tolerance = 1e-5)
    expect_s3_class(plot(fit, "risk", id = 1:2), "ggplot")
  }
})

test_that("risks have intervals when a variance is on its boundary", {
  withr::local_seed(1)
  data$score <- c(28, 22)[data$class] + rnorm(nrow(data))
  data$score <- data$score - ave(data$score, data$id) + c(28, 22)[data$class]
  fit <- update(fits$single, data = data, covariance = "class")
  expect_match(fit$notes, "boundary at zero", all = FALSE)
  found <- predict_risk(fit, data, horizon = 1)
  expect_true(all(found$lower < found$estimate & found$estimate < found$upper))
})

test_that("copies of people in one cluster add no precision to a measure of accuracy", {
  data <- transform(event_cohort(), family = id)
  twins <- rbind(data, transform(data, id = id + 1000))
  errors <- function(...) risk_accuracy(joint_mixture(twins, classes = 1, ...), 78, 5)$brier_se
  expect_equal(errors(cluster = "family") / errors(), sqrt(2), tolerance = 0.05)
})

test_that("new rows are staged with their events, as the fit's own are", {
  data <- event_cohort()
  fit <- suppressMessages(joint_timeline(data))
  own <- augment(fit)$.disease_time
  new <- suppressMessages(augment(fit, newdata = data))$.disease_time
  expect_equal(new[!is.na(own)], own[!is.na(own)])
})

test_that("people whose visits stopped are at risk of death, but not of being seen ill", {
  withr::local_seed(1)
  people <- data.frame(id = 1:1500, ill = rexp(1500, 0.05), dead = rexp(1500, 0.06), entry = 0)
  people$last <- floor(pmin(people$dead, ifelse(people$id %% 2 == 0, runif(1500, 0, 4), 12)))
  people <- transform(
    people, last_well = pmin(floor(ill), last), first_ill = ifelse(ill < last, ceiling(ill), NA),
    exit = pmin(dead, 12), died = dead < 12, level = rnorm(1500)
  )
  data <- subset(merge(people, data.frame(time = 0:12)), time <= last)
  data$y <- data$level + rnorm(nrow(data))
  fit <- growth_mixture(
    y ~ time, data, "id", 1, seed = 1,
    survival = illness_death(entry, last_well, first_ill, exit, died) ~ 1
  )
  observed <- risk_accuracy(fit, 5, 5, folds = 2)$observed
  expect_lt(abs(observed[2] - mean(people$dead[people$dead > 5] < 10)), 0.01)

  # Those whose visits went on show how much illness can be seen.
  stayed <- subset(people, id %% 2 == 1)
  seen <- !is.na(stayed$first_ill)
  free <- stayed$ill > 5 & stayed$dead > 5
  expect_equal(observed[1], mean((seen & stayed$ill < 10)[free]), tolerance = 0.1)
  curve <- observed_incidence(fit$cohort, rep(1, 1500), c(0, 12), c("ill", "dead"))
  expect_equal(max(curve$risk[curve$cause == "ill"]), mean(seen), tolerance = 0.1)
})
