# The progression model: the fit at other sizes and shapes, and its slowest method.

# nolint start: object_usage_linter. lintr does not follow source().
source(system.file("benchmarks", "width.R", package = "cogtraj"))
source_cohort("progression")

progression_methods <- c(
  likelihood_methods, plot_methods(c("timeline", "residuals")),
  "effects plot" = function(fit) plot(fit, "effects", by = "status"),
  "forecast plot" = function(fit) plot(fit, "forecast", id = fit$data$id[1]),
  disease_time = function(fit) disease_time(fit, fit$data)
)

three <- ~ age + sex + educ
progression_analyses <- list(
  "update and anova" = function(fit) anova(fit, update(fit, level = ~age)),
  select_covariates = function(fit) printed(select_covariates(fit, three, three, three)),
  compare_timescales = function(fit) {
    comparison <- compare_timescales(fit, ~ hippocampus + nfl, "status")
    list(printed(comparison), plot(comparison))
  }
)

record_progression_shape <- function(shape, data, formula = adas ~ month, stage = ~status, ...,
                                     analyses = list()) {
  force(data)
  fitter <- function() {
    fit <- disease_progression(formula, data, "id", stage = stage, ...)
    stopifnot(fit$converged)
    fit
  }
  record_width(paste("progression width:", shape), fitter, progression_methods, analyses)
}

for (people in c(214, 2142, 21420, 214200)) {
  size <- paste(format(people, big.mark = ","), "people")
  record_progression_shape(size, draw_clinic(people), analyses = progression_analyses)
}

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
