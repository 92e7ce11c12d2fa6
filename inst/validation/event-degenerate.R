# Random small and degenerate cohorts with events must give a sound fit or a cogtraj error: never
# another error, a stray warning, a hang, or a risk that is no probability. All are simulated.
#   Rscript inst/validation/event-degenerate.R [cohorts]

# nolint start: object_usage_linter. lintr does not follow source().
library(cogtraj)
source(system.file("cohorts", "events.R", package = "cogtraj"))
pick <- function(...) list(...)[[sample.int(...length(), 1)]]

draw_cohort <- function(seed) {
  data <- draw_illness_cohort(pick(4, 12, 30, 30, 80, 80), seed)
  ill <- !is.na(data$first_ill)
  data$stop <- ifelse(ill, data$first_ill, data$exit)
  data$stop <- pick(data$stop, data$stop, ceiling(data$stop), 0 * data$stop + 93)
  data$cause <- factor(ifelse(ill, 1, 2 * data$died), 0:2, c("none", "dementia", "other"))
  data$event <- pick(ill, ill, data$id == 2, data$id > 0, ill & data$male == 1)
  data$x <- pick(data$male, data$male, 2020 - data$entry, data$id == 3)
  data$score <- pick(data$score, data$score, pmin(round(data$score), 28))
  data$state <- findInterval(data$score, c(24, 27))
  data
}

draw_fit <- function(data) {
  events <- list(
    data = data, id = "id", origin = pick(0, 60, 70), after_event = pick("drop", "keep"),
    hazard = pick("weibull", "weibull", "piecewise", "spline"), survival = pick(
      ~ Surv(entry, stop, event), Surv(entry, stop, event) ~ x, Surv(entry, stop, cause) ~ x,
      illness_death(entry, last_well, first_ill, exit, died) ~ x
    )
  )
  model <- pick(
    list(growth_mixture, score ~ age, classes = 1),
    list(growth_mixture, score ~ age, classes = pick(2, 3), starts = 10),
    list(growth_mixture, score ~ age, starts = 10, hazard_by_class = "proportional"),
    list(disease_progression, score ~ age, brownian = FALSE),
    list(mixed_membership, state ~ age, profiles = 2, chains = 1, draws = 20)
  )
  do.call(model[[1]], c(model[-1], events, threads = 1))
}

# Uses a fit as an analyst would, and stops at anything unsound.
exercise <- function(fit, data) {
  risks <- predict_risk(fit, data, horizon = c(0, 5))
  stopifnot(
    risks$estimate >= 0, risks$estimate <= 1, !is.nan(c(risks$lower, sqrt(diag(vcov(fit))))),
    !fit$converged || all(is.finite(c(risks$lower, risks$upper))),
    is.finite(predict(fit, data)$estimate)
  )
  capture.output(fit, summary(fit), tidy(fit), simulate(fit))
  if (runif(1) < 0.4) {
    ggplot2::ggplot_build(plot(fit, "incidence"))
    ggplot2::ggplot_build(plot(fit, "risk", newdata = data[data$id <= 2, ]))
    if (isTRUE(fit$model$shape$classes > 1)) capture.output(class_predictors(fit, ~x))
    risk_accuracy(fit, 80, 5, folds = 2)
  }
}

try_cohort <- function(seed) {
  set.seed(seed)
  data <- draw_cohort(seed)
  outcome <- NULL
  tryCatch(
    suppressMessages(suppressWarnings(classes = "cogtraj_warning", {
      fit <- draw_fit(data)
      outcome <- if (fit$converged) "fit" else "fit, flagged as not converged"
      exercise(fit, data)
      outcome
    })),
    cogtraj_error = function(error) c(outcome, class(error))[1],
    condition = function(fault) sprintf("FAULT with seed %d: %s", seed, conditionMessage(fault))
  )
}

seeds <- seq_len(as.integer(c(commandArgs(TRUE), 400)[1]))
seconds <- numeric(length(seeds))
outcomes <- character(length(seeds))
for (seed in seeds) {
  seconds[seed] <- system.time(outcomes[seed] <- try_cohort(seed), gcFirst = FALSE)[["elapsed"]]
}
print(as.data.frame(table(outcomes)), right = FALSE)
cat(sprintf("Slowest: %.1f s, with seed %d\n", max(seconds), which.max(seconds)))
quit(status = any(startsWith(outcomes, "FAULT")))
# nolint end
