data <- draw_joint_cohort(200, male_odds = 1)
data <- withr::with_seed(1, transform(
  data, number = class + rnorm(200)[id], yes = runif(200)[id] < class / 3, stop = exit,
  weight = 1 + id %% 3
))
fit <- joint_mixture(data, NULL, origin = 0)
people <- data[!duplicated(data$id), ]
of_scores <- names(coef(fit))[!grepl("membership", names(coef(fit)))]

# nolint start: object_usage_linter. lintr does not see the helpers.
# Each person's density of their scores in each class.
slow_densities <- function(first) {
  values <- c(first, "class2:membership:(Intercept)" = 0)
  t(
    vapply(
      slow_mixture(values, fit$arguments, data), function(x) 2 * x$posterior * exp(x$total),
      numeric(2)
    )
  )
}
# nolint end

# `x` starts with the log odds of class 2. `outcome` gives its densities, given entry.
slow_second_step <- function(x, densities, outcome = function(x) 1, entry = FALSE) {
  design <- cbind(1, people$male, if (entry) people$entry)
  odds <- cbind(1, exp(design %*% head(x, ncol(design))))
  log(rowSums(odds * densities * outcome(tail(x, -ncol(design)))) / rowSums(odds))
}

means <- function(x) outer(x[2] + x[3] * people$male, c(0, x[1]), `+`)
outcomes <- list(
  normal = list(number ~ male, function(x) {
    dnorm(people$number, means(x), rep(sqrt(x[4:5]), each = 200))
  }),
  binary = list(yes ~ male, function(x) dbinom(people$yes, 1, plogis(means(x)))),
  event = list(Surv(entry, exit, event) ~ male, function(x) {
    ratios <- exp(outer(x[4] * people$male, c(0, x[3]), `+`))
    baseline <- slow_baseline(x[1:2], "weibull", NULL, 0)
    exposure <- baseline$cumulative(people$exit) - baseline$cumulative(people$entry)
    (ratios * baseline$hazard(people$exit))^people$event * exp(-ratios * exposure)
  })
)

test_that("each regression is at the maximum of the slow second step", {
  densities <- slow_densities(coef(fit)[of_scores])
  for (outcome in outcomes) {
    found <- class_outcome(fit, outcome[[1]])
    entry <- found$model$kind == "event"
    total <- function(x) sum(slow_second_step(x, densities, outcome[[2]], entry))
    expect_equal(c(logLik(found)), total(found$estimates), tolerance = 1e-9)
    expect_lt(max(abs(finite_gradient(total, found$estimates))), 1e-3)
    for_each_vector_width(
      function() expect_equal(coef(class_outcome(fit, outcome[[1]])), coef(found), tolerance = 1e-5)
    )
  }
})

test_that("the variance carries the first step's, as Bakk and Kuha give it", {
  found <- class_predictors(fit, ~male)
  first <- coef(fit)[of_scores]
  scores <- function(x, densities) {
    sapply(1:2, function(j) {
      step <- 1e-4 * (1:2 == j)
      (slow_second_step(x + step, densities) - slow_second_step(x - step, densities)) / 2e-4
    })
  }
  densities <- slow_densities(first)
  own <- solve(-optimHess(coef(found), function(x) sum(slow_second_step(x, densities))))
  cross <- sapply(seq_along(first), function(j) {
    moved <- slow_densities(first + 1e-5 * (seq_along(first) == j))
    colSums(scores(coef(found), moved) - scores(coef(found), densities)) / 1e-5
  })
  added <- own %*% cross %*% vcov(fit)[of_scores, of_scores] %*% t(cross) %*% own
  expect_equal(vcov(found), own + added, tolerance = 2e-3)
  expect_gt(added[1, 1], own[1, 1] / 10)
  expect_equal(c(logLik(found)), sum(slow_second_step(coef(found), densities)))
})

test_that("a fit's own covariates come back, with its own errors under a design", {
  for (survival in list(NULL, event_formulas$single)) {
    own <- joint_mixture(data, survival, membership = ~male, weights = "weight", origin = 0)
    found <- class_predictors(own, ~male)
    terms <- c("class2:membership:(Intercept)", "class2:membership:male")
    expect_equal(unname(coef(found)), unname(coef(own)[terms]), tolerance = 1e-5)
    expect_equal(unname(vcov(found)), unname(vcov(own)[terms, terms]), tolerance = 1e-3)
    expect_equal(logLik(found), logLik(own))
  }
  expect_input_error(class_outcome(own, Surv(entry, stop, event) ~ 1), "count twice")
})

test_that("another reference class turns the ratios over", {
  found <- tidy(class_predictors(fit, ~male), exponentiate = TRUE, conf.int = TRUE)
  turned <- tidy(class_predictors(fit, ~male, reference = 2), exponentiate = TRUE, conf.int = TRUE)
  expect_identical(turned$term, c("class1:(Intercept)", "class1:male"))
  expect_equal(turned$conf.low, 1 / found$conf.high, tolerance = 1e-4)
  ratio <- function(reference) coef(class_outcome(fit, outcomes$event[[1]], reference))[1]
  expect_equal(ratio(2), c(class1 = -ratio(1)[["class2"]]), tolerance = 1e-5)
})

test_that("predictions follow from the coefficients", {
  rows <- data.frame(male = 1:0)
  who <- class_predictors(fit, ~male)
  found <- predict(who, rows)
  expect_equal(found$estimate[found$class == 2], plogis(coef(who)[[1]] + coef(who)[[2]] * 1:0))
  expect_equal(
    c(found$lower[4], found$upper[4]), plogis(unname(confint(who)[1, ])), tolerance = 1e-3
  )
  expect_equal(predict(who)$id, rep(people$id, each = 2))
  number <- class_outcome(fit, number ~ male, reference = 2)
  expect_equal(
    predict(number, rows)$estimate[1], sum(coef(number)[c("class1", "(Intercept)", "male")])
  )
  event <- class_outcome(fit, outcomes$event[[1]])
  values <- coef(event)
  total <- diff((c(75, 85) / values[["hazard:scale"]])^values[["hazard:shape"]])
  ratios <- exp(c(outer(c(0, values[["class2"]]), values[["male"]] * 1:0, `+`)))
  found <- predict(event, rows, times = c(80, 85), from = 75)
  expect_equal(found$estimate[found$time == 85], 1 - exp(-total * ratios))
  expect_output(print(event), "Hazard ratio.*class2")
  expect_equal(10^ggplot2::layer_data(plot(event), 2)$x, exp(unname(values[c("class2", "male")])))
})

test_that("a saved regression holds nobody's data, and still predicts", {
  found <- class_outcome(fit, number ~ male)
  expect_false(is_saved_with(found, people$number[5]))
  expect_input_error(predict(reloaded(found)), "newdata")
  expect_equal(predict(reloaded(found), people), predict(found, people))
  expect_equal(
    coef(class_outcome(reloaded(fit), number ~ male, data = people)), coef(found), tolerance = 1e-6
  )
})

test_that("doubtful regressions are refused or flagged", {
  gaps <- with_value(data, "number", data$id <= 9, NA)
  expect_message(found <- class_outcome(fit, number ~ 1, data = gaps), "9 people")
  expect_equal(nobs(found), 191)
  expect_input_error(class_predictors(fit, ~age), "same on all")
  expect_input_error(class_predictors(fit, ~male, data = data[data$id > 3, ]), "lacks 3")
  expect_input_error(class_predictors(update(fit, classes = 1), ~male), "only one class")
  expect_input_error(class_predictors(fit, ~male, reference = 3), "at most 2")
  expect_input_error(class_outcome(fit, factor(weight) ~ 1), "yes or no")
  expect_input_error(class_outcome(fit, class ~ 1), "two values")
  expect_input_error(class_outcome(fit, number ~ 1, hazard = "spline"), "no effect")
  expect_input_error(class_outcome(fit, Surv(exit, event) ~ 1), "need an entry time")
  early <- transform(data, exit = pmax(exit - 3 * event, entry + 0.1))
  expect_warning(
    class_outcome(fit, outcomes$event[[1]], data = early), class = "cogtraj_warning_after_event"
  )
  sure <- membership(fit)$id[order(-membership(fit)$class1)[1:10]]
  expect_warning(
    separated <- class_predictors(fit, ~rare, data = transform(data, rare = id %in% sure)),
    "do not determine class2:rareTRUE"
  )
  expect_true(is.na(tidy(separated)$std.error[2]))
})

test_that("a joint fit's own event is neither a predictor nor an outcome", {
  fit <- suppressMessages(joint_mixture())
  expect_error(class_predictors(fit, ~event), "count twice")
  expect_error(class_outcome(fit, stop ~ 1), "count twice")
})

test_that("a class that is commoner in older entrants does not bias its hazard ratio", {
  withr::local_seed(3)
  people <- data.frame(id = 1:4000, entry = runif(4000, 65, 85), level = rnorm(4000, 0, 0.5))
  people$low <- rbinom(4000, 1, plogis(0.1 * (people$entry - 83)))
  onset <- 90 * ((people$entry / 90)^8 + rexp(4000) / 2^people$low)^(1 / 8)
  people <- transform(people, exit = pmin(onset, entry + 8), ill = onset <= entry + 8)
  data <- transform(merge(people, data.frame(year = -2:0)), age = entry + year / 100)
  data$score <- data$level - 2 * data$low + rnorm(nrow(data), 0, 0.4)
  classes <- growth_mixture(score ~ year, data, "id", 2, random = ~1, seed = 1)
  found <- class_outcome(classes, Surv(entry, exit, ill) ~ 1)
  expect_equal(exp(coef(found)[["class2"]]), 2, tolerance = 0.1)

  expect_warning(
    joint <- update(
      classes, score ~ age, data = transform(data, age_in = entry - 0.02),
      survival = ~ Surv(age_in, exit, ill), hazard_by_class = "proportional"
    ),
    "when people entered"
  )
  expect_null(entry_cautions(update(joint, membership = ~entry)))
  expect_input_error(class_outcome(classes, Surv(entry, exit, ill) ~ cluster(low)), "not supported")

  people$dose <- rnorm(4000)
  follow <- function(baseline) {
    wait <- rexp(4000, baseline * 2^people$low * exp(0.3 * people$dose))
    transform(people, exit = entry + pmin(wait, 1), ill = wait < 1)
  }
  regress <- function(data) class_outcome(classes, Surv(entry, exit, ill) ~ dose, data = data)
  # Counted from birth, a constant hazard would leave nobody to enter, which must not matter.
  constant <- follow(0.2)
  found <- regress(constant)
  cox <- survival::coxph(survival::Surv(entry, exit, ill) ~ low + dose, constant)
  errors <- sqrt(diag(vcov(cox)))
  expect_lt(max(abs(coef(found)[1:2] - coef(cox)) / errors), 1)
  expect_equal(sqrt(diag(vcov(found)))[1:2], errors, tolerance = 0.2, ignore_attr = TRUE)
  expect_warning(regress(follow(8 / (people$entry - 55)^1.5)), "Weibull baseline is on a boundary")
})

test_that("regressions on imputed data are pooled by Rubin's rules", {
  skip_if_not_installed("mice")
  imputed <- lapply(2:3, function(every) transform(data, male = ifelse(id %% every == 0, 1, male)))
  regress <- function(fit) lapply(imputed, function(x) class_predictors(fit, ~male, data = x))
  found <- regress(align_classes(list(fit))[[1]])
  pooled <- expect_no_warning(mice::pool(found))$pooled
  estimates <- sapply(found, coef)
  within <- rowMeans(sapply(found, function(x) diag(vcov(x))))
  expect_equal(pooled$estimate, unname(rowMeans(estimates)))
  expect_equal(pooled$t, unname(within + 1.5 * apply(estimates, 1, var)))
  expect_equal(pooled$dfcom, c(198, 198))
  expect_match(capture_warnings(mice::pool(regress(fit))), "align_classes")
})
