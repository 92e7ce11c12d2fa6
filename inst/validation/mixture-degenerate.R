# Random small and degenerate cohorts must give a sound fit or a cogtraj error: never another error,
# a stray warning, a hang, or a NaN in a fit that claims to have converged.
#   Rscript inst/validation/mixture-degenerate.R [cohorts]

library(cogtraj)

pick <- function(...) list(...)[[sample.int(...length(), 1)]]

draw_cohort <- function() {
  people <- sample(c(1, 2, 3, 6, 12, 25, 60), 1, prob = c(1, 2, 2, 3, 6, 10, 14))
  visits <- rep_len(pick(1, 2, 3, 5, 5, 1:6, 1:6, c(1, 1, 9)), people)
  id <- rep(seq_len(people), visits)
  wave <- sequence(visits)
  entry <- runif(people)[id]
  time <- pick(wave, wave + entry, wave + 9 * entry, wave %/% 2, 2000 + wave, 1e9 * (wave + entry))
  y <- rnorm(people)[id] - (id %% 2) * wave + rnorm(length(id))
  y <- pick(
    y, y, round(y), pmin(y, 0), as.numeric(y > 0), ave(y, id), ifelse(id %% 3 == 0, 1, y),
    1e12 * y, 1e-12 * y, 1e170 * y, 1e9 + y, replace(y, 1, 1e8), replace(y, wave == 2, NA)
  )
  x <- pick(rnorm(people), rbinom(people, 1, 0.5), seq_len(people) == 1)
  z <- pick(rnorm(length(id)), y, replace(y + rnorm(length(id)), wave > 1, NA))
  data.frame(id, wave, time, y, z, x = x[id], weight = exp(pick(0, 1, 8) * rnorm(people))[id])
}

draw_arguments <- function() {
  several <- runif(1) < 0.25
  list(
    formula = if (several) cbind(y, z) ~ time else pick(y ~ time, y ~ time * x, y ~ poly(time, 2)),
    id = "id",
    outcomes = if (several) pick("correlated", "independent", "common") else "correlated",
    serial = pick("none", "none", "none", "none", "ar1", "brownian"),
    family = pick("auto", "auto", "auto", "gaussian", transformed_score()),
    classes = pick(1, 2, 2, 2, 3, 5), mixture = pick(NULL, ~1, ~time, ~time, ~0),
    random = pick(~0, ~1, ~1, ~time, ~time, ~ time + I(time^2)),
    covariance = pick("class", "proportional", "shared"), residual = pick("class", "shared"),
    residual_by = pick(NULL, NULL, "wave"), membership = pick(~1, ~1, ~x),
    weights = pick(NULL, NULL, "weight"), starts = 20, threads = 1
  )
}

# Uses a fit as an analyst would, and stops at anything unsound.
exercise <- function(fit, data) {
  errors <- sqrt(diag(vcov(fit)))
  forecast <- predict(fit, na.omit(data), type = "individual", interval = "prediction")
  stopifnot(
    is.finite(c(coef(fit), logLik(fit), forecast$estimate, membership(fit)$class1)),
    !is.nan(c(errors, confint(fit), forecast$lower)),
    !fit$converged || all(is.finite(forecast$lower)),
    !anyNA(errors) || length(c(fit$notes, fit$problems)) > 0
  )
  capture.output(fit, summary(fit), glance(fit), ranef(fit), VarCorr(fit), simulate(fit))
  if (runif(1) < 0.3) {
    if (fit$arguments$classes > 1) capture.output(class_table(fit, ~x))
    capture.output(compare_classes(fit, 1:2, threads = 1))
    ggplot2::ggplot_build(plot(fit, pick("classes", "means", "individuals", "residuals", "starts")))
  }
}

try_cohort <- function(seed) {
  set.seed(seed)
  data <- draw_cohort()
  outcome <- NULL
  tryCatch(
    suppressMessages(suppressWarnings(classes = "cogtraj_warning", {
      fit <- do.call(growth_mixture, c(list(data = data), draw_arguments()))
      outcome <- if (fit$converged) "fit" else "fit, flagged as not converged"
      exercise(fit, data)
      outcome
    })),
    cogtraj_error = function(error) c(outcome, class(error))[1],
    condition = function(fault) sprintf("FAULT with seed %d: %s", seed, conditionMessage(fault))
  )
}

seeds <- seq_len(as.integer(c(commandArgs(TRUE), 700)[1]))
seconds <- numeric(length(seeds))
outcomes <- character(length(seeds))
for (seed in seeds) {
  seconds[seed] <- system.time(outcomes[seed] <- try_cohort(seed), gcFirst = FALSE)[["elapsed"]]
}
print(as.data.frame(table(outcomes)), right = FALSE)
cat(sprintf("Slowest: %.1f s\n", max(seconds)))
quit(status = any(startsWith(outcomes, "FAULT")))
