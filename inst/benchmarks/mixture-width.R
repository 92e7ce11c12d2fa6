# Growth mixtures: the default fit at other sizes and shapes, and its slowest method.

# nolint start: object_usage_linter. lintr does not follow source().
source(system.file("benchmarks", "harness.R", package = "cogtraj"))
source_cohort("mixture")
set.seed(1)

methods_of <- function(fit, data) {
  list(
    summary = function() capture.output(summary(fit)),
    predict = function() predict(fit, data),
    intervals = function() predict(fit, data, "individual", "prediction"),
    membership = function() membership(fit, data),
    simulate = function() simulate(fit),
    augment = function() augment(fit),
    plot = function() plot(fit),
    class_table = function() class_table(fit, ~ age + male)
  )
}

record_shape <- function(shape, data, formula = autopsy_formula, classes = 4,
                         mixture = ~ time + I(time^2), random = ~time, ...) {
  time <- seconds_once(function() {
    growth_mixture(formula, data, "id", classes, mixture, random, seed = 1, ...)
  })
  served <- vapply(methods_of(attr(time, "result"), data), seconds_once, numeric(1))
  slowest <- which.max(served)
  detail <- sprintf("slowest method: %s, %.2f of the fit", names(slowest), served[slowest] / time)
  record(paste("mixture width:", shape), time, "s", detail = detail)
}

add_noise_columns <- function(data, rows) {
  cbind(data, x = matrix(rnorm(60 * max(rows)), ncol = 60)[rows, ])
}
sixty <- reformulate(c("time", "I(time^2)", paste0("x.", 1:60)), "cognition")
paper <- transform(simulated_autopsy, wave = pmin(round(time), 12))
dense <- paper[rep(which(paper$time == 0), each = 200), ]
dense$time <- rep(seq(0, 10, length.out = 200), 876)
dense$cognition <- dense$cognition - dense$true_class * dense$time^2 / 100 + rnorm(nrow(dense))

# Loads the plotting code, which is no part of any timing.
invisible(plot(growth_mixture(cognition ~ time, paper, "id", 1)))
record_shape("88 people", draw_autopsy_cohort(88), classes = 2)
record_shape("876 people", paper)
record_shape("8,760 people", draw_autopsy_cohort(8760, markers = FALSE))
record_shape("87,600 people", draw_autopsy_cohort(87600, markers = FALSE))
record_shape("no random effects", paper, random = ~0)
record_shape("one random effect", paper, random = ~1)
record_shape("three random effects", paper, random = ~ time + I(time^2))
record_shape("eight classes", paper, classes = 8)
record_shape("60 per-person covariates", add_noise_columns(paper, paper$id), sixty)
record_shape("60 per-visit covariates", add_noise_columns(paper, seq_len(nrow(paper))), sixty)
record_shape("200 visits a person", dense)
record_shape("13 residual variances", paper, residual = "shared", residual_by = "wave")
record_shape("membership covariates", paper, membership = ~ age + male + educ)
record_shape(
  "spline curves", paper, cognition ~ splines::ns(time, 5) + age, mixture = ~ splines::ns(time, 5)
)

# nolint end
