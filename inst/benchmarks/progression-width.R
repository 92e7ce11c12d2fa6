# The progression model: the fit at other sizes and shapes, and its slowest method.

# nolint start: object_usage_linter. lintr does not follow source().
source(system.file("benchmarks", "harness.R", package = "cogtraj"))
source_cohort("progression")

progression_methods <- function(fit, data) {
  list(
    summary = function() capture.output(summary(fit)),
    curves = function() predict(fit, data, interval = "confidence"),
    forecasts = function() predict(fit, data, "individual"),
    "forecast intervals" = function() predict(fit, data, "individual", "prediction"),
    disease_time = function() disease_time(fit, data),
    augment = function() augment(fit),
    simulate = function() simulate(fit),
    timeline = function() plot(fit),
    effects = function() plot(fit, "effects", by = "status"),
    residuals = function() plot(fit, "residuals")
  )
}

record_progression_shape <- function(shape, data, formula = adas ~ month, stage = ~status, ...) {
  force(data)
  time <- seconds_once(function() disease_progression(formula, data, "id", stage = stage, ...))
  fit <- attr(time, "result")
  stopifnot(fit$converged)
  served <- vapply(progression_methods(fit, data), seconds_once, numeric(1))
  slowest <- which.max(served)
  detail <- sprintf("slowest method: %s, %.2f of the fit", names(slowest), served[slowest] / time)
  record(paste("progression width:", shape), time, "s", detail = detail)
  invisible(fit)
}

# Loads the plotting code, which is no part of any timing.
invisible(plot(disease_progression(adas ~ month, draw_clinic(200), "id")))

for (people in c(214, 2142, 21420, 214200)) {
  size <- paste(format(people, big.mark = ","), "people")
  sized <- record_progression_shape(size, draw_clinic(people))
  three <- ~ age + sex + educ
  time <- seconds_once(function() select_covariates(sized, three, three, three))
  record(paste("progression width: search over nine terms,", size), time, "s")
  time <- seconds_once(function() compare_timescales(sized, ~ hippocampus + nfl, "status"))
  record(paste("progression width: timescales of two measures,", size), time, "s")
}
rm(sized)

set.seed(1)
wide <- draw_clinic(2142)
sixty <- paste0("x", 1:60)
wide[sixty] <- matrix(rnorm(2142 * 60), 2142)[wide$id, ]
dense <- wide[rep(which(wide$month == 0)[1:200], each = 200), ]
dense$month <- rep(1:200 / 4, 200)
dense$adas <- 1.2 * exp((dense$month + dense$true_stage) / 47) + rnorm(2142, 8, 3)[dense$id] +
  0.45 * draw_clinic_walk(dense) + rnorm(nrow(dense), 0, 3)

record_progression_shape("spline", wide, curve = "spline")
record_progression_shape("logistic", wide, curve = "logistic", asymptotes = c(NA, 85))
record_progression_shape("rate that changes by visit", wide, rate = ~treated, level = ~treated)
record_progression_shape("five outcomes", wide, cbind(adas, mmse, cdr, fdg, nfl) ~ month)
record_progression_shape(
  "60 covariates on each parameter", wide,
  stage = reformulate(c("status", sixty)), rate = reformulate(sixty), level = reformulate(sixty)
)
record_progression_shape("200 visits a person, 200 people", dense)
# nolint end
