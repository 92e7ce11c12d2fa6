paced <- draw_pace_cohort(90, 1, slowing = 0.3, pace_sd = 0.5)
paced$dose <- as.double(paced$year >= 1 + paced$id %% 4)
changing <- draw_change_cohort(80, 1)
changing$dose <- as.double(changing$year > -3)
mixed <- draw_subtype_cohort(90, 1)
mixed$language[seq(2, nrow(mixed), 7)] <- NA
two <- cbind(memory, language) ~ year

cases <- list(
  `pace covariates` = list(paced, pace = ~ arm + dose, stage = ~arm),
  `a random pace` = list(paced, random_pace = TRUE, pace = ~dose),
  `a change point` = list(changing, curve = "change_point", pace = ~dose),
  `a change point with a random pace` = list(
    changing, curve = "change_point", random_pace = TRUE, brownian = FALSE
  ),
  subtypes = list(mixed, two, classes = 2, level = ~arm),
  `subtypes with a random pace` = list(
    mixed[mixed$id <= 50, ], two, classes = 2, random_pace = TRUE, constraints = c("sd:pace" = 0.3)
  )
)
fits <- lapply(cases, function(arguments) suppressWarnings(do.call(fit_pace, arguments)))

expect_gradient <- function(fit, tolerance) {
  visits <- progression_visits(fit$model, fit$cohort)
  start <- leave_boundaries(working_parameters(fit))
  at <- function(offset) progression_likelihood(visits, fit$model, start, offset, 257, execution(2))
  offset <- withr::with_seed(1, matrix(rnorm(3 * length(start), 0, 0.03), ncol = 3))
  for (j in 2:3) {
    step <- 1e-3 * offset[, j]
    slope <- (at(offset[, 1] + step)[1] - at(offset[, 1] - step)[1]) / 2e-3
    testthat::expect_equal(sum(at(offset[, 1])[-1] * offset[, j]), slope, tolerance = tolerance)
  }
}

for (name in names(fits)) {
  test_that(paste("the likelihood, gradient and forecasts equal a dense grid's:", name), {
    fit <- fits[[name]]
    data <- cases[[name]][[1]]
    expect_lt(abs(logLik(fit) - slow_pace_likelihood(fit, data)), 2e-3)
    expect_gradient(fit, 2e-3)

    rows <- data[data$id == which.max(tabulate(data$id)), ]
    rows[-(1:4), fit$model$outcomes] <- NA
    cells <- slow_pace_person(fit, rows)
    weights <- proportions(cells$mass)
    expect_equal(c(fitted(fit, newdata = rows)), c(cells$path %*% weights), tolerance = 1e-3)
    staged <- disease_time(fit, rows, at = "visits")
    expect_equal(staged$estimate, c(cells$time %*% weights), tolerance = 1e-3)
    shares <- unlist(membership(fit, rows)[paste0("class", seq_len(fit$arguments$classes))])
    expect_equal(unname(shares), c(rowsum(weights, cells$subtype)), tolerance = 1e-3)
  })
}

test_that("people's paces and change points have the intervals of a dense grid", {
  known <- function(fit) replace(fit, "root", list(0 * fit$root))
  fit <- fits$`a random pace`
  rows <- paced[paced$id == 4, ]
  cells <- slow_pace_person(fit, rows, 301)
  found <- disease_time(known(fit), rows)
  expect_equal(log(found$pace), weighted.mean(cells$pace, cells$mass), tolerance = 1e-3)
  limits <- weighted_quantile(cells$time[1, ], cells$mass, c(0.025, 0.975))
  expect_lt(max(abs(c(found$lower, found$upper) - limits)), 0.05 * found$sd)
  limits <- weighted_quantile(cells$pace, cells$mass, c(0.025, 0.975))
  expect_lt(max(abs(log(c(found$pace_lower, found$pace_upper)) - limits)), 0.02)
  expect_equal(ranef(fit)$pace[4], log(found$pace), tolerance = 1e-3)

  fit <- fits$`a change point`
  rows <- changing[changing$id == which.max(tabulate(changing$id)), ]
  cells <- slow_pace_person(fit, rows)
  reached <-
    apply(cells$time, 2, function(x) approx(x, rows$year, coef(fit)[["change_point"]], rule = 2)$y)
  found <- disease_time(known(fit), rows)
  expect_equal(found$change_point, weighted.mean(reached, cells$mass), tolerance = 1e-3)
  expect_equal(
    c(found$change_point_lower, found$change_point_upper),
    weighted_quantile(reached, cells$mass, c(0.025, 0.975)), tolerance = 0.01
  )
})

test_that("a random pace on paquid reaches the reference maximum, and summary() suggests it", {
  paquid <- transform(paquid_cohort(), years = age - age_init)
  steady <- quietly(
    disease_progression(MMSE ~ years, paquid, "ID", ~ I(age_init - 75), family = "gaussian")
  )
  expect_match(summary(steady)$advice, "random_pace = TRUE")
  fit <- quietly(update(steady, random_pace = TRUE))
  expect_true(fit$converged)
  expect_equal(logLik(fit)[1], -4990.7217, tolerance = 2e-7)
  expect_equal(
    unname(coef(fit)[c("sd:pace", "cor:shift,pace")]), c(0.774, -0.476), tolerance = 3e-3
  )
  expect_null(summary(fit_pace(draw_pace_cohort(300, 2)))$advice)
})

test_that("a pace does not depend on the origin of time, and age is staged at the first visit", {
  fit <- fits$`pace covariates`
  aged <- update(fit, data = transform(paced, year = year + 70))
  expect_equal(logLik(aged), logLik(fit), tolerance = 1e-7)
  expect_equal(coef(aged)["pace:arm"], coef(fit)["pace:arm"], tolerance = 1e-3)
  staged <- disease_time(aged)
  expect_equal(staged$time, rep(70, 90))
  expect_equal(staged$estimate - 70, disease_time(fit)$estimate, tolerance = 1e-2)
  later <- disease_time(fit, at = 0.5)
  expect_equal(later$estimate, disease_time(fit)$estimate + 0.5 * later$pace, tolerance = 1e-6)
  expect_equal(disease_time(fit, at = "last")$time, as.vector(tapply(paced$year, paced$id, max)))
})

test_that("time_saved() puts a slowing into time", {
  data <- transform(
    draw_pace_cohort(600, 3, slowing = 0.25), arm = factor(arm, labels = c("placebo", "drug"))
  )
  fit <- fit_pace(data, pace = ~arm)
  saved <- time_saved(fit, "arm", c(1, 2))
  expect_equal(saved, time_saved(fit, "pace:armdrug", c(1, 2)))
  expect_equal(saved$estimate, c(1, 2) * (1 - exp(coef(fit)[["pace:armdrug"]])))
  expect_true(saved$percent_lower[1] < 25 && saved$percent_upper[1] > 25 && saved$lower[2] > 0)
  expect_error(time_saved(fit, "sex", 1), "pace:armdrug")
  expect_error(time_saved(fits$subtypes, "arm", 1), "no `pace`")
  expect_input_error(select_covariates(update(fit, pace = ~1), pace = ~arm), "random pace")
  fit <- update(fit, random_pace = TRUE)
  search <- select_covariates(update(fit, pace = ~1), level = ~arm, pace = ~arm)
  expect_equal(coef(search$fit), coef(fit), tolerance = 1e-3)
})

test_that("simulated scores have the model's means", {
  for (name in c("a random pace", "a change point", "subtypes")) {
    fit <- fits[[name]]
    data <- cases[[name]][[1]]
    rows <- head(data[data$id == which.max(tabulate(data$id)), ], 3)
    many <- transform(rows[rep(1:3, 20000), ], id = rep(1:20000, each = 3))
    drawn <- as.matrix(simulate(fit, seed = 1, newdata = many)$sim_1)[3 * 1:20000, 1]
    rows[-1, fit$model$outcomes] <- NA
    cells <- slow_pace_person(fit, rows)
    unseen <- predict(fit, replace(rows, fit$model$outcomes, NA))$estimate[3]
    expect_lt(abs(mean(drawn) - unseen), 4 * sd(drawn) / sqrt(20000))
    expect_equal(disease_time(fit, replace(rows, fit$model$outcomes, NA), at = "last")$estimate,
                 weighted.mean(cells$time[3, ], cells$prior), tolerance = 1e-3)
  }
})

test_that("a random pace and subtypes work with families and events", {
  data <- transform(paced[paced$id <= 50, ], entry = 1, year = year + 1)
  onset <- withr::with_seed(1, rweibull(50, 3, 10))[data$id] * exp(-data$shift / 10)
  data <- transform(data, exit = pmin(1.1 + onset, 12), ill = as.double(onset < 10.9))
  data <- data[data$year < data$exit, ]
  joint <- fit_pace(data, random_pace = TRUE, survival = Surv(entry, exit, ill) ~ 1)
  expect_gradient(joint, 2e-3)
  weibull <- coef(joint)[c("hazard:shape", "hazard:scale")]
  total <- sum(vapply(split(data, data$id), function(rows) {
    cells <- slow_pace_person(joint, rows)
    ratio <- exp(coef(joint)[["association"]] * cells$shift)
    free <- function(time) pweibull(time, weibull[1], weibull[2], FALSE)^ratio
    hazard <- ratio * weibull[1] / weibull[2] * (rows$exit[1] / weibull[2])^(weibull[1] - 1)
    log(sum(cells$mass * free(rows$exit[1]) * hazard^rows$ill[1]) / sum(cells$prior * free(1)))
  }, 0))
  expect_lt(abs(logLik(joint) - total), 5e-3)
  expect_true(all(diff(predict_risk(joint, data[1:3, ], c(8, 9))$estimate) > 0))

  capped <- transform(paced[paced$id <= 30, ], score = pmin(score, 25))
  expect_gradient(
    suppressWarnings(fit_pace(capped, random_pace = TRUE, family = censored_score(upper = 25))),
    5e-3
  )
})

test_that("subtypes are recovered, compared and drawn", {
  fit <- fit_pace(draw_subtype_cohort(250, 2), two, classes = 2)
  expect_recovers(fit, subtype_truth)
  truth <- draw_subtype_cohort(250, 2)
  expect_gt(mean(membership(fit)$class == truth$subtype[!duplicated(truth$id)]), 0.85)
  table <- compare_classes(fit, 1:2)
  expect_equal(table$BIC[2], BIC(fit), tolerance = 1e-6)
  expect_lt(table$BIC[2], table$BIC[1])
  expect_equal(bootstrap_lrt(table$fit[[1]], fit, 2, seed = 1)$p_value, 1 / 3)
  expect_error(bootstrap_lrt(update(table$fit[[1]], level = ~arm), fit), "differ in more")

  found <- predict(fit, data.frame(year = 2), interval = "confidence")
  expect_equal(
    found$estimate, sum(subtype_shares(fit) * found[c("estimate_class1", "estimate_class2")])
  )
  expect_equal(predict(strip_data(fit), truth[1:3, ]), predict(fit, truth[1:3, ]))
  expect_output(print(strip_data(fit)), "2 subtypes")
  curves <- ggplot2::layer_data(plot(fit), 4)
  expect_equal(length(unique(curves$group)), 2)
})

test_that("a change point is recovered, and a straight line has none", {
  expect_recovers(fit_pace(draw_change_cohort(300, 2), curve = "change_point"), change_truth)
  line <- withr::with_seed(1, transform(changing, score = 20 - year + id %% 5 + rnorm(length(id))))
  fit <- suppressWarnings(fit_pace(line, curve = "change_point"))
  expect_false(fit$curved)
  expect_true(all(is.na(suppressWarnings(disease_time(fit))$change_point)))
})

test_that("noise can end on its boundary of zero, or be held close to it", {
  data <- draw_subtype_cohort(250, 2)
  fit <- fit_pace(data, two)
  expect_true(fit$converged)
  expect_equal(coef(fit)[["language:sd:noise"]], 0)
  held <- fit_pace(data, two, constraints = c("language:sd:noise" = 0.03))
  expect_equal(coef(held)[["language:sd:noise"]], 0.03)
  expect_lt(abs(logLik(held) - logLik(fit)), 0.1)
})

test_that("pace covariates get sandwich errors, unless a random pace allows for people's own", {
  fit <- fits$`pace covariates`
  expect_equal(vcov(fit), vcov(update(fit, standard_errors = "sandwich")))
  expect_gt(max(abs(diag(vcov(fit) / vcov(update(fit, standard_errors = "information"))) - 1)), 0.1)
  fit <- fits$`a random pace`
  expect_equal(vcov(fit), vcov(update(fit, standard_errors = "information")))
})

test_that("a random pace has an accurate gradient where scores sit at a floor", {
  paquid <- transform(paquid_cohort(), years = age - age_init)
  fit <-
    quietly(disease_progression(MMSE ~ years, paquid[paquid$ID <= 120, ], "ID", random_pace = TRUE))
  expect_true(fit$converged)
  visits <- progression_visits(fit$model, fit$cohort)
  point <- working_parameters(fit)$parameters
  expect_lt(
    max(abs(progression_likelihood(visits, fit$model, point, 0 * point, 65, execution(2))[-1])),
    0.05
  )
})

test_that("a bend that is no more than a gentle curve ends at its longest", {
  smooth <- withr::with_seed(1, transform(
    changing, score = 20 - 0.05 * (year + 14 + shift)^2 + id %% 5 + rnorm(length(id))
  ))
  fit <- fit_pace(smooth, curve = "change_point", brownian = FALSE)
  expect_true(fit$converged)
  expect_lte(exp(coef(fit)[["rate:(Intercept)"]]), 0.26 + 2 * sd(smooth$year))
  expect_gt(exp(coef(fit)[["rate:(Intercept)"]]), sd(smooth$year))
})

test_that("a population curve's pace runs from each person's own first score", {
  late <- transform(paced, year = year + 3 * (id %% 3))
  fit <- fit_pace(late, pace = ~arm)
  curve <- function(rows) predict(fit, rows, type = "population")$estimate
  values <- coef(fit)
  entry <- ave(late$year, late$id, FUN = min)
  pace <- exp(values[[grep("^pace:", names(values))]] * (late$arm != sort(late$arm)[1]))
  # The untreated curve, at the disease time that the pace has reached.
  expected <- curve(data.frame(year = entry + pace * (late$year - entry), arm = sort(late$arm)[1]))
  expect_equal(curve(late), expected)
  expect_equal(curve(NULL), expected)
  expect_equal(fitted(fit, "population"), expected, ignore_attr = TRUE)
})

test_that("a pace that changes is given visit by visit", {
  fit <- fits$`pace covariates`
  person <- paced[paced$id == paced$id[which(diff(paced$dose) == 1)[1]], ]
  by_visit <- disease_time(fit, person, at = "visits")
  expect_equal(by_visit$pace[nrow(person)], disease_time(fit, person, at = "last")$pace)
  expect_equal(by_visit$pace_lower[1], disease_time(fit, person, at = "first")$pace_lower)
  expect_true(is.na(by_visit$pace_lower[nrow(person)]))
})

test_that("a pace gets no likelihood ratio test where that would overstate it", {
  fit <- fit_pace(paced, pace = ~arm)
  expect_true(is.na(anova(update(fit, pace = ~1), fit)[2, "Pr(>Chisq)"]))
  expect_false(is.na(anova(fit, update(fit, level = ~arm))[2, "Pr(>Chisq)"]))
  summed <- fit_pace(transform(paced, arm = C(factor(arm), "contr.sum")), pace = ~arm)
  expect_error(time_saved(summed, "arm", 1), "must name one pace coefficient")
})

test_that("the effects plot's usual person follows the curve, whatever their pace", {
  data <- transform(paced, group = factor(id %% 3 == 0, c(TRUE, FALSE), c("few", "most")))
  fit <- fit_pace(data, pace = ~group)
  points <- subset(plot(fit, "effects")$data, label == "most")
  steady <- predict(fit, data.frame(year = points$time, group = "few"))
  expect_equal(points$estimate, steady$estimate)
})

test_that("a group's stage is known though the bend is sharp", {
  data <- transform(draw_change_cohort(60, 2), carrier = as.double(id %% 2))
  data$score <- withr::with_seed(1, {
    30 - 3 * pmax(data$year + 4 + rnorm(60, 0, 1.5)[data$id], 0) + rnorm(nrow(data), 0, 0.3)
  })
  fit <- fit_pace(data, curve = "change_point", stage = ~carrier, brownian = FALSE)
  expect_lt(abs(coef(fit)[["stage:carrier"]]), 1)
})

clinic <- first_people(simulated_clinic, c("month", "adas", "status", "sex", "age"), 7)
fit_clinic <- function(..., data = clinic) {
  disease_progression(adas ~ month, data, "id", stage = ~status, ...)
}

test_that("the pace is one for the reference group, however an interaction is centred", {
  stages <- function(pace) coef(fit_clinic(pace = pace))[c("stage:statusdementia", "sd:shift")]
  expect_equal(stages(~ sex * age), stages(~ sex * I(age - 74)), tolerance = 1e-3)
  expect_equal(stages(~ age * paste("sex:", sex)), stages(~ sex * age), tolerance = 1e-3)
})

test_that("a treatment that starts after the last score enters forecasts with events too", {
  data <- transform(
    clinic, exit = ave(month, id, FUN = max) + 1, dead = id %% 3 == 0, treated = id %% 2
  )
  held <- c("pace:treated" = log(0.5))
  alone <- fit_clinic(data = data, pace = ~treated, constraints = held)
  joint <- update(alone, survival = Surv(exit, dead) ~ 1, constraints = c(held, association = 0))
  new <- data.frame(
    id = 1, status = "dementia", month = c(0, 6, 12, 24, 36), adas = c(28, 31, NA, NA, NA),
    treated = c(0, 0, 1, 1, 1)
  )
  expect_equal(predict(joint, new)$estimate, predict(alone, new)$estimate, tolerance = 1e-3)
})

test_that("a population's Brownian motion starts at each person's own first score", {
  data <- transform(clinic, month = month + 12 * (id %% 9))
  spread <- function(...) {
    predict(fit_clinic(data = data, ...), type = "population", interval = "prediction")$sd
  }
  expect_equal(spread(), spread(pace = ~sex, constraints = c("pace:sexmale" = 0)), tolerance = 0.02)
})

test_that("a change point is not given where a person's stage covariates change", {
  data <- transform(draw_change_cohort(200, 1), treated = id %% 2 == 0 & year > -2)
  fit <- fit_pace(data, stage = ~treated, curve = "change_point")
  staged <- disease_time(fit)
  changes <- tapply(data$treated, data$id, function(x) length(unique(x)) > 1)
  expect_equal(is.na(staged$change_point), as.vector(changes))
})

test_that("pooling subtypes warns of their numbers", {
  expect_warning(tidy(fits$subtypes, parametric = TRUE), class = "cogtraj_warning_unaligned")
})

test_that("a sample of a sample holds only its own people", {
  visits <- progression_visits(fits$subtypes$model, fits$subtypes$cohort)
  expect_identical(sample_visits(sample_visits(visits, Inf), 5), sample_visits(visits, 5))
})
