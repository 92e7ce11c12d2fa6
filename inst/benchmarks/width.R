# What the scripts that time other sizes and shapes share.

# nolint start: object_usage_linter. lintr does not follow source().
source(system.file("benchmarks", "harness.R", package = "cogtraj"))

# One timing, or the best of three if it is short enough for a garbage collection to swamp it.
best_seconds <- function(job, short = 1) {
  quiet <- function() suppressMessages(suppressWarnings(job()))
  time <- seconds_once(quiet)
  if (time < short) time[] <- min(time, seconds_once(quiet), seconds_once(quiet))
  time
}

printed <- function(x) capture.output(print(x))

# Functions of a fit, by name, that every model has.
shared_methods <- list(
  print = printed, summary = function(fit) printed(summary(fit)), coef = coef, vcov = vcov,
  confint = confint, nobs = nobs, formula = formula, tidy = tidy, glance = glance,
  augment = augment, fitted = fitted, residuals = residuals, simulate = simulate,
  predict = function(fit) predict(fit, fit$data, "population")
)

likelihood_methods <- list(
  logLik = logLik, fixef = fixef, ranef = ranef, VarCorr = VarCorr,
  "confidence intervals" = function(fit) predict(fit, fit$data, "population", "confidence"),
  forecasts = function(fit) predict(fit, fit$data, "individual"),
  "forecast intervals" = function(fit) predict(fit, fit$data, "individual", "prediction")
)

plot_methods <- function(types) {
  lapply(setNames(types, paste(types, "plot")), function(type) function(fit) plot(fit, type))
}

# Times a fit, and each of the `methods` that serve it. `analyses`, which fit further models or go
# through every draw, are listed one by one.
record_width <- function(job, fitter, methods, analyses = list()) {
  record_methods(job, best_seconds(fitter), methods, analyses)
}

# The same, from the fit's `time`, whose result is the fit.
record_methods <- function(job, time, methods, analyses = list()) {
  if (!is_wanted(job)) {
    return()
  }
  fit <- attr(time, "result")
  in_fits <- function(method) best_seconds(function() method(fit), min(1, time * 5)) / time
  served <- sort(vapply(c(shared_methods, methods), in_fits, numeric(1)), decreasing = TRUE)
  shown <- c(served[1:2], vapply(analyses, in_fits, numeric(1)))
  detail <- sprintf(
    "%.3g s; in fits: %s", time, toString(sprintf("%s %.2f", names(shown), shown))
  )
  record(job, served[[1]], "fits for its slowest method", 1, 0.5, TRUE, detail)
}
# nolint end
