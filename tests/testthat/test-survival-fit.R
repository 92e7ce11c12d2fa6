test_that("joint classes reach lcmm's maxima on paquid, leaving out later scores themselves", {
  paquid <- paquid_cohort()
  maxima <- c(-6002.0784, -5961.0904, -5948.5369)
  for (classes in 1:3) {
    fit <- uncautioned(growth_mixture(
      IST ~ age65 + I(age65^2) + CEP, paquid, "ID", classes, random = ~age65, covariance = "shared",
      residual = "shared", time = "age", seed = 1,
      survival = Surv(age_init, agedem, dem) ~ CEP + male
    ))
    expect_lt(abs(logLik(fit) - maxima[classes]), 1e-3)
    expect_equal(attr(logLik(fit), "df"), 6 + 6 * classes)
  }
  expect_output(print(fit), "491 people.*Events: 125 dem.*visits 142, people 3")
})

test_that("progression with dementia reaches the maximum of a dense grid on paquid", {
  paquid <- subset(transform(paquid_cohort(), years = age - age_init), agedem > age_init)
  fit <- quietly(disease_progression(
    MMSE ~ years, paquid, "ID", stage = ~ I(age_init - 75), family = "gaussian",
    survival = ~ Surv(agedem - age_init, dem), after_event = "keep"
  ))
  expect_lt(abs(logLik(fit) + 5546.0161), 2e-3)
  expect_equal(
    unname(coef(fit)[c("association", "hazard:shape", "sd:shift")]), c(0.3039, 3.656, 7.45),
    tolerance = 1e-3
  )
  unlinked <- quietly(update(fit, constraints = c(association = 0)))
  expect_lt(abs(logLik(unlinked) + 5707.2877), 2e-3)
  expect_lt(anova(unlinked, fit)[2, "Pr(>Chisq)"], 1e-10)
  expect_output(print(fit), "Events \\(the association.*hazard:shape")
})

test_that("one class's hazards are survreg's, for each competing cause", {
  liver <-
    transform(survival::pbcseq, cause = factor(status, 0:2, c("none", "transplant", "death")))
  fit <- growth_mixture(log(bili) ~ day, liver, "id", 1, survival = Surv(futime, cause) ~ age + sex)
  total <- logLik(update(fit, survival = NULL))
  for (j in 1:2) {
    peer <-
      survival::survreg(survival::Surv(futime, status == j) ~ age + sex, liver[liver$day == 0, ])
    terms <- paste0("hazard:", levels(liver$cause)[j + 1], ":", c("shape", "scale", "age", "sexf"))
    expected <- c(1 / peer$scale, exp(coef(peer)[[1]]), -coef(peer)[-1] / peer$scale)
    expect_equal(unname(coef(fit)[terms] / expected), rep(1, 4), tolerance = 1e-4)
    expect_equal(
      sqrt(vcov(fit)[terms[1], terms[1]]), sqrt(vcov(peer)[4, 4]) / peer$scale, tolerance = 1e-3
    )
    total <- total + peer$loglik[2]
  }
  expect_equal(c(logLik(fit)), c(total), tolerance = 1e-9)
  ratios <- tidy(fit, exponentiate = TRUE)
  expect_setequal(sub(".*:", "", ratios$term[ratios$exponentiated]), c("age", "sexf"))
  exponential <-
    update(fit, constraints = c("hazard:death:shape" = 1, "hazard:transplant:shape" = 1))
  expect_equal(
    c(logLik(exponential)), c(logLik(update(fit, hazard = "piecewise", hazard_knots = 2)))
  )
})

test_that("each model recovers simulated truth", {
  fit <- function(data, survival) joint_mixture(data, survival, random = ~decade)
  expect_recovers(fit(draw_joint_cohort(1500), Surv(entry, exit, event) ~ male), joint_truth)
  expect_recovers(fit(draw_illness_cohort(1500), event_formulas$illness), illness_truth)
  timeline <- joint_timeline(draw_timeline_cohort(1000), ~ Surv(entry, exit, event))
  expect_recovers(timeline, timeline_truth)
})

test_that("a class with no events is a boundary, and the rest keep their standard errors", {
  data <- draw_joint_cohort(300)
  data$score <- data$score - 15 * (data$class == 2)
  data$event[data$class == 1] <- 0
  for (form in list(list(), list(hazard = "piecewise"), list(hazard_by_class = "proportional"))) {
    fit <- do.call(joint_mixture, c(list(data, Surv(entry, exit, event) ~ male), form))
    expect_true(fit$converged)
    expect_match(fit$notes, "Too few events inform", all = FALSE)
    errors <- sqrt(diag(vcov(fit)))
    expect_true(all(errors[c("hazard:male", "class1:decade", "class2:decade")] < 1))
    risks <- predict_risk(fit, data[data$id <= 20, ], horizon = 1)
    safe <- data$class[match(risks$id, data$id)] == 1
    expect_lt(max(risks$estimate[safe]), 1e-3)
    expect_true(
      all(risks$lower[!safe] > 0 & risks$upper[!safe] < 1 & risks$upper[!safe] > risks$lower[!safe])
    )
  }
})

test_that("a class that vanishes before anybody enters is no solution", {
  fit <- uncautioned(growth_mixture(
    IST ~ age65, paquid_cohort(), "ID", 3, random = ~age65, time = "age", seed = 1, starts = 100,
    survival = Surv(age_init, agedem, dem) ~ CEP + male
  ))
  expect_true(fit$converged)
  expect_gt(min(coef(fit)[grep("shape", names(coef(fit)))]), 1)
  expect_gt(sum(fit$runs$outcome == "collapsed"), 0)
})

test_that("a hazard ratio that stands in for membership is flagged, unless membership has it too", {
  data <- draw_joint_cohort(600, male_odds = -2)
  fit <- function(...) joint_mixture(data, Surv(entry, exit, event) ~ male, ...)
  held <- c("hazard:male" = 1.5, "class2:hazard:scale" = 14, "hazard:shape" = 2)
  expect_warning(flagged <- fit(constraints = held), "Give `membership` the same covariate")
  expect_output(print(strip_data(flagged)), "CAUTION: Through events before entry")
  mended <- suppressWarnings(fit(constraints = held, membership = ~male))
  expect_null(selection_caution(mended, entry_probabilities(mended)))
})

test_that("only fits of the same events are compared, and only nested hazards are tested", {
  fit <- joint_mixture()
  expect_input_error(AIC(fit, update(fit, survival = NULL)), "same events")
  expect_input_error(BIC(fit, update(fit, survival = event_formulas$competing)), "same events")
  p_value <- function(...) anova(fit, update(fit, ...))[2, "Pr(>Chisq)"]
  expect_false(is.na(p_value(survival = ~ Surv(entry, stop, event))))
  expect_false(is.na(p_value(hazard_by_class = "proportional")))
  expect_true(is.na(p_value(hazard = "spline")))
  expect_equal(compare_classes(fit, 1:2)$log_likelihood[2], c(logLik(fit)), tolerance = 1e-6)
  expect_equal(summary(fit)$classes$share, colMeans(fit$people$posterior), tolerance = 1e-5)
})

test_that("covariates are selected with the events in the likelihood", {
  data <- transform(draw_timeline_cohort(200), noise = id %% 2)
  fit <-
    disease_progression(score ~ age, data, "id", survival = ~ Surv(entry, exit, event), origin = 60)
  selection <- select_covariates(fit, stage = ~ male + noise)
  expect_equal(selection$path$logLik[1], c(logLik(fit)), tolerance = 1e-6)
  tried <- selection$candidates
  expect_equal(
    tried$logLik[tried$term %in% "male"][1], c(logLik(update(fit, stage = ~male))), tolerance = 1e-6
  )
  expect_true("association" %in% names(coef(selection$fit)))
})

test_that("the unit of time, the order of rows and the number of threads change nothing", {
  data <- event_cohort()
  fit <- joint_mixture(data, event_formulas$illness, threads = 1)
  shuffled <- withr::with_seed(1, data[sample(nrow(data)), ])
  expect_identical(coef(update(fit, data = shuffled, threads = 2)), coef(fit))
  times <- c("age", "entry", "last_well", "first_ill", "exit")
  data[times] <- lapply(data[times], function(x) as.difftime(52 * x, units = "weeks"))
  units(data$exit) <- "days"
  weekly <- update(fit, data = data, origin = 52 * 60)
  scales <- grepl("scale", names(coef(fit)))
  expect_equal(coef(weekly), coef(fit) * ifelse(scales, 52, 1), tolerance = 1e-4)
})

test_that("a covariate as far from zero as a year of birth changes no ratio and no risk", {
  data <- transform(event_cohort(), born = 1945 + male)
  rows <- data[data$id <= 3, ]
  survival <- Surv(entry, stop, cause) ~ born
  pairs <- list(
    list(joint_mixture(data, event_formulas$competing, hazard = "piecewise"), list()),
    list(joint_timeline(data, event_formulas$competing), list(stage = ~born))
  )
  for (pair in pairs) {
    far <- do.call(update, c(list(pair[[1]], survival = survival), pair[[2]]))
    expect_equal(
      coef(far)[["hazard:death:born"]], coef(pair[[1]])[["hazard:death:male"]], tolerance = 1e-3
    )
    expect_equal(
      predict_risk(far, rows, horizon = 2), predict_risk(pair[[1]], rows, horizon = 2),
      tolerance = 1e-3
    )
    events <- function(fit) {
      mean(vapply(simulate(fit, 10, seed = 1), function(x) mean(x$cause == "none"), 0))
    }
    expect_equal(events(far), events(pair[[1]]), tolerance = 0.1)
    expect_output(print(far), "Baseline hazards hold at born = 1945")
  }
})
