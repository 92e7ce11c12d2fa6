# Random small or degenerate cohorts. Each must give a fit whose numbers are finite unless it says
# why not, or an error of the package's own class.
#   Rscript inst/validation/progression-degenerate.R [cohorts]

library(cogtraj)
options(cogtraj.threads = 1)

faults <- list(
  none = identity,
  one_visit_each = function(data) data[!duplicated(data$id), ],
  one_returns = function(data) data[!duplicated(data$id) | data$id == 1, ],
  tied_times = function(data) transform(data, time = round(time / 4)),
  tied_scores = function(data) transform(data, y = round(y / 5)),
  constant_people = function(data) transform(data, y = ave(y, id)),
  no_noise = function(data) transform(data, y = exp(time / 3), z = time),
  huge_scores = function(data) transform(data, y = y * 10^sample(c(-200, -30, 30, 200), 1)),
  huge_times = function(data) transform(data, time = time * 1e9 + 1e12),
  outlier = function(data) transform(data, y = replace(y, 1, 1e7)),
  far_visit = function(data) transform(data, time = replace(time, 1, 1e5)),
  mostly_missing = function(data) transform(data, y = ifelse(runif(length(y)) < 0.7, NA, y)),
  pure_noise = function(data) transform(data, y = rnorm(length(y))),
  copied_outcome = function(data) transform(data, z = y)
)

draw_small_cohort <- function() {
  people <- sample(c(1, 2, 3, 5, 10, 30), 1, prob = c(1, 1, 2, 3, 3, 3))
  id <- rep(seq_len(people), sample(1:7, people, replace = TRUE))
  time <- runif(length(id), 0, 8)
  curve <- exp((time + rnorm(people, 0, 3)[id]) / 4)
  data.frame(
    id, time,
    y = curve + rnorm(people)[id] + rnorm(length(id)), z = rnorm(length(id)) - curve,
    group = id %% 2, dose = rnorm(length(id))
  )
}

is_sound <- function(fit) {
  stages <- disease_time(fit)
  forecasts <- predict(fit, type = "individual", interval = "prediction")[fit$cohort$rows, ]
  capture.output(summary(fit))
  identified <- !any(grepl("not identified", fit$problems))
  numbers <- c(
    logLik(fit), forecasts$estimate, if (fit$curved && identified) stages$estimate,
    if (identified && !any(grepl("too extreme", fit$notes))) coef(fit),
    if (fit$converged) c(forecasts$lower, forecasts$upper),
    if (fit$converged && fit$curved) c(stages$lower, stages$upper)
  )
  all(is.finite(numbers)) && !any(is.nan(vcov(fit)))
}

try_cohort <- function(seed) {
  set.seed(seed)
  fault <- sample(names(faults), 1)
  data <- faults[[fault]](draw_small_cohort())
  pick <- function(...) sample(list(...), 1)[[1]]
  arguments <- list(
    pick(y ~ time, y ~ time, cbind(y, z) ~ time), data, "id",
    stage = pick(~1, ~group), rate = pick(~1, ~1, ~dose), level = pick(~1, ~group),
    curve = pick("exponential", "exponential", "logistic", "spline", "change_point"),
    brownian = pick(TRUE, FALSE)
  )
  arguments <- c(arguments, pick(
    NULL, NULL, NULL, list(pace = ~group), list(random_pace = TRUE), list(classes = 2)
  ))
  attempt <- function() {
    fit <- do.call(disease_progression, arguments)
    if (!is_sound(fit)) "UNSOUND" else if (fit$converged) "fit" else "fit, not converged"
  }
  seconds <- system.time(gcFirst = FALSE, outcome <- tryCatch(
    suppressMessages(suppressWarnings(attempt(), "cogtraj_warning")),
    cogtraj_error = function(error) "clear error",
    error = function(error) paste("ERROR", conditionMessage(error)),
    warning = function(warning) paste("WARNING", conditionMessage(warning))
  ))[["user.self"]]
  data.frame(seed, fault, curve = arguments$curve, outcome, seconds)
}

results <- do.call(rbind, lapply(seq_len(as.integer(c(commandArgs(TRUE), 700)[1])), try_cohort))
print(table(results$outcome))
cat("Slowest:", max(results$seconds), "s\n")
failed <- !results$outcome %in% c("fit", "fit, not converged", "clear error")
print(results[failed, ])
stopifnot(!failed)
