# A simulated cohort with three cognitive domains, for tests, validation and benchmarks.

# Each class's share, and its level and yearly change in each domain. The second declines in memory
# alone, and the third in fluency and speed.
domain_classes <- data.frame(
  share = c(0.5, 0.3, 0.2),
  memory = c(50, 47, 49), memory_slope = c(-0.2, -2.2, -0.4),
  fluency = c(20, 20, 18), fluency_slope = c(-0.1, -0.2, -1.2),
  speed = c(0, 0, -0.3), speed_slope = c(-0.02, -0.03, -0.22)
)

domain_names <- c("memory", "fluency", "speed")
domain_units <- c(memory = 10, fluency = 5, speed = 1)
domain_noise <- 0.35 * domain_units
domain_education <- 0.2 * domain_units

# Of the level and the slope of each domain in turn.
domain_covariance <- local({
  between <- matrix(c(1, 0.6, 0.4, 0.6, 1, 0.5, 0.4, 0.5, 1), 3)
  within <- matrix(c(0.6^2, 0.006, 0.006, 0.05^2), 2)
  (between * outer(domain_units, domain_units)) %x% within
})

# People have 3 to 8 visits about 1.5 years apart, and each score is `missing` with some chance.
draw_domain_cohort <- function(people, seed, classes = domain_classes, missing = 0.1) {
  withr::local_seed(seed)
  visits <- sample(3:8, people, replace = TRUE)
  id <- rep(seq_len(people), visits)
  wave <- sequence(visits) - 1
  cohort <- data.frame(
    id, time = round(1.5 * wave + (wave > 0) * stats::runif(length(id), -0.5, 0.5), 2),
    educ = stats::rbinom(people, 1, 0.5)[id],
    class = sample(nrow(classes), people, replace = TRUE, prob = classes$share)[id]
  )
  effects <- (matrix(stats::rnorm(6 * people), people) %*% chol(domain_covariance))[id, ]
  for (k in 1:3) {
    name <- domain_names[k]
    slope <- classes[[paste0(name, "_slope")]][cohort$class] + effects[, 2 * k]
    score <- classes[[name]][cohort$class] + effects[, 2 * k - 1] + slope * cohort$time +
      domain_education[k] * cohort$educ + stats::rnorm(length(id), 0, domain_noise[k])
    cohort[[name]] <- replace(score, stats::runif(length(id)) < missing, NA)
  }
  cohort[rowSums(!is.na(cohort[domain_names])) > 0, ]
}
