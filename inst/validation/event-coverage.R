# Do models with events recover the truth, and how wrong are the usual alternatives? All cohorts are
# simulated, by inst/cohorts/events.R.
#   Rscript inst/validation/event-coverage.R [cohorts]

# nolint start: object_usage_linter. lintr does not follow source().
library(cogtraj)
source(system.file("cohorts", "events.R", package = "cogtraj"))
seeds <- seq_len(as.integer(c(commandArgs(trailingOnly = TRUE), 200)[1]))

# A matrix of estimates and limits, with the faster class numbered 2.
limits <- function(fit, terms) {
  found <- cbind(coef(fit), confint(fit))
  if (isTRUE(coef(fit)["class1:decade"] < coef(fit)["class2:decade"])) {
    odds <- grepl("membership", rownames(found))
    found[odds, ] <- -found[odds, c(1, 3, 2)]
    swapped <- grepl("^class", rownames(found)) & !odds
    substr(rownames(found)[swapped], 6, 6) <- chartr(
      "12", "21", substr(rownames(found)[swapped], 6, 6)
    )
  }
  unname(found[match(terms, rownames(found)), ])
}

# `analyse` gives a list of such matrices, one for each method.
report <- function(title, truth, analyse) {
  runs <- lapply(seeds, function(seed) suppressWarnings(suppressMessages(analyse(seed))))
  columns <- lapply(names(runs[[1]]), function(method) {
    found <- simplify2array(lapply(runs, `[[`, method))
    covered <- found[, 2, ] < truth & truth < found[, 3, ]
    table <- cbind(
      rowMeans(found[, 1, ]) - truth, apply(found[, 1, ], 1, sd) / sqrt(length(seeds)),
      100 * rowSums(covered, na.rm = TRUE) / length(seeds)
    )
    `colnames<-`(table, paste(method, c("bias", "(SE)", "cover")))
  })
  cat("\n", title, "\n", sep = "")
  print(round(cbind(truth, do.call(cbind, columns)), 3), width = 150)
}

classes <- function(data, ...) {
  growth_mixture(
    score ~ decade, data, "id", random = ~decade, covariance = "shared", residual = "shared",
    time = "age", seed = 1, ...
  )
}

report("Joint classes", joint_truth, function(seed) {
  data <- draw_joint_cohort(500, seed)
  fits <- list(
    joint = classes(data, survival = Surv(entry, exit, event) ~ male, origin = 60),
    alone = classes(data)
  )
  lapply(fits, limits, names(joint_truth))
})

report("Progression", timeline_truth, function(seed) {
  alone <- disease_progression(
    score ~ age, draw_timeline_cohort(500, seed), "id", stage = ~male, brownian = FALSE
  )
  joint <- update(alone, survival = ~ Surv(entry, exit, event), origin = 60)
  lapply(list(joint = joint, alone = alone), limits, names(timeline_truth))
})

report("Illness-death", illness_truth, function(seed) {
  data <- draw_illness_cohort(800, seed)
  data$event <- !is.na(data$first_ill)
  data$midpoint <- ifelse(data$event, (data$last_well + data$first_ill) / 2, data$exit)
  exact <- classes(
    data, survival = illness_death(entry, last_well, first_ill, exit, died) ~ male, origin = 60
  )
  rough <- classes(
    data, survival = Surv(entry, midpoint, event) ~ male, origin = 60, after_event = "keep"
  )
  terms <- names(illness_truth)
  list(exact = limits(exact, terms), midpoints = limits(rough, sub("well_to_ill:", "", terms)))
})

# Here nobody leaves because of the event, which follows the last score.
truth <- c("log odds of male" = 0.8, difference = 1, "log odds ratio" = 1, "log hazard ratio" = 1)
report("Two-step regressions", truth, function(seed) {
  set.seed(seed)
  people <- head(draw_class_people(600, male_odds = 0.8), 600)
  fast <- people$class == 2
  people$number <- fast + 0.5 * people$male + rnorm(600)
  people$yes <- rbinom(600, 1, plogis(fast - 0.5 + 0.5 * people$male))
  waits <- rweibull(600, 1.5, 12 / exp((fast + 0.5 * people$male) / 1.5))
  people[c("exit", "event")] <- list(pmin(waits, 10), waits < 10)
  data <- add_class_scores(plan_visits(people))
  data <- data[data$age <= data$entry + 6, ]
  fit <- classes(data)
  slow <- 1 + (coef(fit)[["class1:decade"]] < coef(fit)[["class2:decade"]])
  term <- paste0("class", 3 - slow)
  row <- function(x, term) c(coef(x)[[term]], confint.default(x)[term, ])
  people$fast <- as.integer(membership(fit)$class != slow)
  list(
    "two-step" = rbind(
      row(class_predictors(fit, ~male, slow), paste0(term, ":male")),
      row(class_outcome(fit, number ~ male, slow), term),
      row(class_outcome(fit, yes ~ male, slow), term),
      row(class_outcome(fit, Surv(0, exit, event) ~ male, slow), term)
    ),
    "most likely" = rbind(
      row(glm(fast ~ male, binomial, people), "male"),
      row(lm(number ~ fast + male, people), "fast"),
      row(glm(yes ~ fast + male, binomial, people), "fast"),
      row(survival::coxph(survival::Surv(exit, event) ~ fast + male, people), "fast")
    )
  )
})
# nolint end
