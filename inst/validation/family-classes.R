# Does BIC find the true number of classes on scales with a ceiling, a floor or five points, and do
# intervals cover? All cohorts are simulated. Fits of one and two classes are the default ones.

library(cogtraj)
cohorts <- as.integer(c(commandArgs(trailingOnly = TRUE), 50)[1])

scales <- list(
  "MMSE-like ceiling" = function(x) pmin(round(31.5 * plogis(1.9 + 0.65 * x)), 30),
  "CES-D-like floor" = function(x) pmin(pmax(round(9 * exp(-0.6 * x) - 4), 0), 60),
  "five points" = function(x) findInterval(x, c(-2.2, -1.2, -0.2, 0.8))
)
slopes <- c(-0.1, -0.7)

draw_cohort <- function(read, fast_share, people = 400) {
  data <- data.frame(id = rep(seq_len(people), each = 6), time = 0:5)
  data <- data[data$time <= sample(2:5, people, TRUE, c(1, 1, 1, 4))[data$id], ]
  slope <- slopes[1 + (runif(people) < fast_share)] + rnorm(people, 0, 0.08)
  level <- rnorm(people, 0.4, 0.7)
  data$score <- read(level[data$id] + slope[data$id] * data$time + rnorm(nrow(data), 0, 0.45))
  data
}

compare <- function(data, ...) {
  one <- growth_mixture(score ~ time, data, "id", 1, random = ~time, ...)
  fits <- suppressWarnings(compare_classes(one, 1:2)$fit)
  # A third class has many maxima of about one height, so a short search shows what it gains.
  three <- tryCatch(
    suppressWarnings(update(one, classes = 3, start = fits[[2]], starts = 20)),
    cogtraj_error_fit = function(error) one
  )
  two <- if (is.null(fits[[2]])) one else fits[[2]]
  list(chosen = which.min(c(BIC(one), BIC(two), BIC(three))), two = two)
}

# The second class's log odds, and each class's mean score at two times.
covers <- function(fit, read) {
  times <- c(0, 4)
  truth <- vapply(slopes, function(slope) {
    sds <- sqrt(0.7^2 + (0.08 * times)^2 + 0.45^2)
    rowMeans(matrix(read(0.4 + slope * times + outer(sds, qnorm(ppoints(1e5)))), 2))
  }, times)
  found <- predict(fit, data.frame(time = times), interval = "confidence")
  limits <- function(side) as.matrix(found[paste0(side, "_class", 1:2)])
  odds <- confint(fit, "class2:membership:(Intercept)")
  c(limits("lower") < truth & truth < limits("upper"), prod(odds - qlogis(0.3)) < 0)
}

for (name in names(scales)) {
  set.seed(1)
  read <- scales[[name]]
  single <- replicate(cohorts, {
    data <- draw_cohort(read, 0)
    c(default = compare(data)$chosen, gaussian = compare(data, family = "gaussian")$chosen)
  })
  double <- replicate(cohorts, {
    comparison <- compare(draw_cohort(read, 0.3))
    c(comparison$chosen, covers(comparison$two, read))
  })
  cat(sprintf(
    "%s, of %d cohorts: one class found in %d (Gaussian: %d), two in %d; coverage %.1f%% (%s)\n",
    name, cohorts, sum(single["default", ] == 1), sum(single["gaussian", ] == 1),
    sum(double[1, ] == 2), 100 * mean(double[-1, ] %in% 1),
    toString(round(100 * rowMeans(double[-1, ], na.rm = TRUE)))
  ))
}
