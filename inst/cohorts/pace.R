# Simulated cohorts for the progression model's pace, change point and subtypes. Time is in years,
# and each truth is named as coef() names it.

pace_truth <- c(
  scale = 2, "rate:(Intercept)" = 1.3, "level:(Intercept)" = 10, "sd:shift" = 3, "sd:level" = 2,
  "cor:shift,level" = 0, "sd:brownian" = 0.8, "sd:noise" = 1.2
)

# Yearly visits, a shift, and what each score has besides its curve.
draw_visits <- function(people, most_visits, truth) {
  counts <- sample(3:most_visits, people, replace = TRUE)
  id <- rep(seq_len(people), counts)
  visits <- data.frame(id, year = sequence(counts) - 1, arm = id %% 2)
  visits$shift <- stats::rnorm(people, 0, truth[["sd:shift"]])[id]
  visits
}

draw_variation <- function(visits, truth) {
  steps <- stats::rnorm(nrow(visits), 0, truth[["sd:brownian"]]) * duplicated(visits$id)
  stats::rnorm(max(visits$id), 0, truth[["sd:level"]])[visits$id] +
    stats::ave(steps, visits$id, FUN = cumsum) + stats::rnorm(nrow(visits), 0, truth[["sd:noise"]])
}

# As in a real study, people are not seen again once their score is very high.
until_very_ill <- function(visits, score) {
  ill <- score > 60
  visits[stats::ave(ill, visits$id, FUN = cumsum) == ill, ]
}

# Those in arm 1 progress more slowly by the share `slowing`.
draw_pace_cohort <- function(people, seed, slowing = 0, pace_sd = 0) {
  withr::local_seed(seed)
  truth <- pace_truth
  visits <- draw_visits(people, 7, truth)
  visits$pace <- (1 - slowing * visits$arm) * exp(stats::rnorm(people, 0, pace_sd))[visits$id]
  time <- visits$shift + visits$pace * visits$year
  visits$score <- truth[["level:(Intercept)"]] + draw_variation(visits, truth) +
    truth[["scale"]] * exp(time / exp(truth[["rate:(Intercept)"]]))
  until_very_ill(visits, visits$score)
}

change_truth <- c(
  change_point = -4, "slope:before" = -0.1, "slope:after" = -1.5, "level:(Intercept)" = 26,
  "sd:shift" = 1.5, "sd:level" = 1.5, "sd:brownian" = 0.4, "sd:noise" = 1
)

# Time is counted to death. The bend is a cubic that lasts `width` on each side.
draw_change_cohort <- function(people, seed, width = 1) {
  withr::local_seed(seed)
  truth <- change_truth
  visits <- draw_visits(people, 14, truth)
  visits$year <-
    visits$year - stats::ave(visits$year, visits$id, FUN = max) - stats::runif(people)[visits$id]
  visits$change_point <- truth[["change_point"]] - visits$shift
  past <- visits$year - visits$change_point
  bent <- pmax(past, 0) + width * pmax(1 - abs(past) / width, 0)^3 / 6
  visits$score <- truth[["level:(Intercept)"]] + draw_variation(visits, truth) +
    truth[["slope:before"]] * (past - bent) + truth[["slope:after"]] * bent
  visits
}

subtype_truth <- c(
  "class1:memory:scale" = 4, "class1:language:scale" = 1, "class2:memory:scale" = 1,
  "class2:language:scale" = 4, "class1:memory:rate:(Intercept)" = 1.3,
  "class2:language:rate:(Intercept)" = 1.3, "class2:membership:(Intercept)" = log(0.35 / 0.65)
)

# Memory fails first in the first subtype, and language in the second, which has this `share`.
draw_subtype_cohort <- function(people, seed, share = 0.35, pace_sd = 0) {
  withr::local_seed(seed)
  visits <- draw_visits(people, 7, pace_truth)
  visits$subtype <- 1 + stats::rbinom(people, 1, share)[visits$id]
  pace <- exp(stats::rnorm(people, 0, pace_sd))[visits$id]
  growth <- exp((visits$shift + pace * visits$year) / exp(1.3))
  for (name in c("memory", "language")) {
    scale <- unname(subtype_truth[sprintf("class%d:%s:scale", visits$subtype, name)])
    visits[[name]] <- 10 + scale * growth + draw_variation(visits, pace_truth)
  }
  if (pace_sd > 0) until_very_ill(visits, pmax(visits$memory, visits$language)) else visits
}
