# Growth mixtures: the default fit at other sizes and shapes, and its slowest method.

# nolint start: object_usage_linter. lintr does not follow source().
source(system.file("benchmarks", "width.R", package = "cogtraj"))
source_cohort("mixture")
set.seed(1)

mixture_methods <- c(
  likelihood_methods,
  plot_methods(c("classes", "means", "individuals", "classification", "residuals", "starts")),
  membership = function(fit) membership(fit, fit$data),
  classification_table = classification_table,
  class_table = function(fit) printed(class_table(fit, ~ age + male)),
  align_classes = function(fit) align_classes(list(fit, fit))
)

record_shape <- function(shape, data, formula = autopsy_formula, classes = 4,
                         mixture = ~ time + I(time^2), random = ~time, ..., analyses = list()) {
  force(data)
  fitter <- function() growth_mixture(formula, data, "id", classes, mixture, random, seed = 1, ...)
  record_width(paste("mixture width:", shape), fitter, mixture_methods, analyses)
}

record_size <- function(people, classes = 4) {
  fits <- NULL
  analyses <- list(
    "update and anova" = function(fit) anova(fit, update(fit, . ~ . - time:age)),
    "compare_classes(1:2)" = function(fit) {
      comparison <- compare_classes(fit, 1:2)
      fits <<- comparison$fit
      list(printed(comparison), plot(comparison))
    },
    lmr_test = function(fit) printed(lmr_test(fits[[1]], fits[[2]])),
    "bootstrap_lrt(4)" = function(fit) printed(bootstrap_lrt(fits[[1]], fits[[2]], 4, seed = 1))
  )
  data <- draw_autopsy_cohort(people, markers = FALSE)
  size <- paste(format(people, big.mark = ","), "people")
  record_shape(size, data, classes = classes, analyses = analyses)
}

add_noise_columns <- function(data, rows) {
  cbind(data, x = matrix(rnorm(60 * max(rows)), ncol = 60)[rows, ])
}
sixty <- reformulate(c("time", "I(time^2)", paste0("x.", 1:60)), "cognition")
paper <- transform(simulated_autopsy, wave = pmin(round(time), 12))
dense <- paper[rep(which(paper$time == 0), each = 200), ]
dense$time <- rep(seq(0, 10, length.out = 200), 876)
dense$cognition <- dense$cognition - dense$true_class * dense$time^2 / 100 + rnorm(nrow(dense))

record_size(88, classes = 2)
for (people in c(876, 8760, 87600)) record_size(people)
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
