# Processor seconds for every progression function on one thread, at four sizes and in other shapes.
#
#   Rscript inst/benchmarks/progression-width.R [largest multiple of the paper's size]

source(system.file("benchmarks", "harness.R", package = "cogtraj"))
source_cohort("progression")
options(cogtraj.threads = 1)
largest <- as.numeric(c(commandArgs(trailingOnly = TRUE), 100)[1])

cpu_seconds <- function(code) sum(system.time(suppressMessages(code))[1:2])

time_methods <- function(data, formula = adas ~ month, stage = ~status, ...) {
  took <- cpu_seconds(fit <- disease_progression(formula, data, "id", stage = stage, ...))
  stopifnot(fit$converged)
  c(
    fit = took,
    summary = cpu_seconds(summary(fit)),
    curve = cpu_seconds(predict(fit, data)),
    curve_interval = cpu_seconds(predict(fit, data, interval = "confidence")),
    forecast = cpu_seconds(predict(fit, data, "individual")),
    forecast_interval = cpu_seconds(predict(fit, data, "individual", "prediction")),
    disease_time = cpu_seconds(disease_time(fit, data)),
    augment = cpu_seconds(augment(fit)),
    simulate = cpu_seconds(simulate(fit)),
    timeline = cpu_seconds(plot(fit)),
    effects = cpu_seconds(plot(fit, "effects", by = "status")),
    residuals = cpu_seconds(plot(fit, "residuals"))
  )
}

time_analyses <- function(data) {
  fit <- disease_progression(adas ~ month, data, "id", stage = ~status)
  three <- ~ age + sex + educ
  c(
    select_covariates = cpu_seconds(select_covariates(fit, three, three, three)),
    compare_timescales = cpu_seconds(compare_timescales(fit, ~ hippocampus + nfl, "status"))
  )
}

invisible(time_methods(draw_clinic(200)))
sizes <- Filter(function(multiple) multiple <= largest, c(0.1, 1, 10, 100))
print(sapply(setNames(round(2142 * sizes), round(2142 * sizes)), function(people) {
  data <- draw_clinic(people)
  c(time_methods(data), time_analyses(data))
}))

set.seed(1)
clinic <- draw_clinic(2142)
sixty <- paste0("x", 1:60)
clinic[sixty] <- matrix(rnorm(2142 * 60), 2142)[clinic$id, ]
dense <- clinic[rep(which(clinic$month == 0)[1:200], each = 200), ]
dense$month <- rep(1:200 / 4, 200)
dense$adas <- 1.2 * exp((dense$month + dense$true_stage) / 47) + rnorm(2142, 8, 3)[dense$id] +
  0.45 * draw_clinic_walk(dense) + rnorm(nrow(dense), 0, 3)
print(cbind(
  spline = time_methods(clinic, curve = "spline"),
  logistic = time_methods(clinic, curve = "logistic", asymptotes = c(NA, 85)),
  visit_rate = time_methods(clinic, rate = ~treated, level = ~treated),
  five_outcomes = time_methods(clinic, cbind(adas, mmse, cdr, fdg, nfl) ~ month),
  sixty_covariates = time_methods(clinic, stage = reformulate(c("status", sixty))),
  sixty_on_all = time_methods(
    clinic,
    stage = reformulate(c("status", sixty)), rate = reformulate(sixty), level = reformulate(sixty)
  ),
  visits_200 = time_methods(dense)
))
