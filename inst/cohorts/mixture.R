# Draws simulated cohorts from the published four-class growth mixture of residual cognitive decline
# in 876 autopsied participants of ROS and MAP. Tables are numbered as in that paper.

autopsy_formula <- cognition ~ (time + I(time^2)) *
  (age + male + educ + tangles + infarcts + lewy + sclerosis)

# Table 1, Model 3. The paper does not print these for the mixture.
autopsy_effects <- rbind(
  age = c(-0.022, -0.002, -0.0002),
  male = c(-0.074, -0.004, 0.0005),
  educ = c(0.033, 0.003, -0.0002),
  tangles = c(-0.016, -0.006, -0.0004),
  infarcts = c(-0.067, 0.005, -0.003),
  lewy = c(-0.027, -0.024, -0.006),
  sclerosis = c(-0.099, -0.007, -0.003)
)

# Table 2.
autopsy_classes <- data.frame(
  share = c(389, 304, 114, 69) / 876,
  intercept = c(0.227, -0.067, 0.165, -0.068),
  linear = c(0.022, 0.024, 0.073, -0.133),
  quadratic = c(-0.002, -0.012, -0.034, -0.010),
  intercept_variance = c(0.107, 0.178, 0.055, 0.261),
  covariance = c(0.002, 0.012, 0.004, 0.007),
  slope_variance = c(0.0008, 0.007, 0.018, 0.028),
  residual_variance = c(0.031, 0.055, 0.090, 0.355)
)

# Table 4: each class's mean and SD. The paper does not say how many people have each marker, so the
# shares that are `known` were chosen.
autopsy_markers <- list(
  depression = list(mean = c(1.18, 1.49, 1.65, 1.92), sd = c(1.16, 1.45, 1.37, 1.81), known = 1),
  purpose = list(mean = c(3.61, 3.51, 3.44, 3.41), sd = c(0.48, 0.46, 0.39, 0.41), known = 0.4),
  isolation = list(mean = c(2.26, 2.48, 2.47, 2.71), sd = c(0.52, 0.55, 0.46, 0.55), known = 0.4),
  cognitive_activity =
    list(mean = c(3.40, 3.08, 3.12, 3.02), sd = c(0.77, 0.79, 0.94, 0.99), known = 0.45),
  social_activity =
    list(mean = c(2.55, 2.36, 2.38, 2.45), sd = c(0.59, 0.60, 0.53, 0.47), known = 0.45),
  physical_activity =
    list(mean = c(2.49, 2.27, 2.14, 1.32), sd = c(1.25, 1.49, 1.61, 0.84), known = 0.3),
  locus_ceruleus =
    list(mean = c(46.7, 38.3, 37.1, 17.5), sd = c(16.5, 18.3, 20.3, 6.9), known = 0.2),
  raphe_nucleus =
    list(mean = c(105.9, 102.4, 106.0, 84.2), sd = c(28.3, 28.0, 25.0, 13.0), known = 0.2),
  substantia_nigra =
    list(mean = c(30.9, 32.2, 29.4, 23.5), sd = c(11.5, 11.3, 13.2, 6.5), known = 0.2),
  ventral_tegmental =
    list(mean = c(80.5, 90.0, 80.3, 80.5), sd = c(43.5, 48.4, 46.5, 33.8), known = 0.2)
)

# A gamma draw with a given mean and SD: positive, and skewed when the SD is large.
draw_positive <- function(count, mean, sd) {
  stats::rgamma(count, shape = (mean / sd)^2, scale = sd^2 / mean)
}

# The model's covariates, which are independent of class so that the fitted model is the true one.
draw_autopsy_people <- function(people, classes) {
  clamp <- function(x, lower, upper) pmin(pmax(x, lower), upper)
  data.frame(
    id = seq_len(people),
    age = round(clamp(stats::rnorm(people, 80.3, 6.9), 59, 102.1) - 80, 1),
    male = stats::rbinom(people, 1, 0.339),
    educ = round(clamp(stats::rnorm(people, 16.5, 3.6), 3, 30)) - 16,
    tangles = round(draw_positive(people, 6.5, 7.3), 2),
    infarcts = stats::rbinom(people, 1, 303 / 876),
    lewy = stats::rbinom(people, 1, 102 / 876),
    sclerosis = stats::rbinom(people, 1, 70 / 876),
    follow_up = clamp(round(draw_positive(people, 6.9, 3.9)), 1, 18),
    true_class = sample.int(nrow(classes), people, replace = TRUE, prob = classes$share)
  )
}

# Variables outside the model, which differ by class as in Tables 3 and 4.
draw_autopsy_markers <- function(class) {
  people <- length(class)
  in_ros <- stats::runif(people) < c(0.550, 0.520, 0.483, 0.638)[class]
  # One draw decides who has which markers, as substudies are nested.
  reach <- stats::runif(people)
  markers <- lapply(autopsy_markers, function(marker) {
    values <- round(draw_positive(people, marker$mean[class], marker$sd[class]), 2)
    replace(values, reach > marker$known, NA)
  })
  data.frame(
    study = factor(ifelse(in_ros, "ROS", "MAP"), c("MAP", "ROS")),
    pathologic_ad = stats::rbinom(people, 1, c(0.483, 0.674, 0.860, 0.667)[class]),
    markers
  )
}

# One row per visit. `classes` may be some of the rows of `autopsy_classes`. With `exact_sizes`,
# each class has just its share of the people, rather than a random number of them.
draw_autopsy_cohort <- function(people = 876, seed = 1, classes = autopsy_classes, markers = TRUE,
                                exact_sizes = FALSE) {
  withr::local_seed(seed)
  person <- draw_autopsy_people(people, classes)
  if (exact_sizes) {
    bounds <- cumsum(classes$share) / sum(classes$share)
    person$true_class <- findInterval((sample.int(people) - 0.5) / people, bounds) + 1L
  }
  own <- lapply(classes, `[`, person$true_class)
  level <- stats::rnorm(people, sd = sqrt(own$intercept_variance))
  regression <- own$covariance / own$intercept_variance
  slope <- regression * level +
    stats::rnorm(people, sd = sqrt(own$slope_variance - regression * own$covariance))
  curve <- cbind(own$intercept + level, own$linear + slope, own$quadratic) +
    as.matrix(person[rownames(autopsy_effects)]) %*% autopsy_effects

  row <- rep(person$id, person$follow_up + 1)
  wave <- sequence(person$follow_up + 1) - 1
  time <- round(wave + (wave > 0) * stats::rnorm(length(row), sd = 0.08), 2)
  cognition <- curve[row, 1] + curve[row, 2] * time + curve[row, 3] * time^2 +
    stats::rnorm(length(row), sd = sqrt(own$residual_variance[row]))
  if (markers) person <- cbind(person, draw_autopsy_markers(person$true_class))

  columns <- c(setdiff(names(person), c("id", "true_class")), "true_class")
  list2DF(c(
    list(id = row, time = time, cognition = round(cognition, 4)),
    lapply(person[columns], `[`, row)
  ))
}

# The values that the cohorts are drawn from, named as growth_mixture() names them.
autopsy_truth <- function() {
  prefixes <- rep(c("", "time:", "I(time^2):"), each = nrow(autopsy_effects))
  terms <- c(
    "(Intercept)", "time", "I(time^2)", "var((Intercept))", "cov((Intercept),time)", "var(time)",
    "var(residual)"
  )
  c(
    stats::setNames(c(autopsy_effects), paste0(prefixes, rownames(autopsy_effects))),
    stats::setNames(c(t(autopsy_classes[-1])), paste0("class", rep(1:4, each = 7), ":", terms)),
    stats::setNames(
      log(autopsy_classes$share[-1] / autopsy_classes$share[1]),
      paste0("class", 2:4, ":membership:(Intercept)")
    )
  )
}
