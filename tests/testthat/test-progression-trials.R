planning <- fit_pace(draw_pace_cohort(400, 1))
power <- function(..., people = 120, slowing = 0.3, replicates = 40, fit = planning) {
  trial_power(fit, people, 0:3, slowing, replicates = replicates, seed = 1, ...)
}
design_for <- function(entry = NULL, slowing = 0, dropout = 0, fit = planning) {
  design <- list(
    fit = fit, visits = 0:3, slowing = slowing, dropout = dropout, outcome = 1,
    start = trial_start(fit)
  )
  c(design, plan_entry(design, entry))
}

test_that("trials keep to their entry rule, arms, slowing and dropout", {
  withr::local_seed(1)
  trial <- draw_trials(design_for(~ score > 14, 0.5, 0.3), 6001, 1)[[1]]
  scores <- matrix(trial$values$outcome, 4)
  expect_equal(c(table(trial$treated)), c("FALSE" = 3001, "TRUE" = 3000))
  expect_gt(min(scores[1, ]), 14)
  expect_equal(mean(is.na(scores[4, ])), 0.3, tolerance = 0.06)
  expect_false(any(diff(is.na(scores)) < 0))
  # At half the pace, two years take people as far as one does.
  after <- function(visit, treated) {
    mean((scores[visit, ] - scores[1, ])[trial$treated == treated], na.rm = TRUE)
  }
  expect_lt(abs(after(3, TRUE) - after(2, FALSE)), 0.25)
  expect_gt(after(3, FALSE) - after(3, TRUE), 1)

  late <- draw_trials(design_for(~ disease_time > 3 & id > 200), 200, 1)[[1]]
  expect_gt(mean(matrix(late$values$outcome, 4)[1, ]), 15)
})

test_that("the three analyses agree with a full fit, lme4 and lm", {
  skip_if_not_installed("lme4")
  withr::local_seed(2)
  design <- design_for(slowing = 0.1, dropout = 0.2)
  trials <- draw_trials(design, 500, 2)
  trial <- trials[[2]]
  data <- data.frame(
    id = rep(1:500, each = 4), year = 0:3, arm = rep(trial$treated, each = 4),
    score = c(trial$values$outcome)
  )
  z <- function(p) -qnorm(p / 2)
  wald <- tidy(quietly(fit_pace(data, pace = ~arm, standard_errors = "information")))
  expect_equal(
    z(test_paces(trials, design, 2L)[2]), abs(wald$statistic[wald$term == "pace:armTRUE"]),
    tolerance = 0.15
  )
  line <- suppressWarnings(lme4::lmer(score ~ year * arm + (year | id), data, REML = FALSE))
  expect_equal(z(test_slopes(trials, design)[2]), abs(coef(summary(line))[4, 3]), tolerance = 0.05)
  last <- lm(score ~ data$score[data$year == 0] + arm, data[data$year == 3, ])
  expect_equal(test_last_visit(trial, design), coef(summary(last))[3, 4])
})

test_that("power grows with size, is the level with no slowing, and ignores threads", {
  table <- power(people = c(40, 300), entry = ~ score > 11)
  expect_named(table, c("people", "analysis", "power", "power_se"))
  expect_true(all(table$power[4:6] > table$power[1:3]))
  expect_gt(table$power[4], 0.9)
  expect_equal(power(people = c(40, 300), entry = ~ score > 11, threads = 1), table)
  expect_lt(max(abs(power(slowing = 0, replicates = 300, dropout = 0.2)$power - 0.05)), 0.04)
  expect_equal(nrow(ggplot2::layer_data(plot(table), 3)), 6)
})

test_that("trials are planned from fits with events, families and subtypes", {
  data <- transform(
    draw_subtype_cohort(150, 1), exit = 6.5 + exp(-shift / 4), ill = as.double(id %% 3 > 0)
  )
  fits <- list(
    fit_pace(data, cbind(memory, language) ~ year, classes = 2),
    fit_pace(data, pmin(memory, 40) ~ year, survival = Surv(exit, ill) ~ 1)
  )
  for (fit in fits) expect_gt(power(fit = fit, slowing = 0.8, replicates = 4)$power[1], 0.7)
})

test_that("trials that cannot be run are refused by name", {
  expect_error(power(slowing = 25), "slowing")
  expect_error(power(dropout = 1), "dropout")
  expect_error(power(people = 4), "people")
  expect_error(trial_power(planning, 100, c(1, 2, 3), 0.2), "visits")
  expect_error(power(entry = ~ score > 1000), "admits 0")
  expect_error(power(entry = ~score), "TRUE or FALSE")
  expect_error(power(entry = ~ mood > 2), "mood")
  fit <- disease_progression(adas ~ month, simulated_clinic, "id")
  expect_input_error(power(fit = fit, entry = ~ mmse <= 22), "how that goes with decline")
  expect_error(power(fit = strip_data(planning)), "holds no data")
})
