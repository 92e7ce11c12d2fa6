data <- event_cohort(60)
# nolint start: object_usage_linter. lintr does not see the helpers.
one <- function(data, survival = event_formulas$single, ...) {
  joint_mixture(data, survival, classes = 1, ...)
}
of_person <- function(column, value, person = 7) with_value(data, column, data$id == person, value)
# nolint end

test_that("impossible times are refused, with the cause and a person", {
  illness <- event_formulas$illness
  ill <- data$id[!is.na(data$first_ill)][1]
  named <- sprintf('person "%d"', ill)
  expect_input_error(
    one(of_person("stop", 65)), "leaves before they enter", 'person "7"', "stop is 65"
  )
  expect_input_error(
    one(of_person("stop", data$entry[data$id == ill], ill)), "event already", named
  )
  expect_input_error(one(data, origin = 75), "enters before the survival clock")
  expect_input_error(one(of_person("last_well", 65), illness), "well before they entered", '"7"')
  expect_input_error(
    one(of_person("last_well", 93, ill), illness), "well after their diagnosis", named
  )
  expect_input_error(
    one(of_person("first_ill", data$exit[data$id == ill] + 0.1, ill), illness),
    "diagnosed after their exit", named
  )
  later <- transform(data[data$id == 7, ][1, ], age = exit + 1, decade = (exit - 74) / 10)
  expect_input_error(one(rbind(data, later), illness), "after death", '"7"')
})

test_that("exits on another scale are refused, and a column on theirs is named", {
  expect_input_error(one(transform(data, stop = 12 * stop)), "another scale", "Person")
  expect_input_error(
    one(transform(data, wait = stop - entry), ~ Surv(wait, event)), "another scale"
  )
  expect_input_error(
    growth_mixture(score ~ decade, data, "id", survival = event_formulas$single), 'time = "age"'
  )
  months <- transform(data, month = 12 * (age - entry), wait = stop - entry)
  expect_input_error(
    disease_progression(score ~ month, months, "id", survival = ~ Surv(wait, event)),
    "another scale"
  )
})

test_that("ages need an entry, which may be one number", {
  expect_input_error(one(data, ~ Surv(stop, event)), "need an entry", "Person", "(entry, stop")
  expect_input_error(joint_timeline(data, ~ Surv(stop, event)), "need an entry time")
  expect_equal(
    coef(one(data, ~ Surv(70, stop, event))),
    coef(one(transform(data, entry = 70), ~ Surv(entry, stop, event)))
  )
})

test_that("a status is a yes or no or a factor of causes, each with events", {
  competing <- event_formulas$competing
  with_cause <- function(cause) with_column(data, "cause", cause)
  expect_input_error(one(with_cause(as.character(data$cause)), competing), "which value", "factor")
  expect_input_error(one(with_cause(relevel(data$cause, "death")), competing), "which value")
  expect_input_error(one(with_cause(as.integer(data$cause) - 1), competing), "use a factor")
  expect_input_error(
    one(with_cause(factor(data$cause, c(levels(data$cause), "stroke"))), competing), "stroke",
    "no events"
  )
  expect_input_error(one(transform(data, event = 0)), "Nobody has the event")
  expect_input_error(
    one(transform(data, died = died * is.na(first_ill)), event_formulas$illness), "ill_to_dead"
  )
  expected <- coef(one(data, competing))
  codes <- as.integer(data$cause) - 1
  expect_equal(unname(coef(one(with_cause(factor(codes)), competing))), unname(expected))
  skip_if_not_installed("haven")
  labelled <- haven::labelled(codes, c(death = 2, none = 0, dementia = 1))
  expect_equal(coef(one(with_cause(labelled), competing)), expected)
})

test_that("scores after the event are left out with a message, unless they are to be kept", {
  later <- transform(data, stop = ifelse(event == 1, stop - 1.5, stop))
  later <- later[later$stop > later$entry, ]
  earlier <- later[later$age <= later$stop, ]
  expect_message(fit <-
    one(later), sprintf("Left out %d visits after the event", nrow(later) - nrow(earlier)))
  expect_equal(coef(fit), coef(one(earlier)))
  expect_identical(is.na(fitted(fit)), later$age > later$stop)
  expect_equal(nobs(expect_silent(update(fit, after_event = "keep"))), nrow(later))
  expect_input_error(one(transform(later, dead = event), ~ Surv(entry, stop, dead)), "after death")
})

test_that("a diagnosis may be computed, and be on one row only", {
  expected <- coef(one(data, event_formulas$illness))
  data$when <- ifelse(is.na(data$first_ill), data$exit, data$first_ill)
  data$ever <- !is.na(data$first_ill)
  computed <- illness_death(entry, last_well, ifelse(ever, when, NA), exit, died) ~ male
  expect_equal(coef(one(data, computed)), expected)
  data$first_ill[duplicated(data$id, fromLast = TRUE)] <- NA
  expect_equal(coef(quietly(one(data, event_formulas$illness))), expected)
})

test_that("arguments about events are checked, and none is ignored", {
  expect_input_error(one(data, ~stop), "Surv(entry, exit, event)")
  expect_input_error(one(data, ~ illness_death(entry, exit, died)), "(entry, last_well")
  expect_input_error(illness_death(1, 2, 3, 4, 5), "belongs in a formula")
  expect_input_error(one(data, formula = score ~ decade + event), "as an outcome")
  expect_input_error(one(data, NULL, origin = 0, hazard = "spline"), "no effect without `survival`")
  expect_input_error(one(data, hazard_knots = 4), "no effect on a Weibull")
  expect_input_error(one(data, hazard = "spline", hazard_knots = c(75, 80, 90)), "first entry")
  expect_input_error(one(data, hazard = "spline", hazard_knots = c(70, 90, 80)), "must increase")
  expect_input_error(one(data, constraints = c("hazard:shape" = 0)), "must lie")
  expect_input_error(joint_timeline(data, hazard_by_class = "proportional"), "share their hazards")
  expect_input_error(quick_joint(hazard_by_class = "proportional"), "share no parameters")
  expect_input_error(predict_risk(one(data, NULL, origin = 0), data, 80), "no events")
  expect_error(one(data, hazard = "spline", hazard_knots = 60:90), class = "cogtraj_error_limit")
})

test_that("a cause's name stays text", {
  levels(data$cause)[2] <- "{stop('x')} `a`"
  fit <- one(data, event_formulas$competing)
  expect_output(print(fit), "{stop('x')} `a`", fixed = TRUE)
  expect_identical(predict_risk(fit, data[1, ], 85)$cause, levels(data$cause)[-1])
})
