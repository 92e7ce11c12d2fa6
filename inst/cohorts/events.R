# Simulated cohorts with events, drawn without the package. People enter between the ages of 70 and
# 80, are seen every two years for up to twelve, and stop coming at their event.

# An age at an event, for somebody who has had none by `from`. The clock starts at 60.
draw_weibull_age <- function(from, shape, scale, log_ratio = 0) {
  60 + scale * (((from - 60) / scale)^shape + rexp(length(from)) / exp(log_ratio))^(1 / shape)
}

# Every planned visit of some people, who each have an `entry`.
plan_visits <- function(people) {
  people$id <- seq_len(nrow(people))
  people$end <- people$entry + sample(c(6, 12), nrow(people), TRUE, c(1, 4))
  visits <- people[rep(people$id, each = 7), ]
  visits$age <- visits$entry + 2 * 0:6
  visits$decade <- (visits$age - 75) / 10
  `rownames<-`(visits[visits$age <= visits$end, ], NULL)
}

# The second class declines faster, and has the event sooner.
joint_truth <- c(
  "class1:(Intercept)" = 28, "class1:decade" = -1, "class2:(Intercept)" = 26, "class2:decade" = -4,
  "class1:hazard:shape" = 4, "class1:hazard:scale" = 36, "class2:hazard:shape" = 4,
  "class2:hazard:scale" = 23, "hazard:male" = 0.4, "class2:membership:(Intercept)" = -0.4
)

draw_class_people <- function(count, male_odds = 0) {
  people <- data.frame(entry = runif(4 * count, 70, 80), male = rbinom(4 * count, 1, 0.5))
  people$class <- 1 + rbinom(4 * count, 1, plogis(-0.4 + male_odds * people$male))
  people$onset <-
    draw_weibull_age(0 * people$entry + 60, 4, c(36, 23)[people$class], 0.4 * people$male)
  people
}

add_class_scores <- function(visits) {
  people <- max(visits$id)
  slopes <- c(-1, -4)[visits$class] + rnorm(people, 0, 0.7)[visits$id]
  visits$score <- c(28, 26)[visits$class] + rnorm(people, 0, 1.5)[visits$id] +
    slopes * visits$decade + rnorm(nrow(visits), 0, 1.2)
  visits
}

# Only those with no event by their entry are seen.
draw_joint_cohort <- function(count = 500, seed = 1, male_odds = 0) {
  withr::local_seed(seed)
  people <- draw_class_people(count, male_odds)
  visits <- add_class_scores(plan_visits(head(people[people$onset > people$entry, ], count)))
  visits$exit <- pmin(visits$onset, visits$end)
  visits$event <- as.integer(visits$onset <= visits$end)
  visits[visits$age <= visits$exit, ]
}

# The same onsets are of an illness that is found only at visits, and people die before or after it.
illness_truth <- c(
  joint_truth[1:4], "class1:hazard:well_to_ill:scale" = 36, "class2:hazard:well_to_ill:scale" = 23,
  "hazard:well_to_ill:male" = 0.4, "hazard:well_to_dead:male" = 0.5, "hazard:ill_to_dead:male" = 0.8
)

draw_illness_cohort <- function(count = 800, seed = 1) {
  withr::local_seed(seed)
  people <- draw_class_people(count)
  well_death <- draw_weibull_age(0 * people$entry + 60, 4, 32, 0.5 * people$male)
  ill_death <- draw_weibull_age(people$onset, 2, 13, 0.8 * people$male)
  people$onset[people$onset > well_death] <- Inf
  people$death <- ifelse(is.finite(people$onset), ill_death, well_death)
  entered <- pmin(people$onset, people$death) > people$entry
  visits <- add_class_scores(plan_visits(head(people[entered, ], count)))
  visits <- visits[visits$age <= visits$death, ]
  ill <- visits$age > visits$onset
  first_ill <- ave(ifelse(ill, visits$age, Inf), visits$id, FUN = min)
  visits$last_well <- ave(ifelse(ill, 0, visits$age), visits$id, FUN = max)
  visits$first_ill <- ifelse(is.finite(first_ill), first_ill, NA)
  visits$exit <- pmin(visits$death, visits$end)
  visits$died <- as.integer(visits$death <= visits$end)
  visits[visits$age <= first_ill, ]
}

# Scores fall exponentially in disease time, and those who are further on leave sooner.
timeline_truth <- c(
  "rate:(Intercept)" = log(8), "level:(Intercept)" = 28, "sd:shift" = 5, "stage:male" = 2,
  "hazard:shape" = 4, "hazard:scale" = 27, association = 0.25
)

draw_timeline_cohort <- function(count = 500, seed = 1) {
  withr::local_seed(seed)
  people <- data.frame(entry = runif(4 * count, 70, 80), male = rbinom(4 * count, 1, 0.5))
  people$lead <- 2 * people$male + rnorm(4 * count, 0, 5)
  people$onset <- draw_weibull_age(0 * people$entry + 60, 4, 27, 0.25 * people$lead)
  visits <- plan_visits(head(people[people$onset > people$entry, ], count))
  visits$score <-
    28 + rnorm(count, 0, 1.5)[visits$id] - 2 * exp((visits$age - 75 + visits$lead) / 8) +
    rnorm(nrow(visits), 0, 1.2)
  visits$exit <- pmin(visits$onset, visits$end)
  visits$event <- as.integer(visits$onset <= visits$end)
  visits[visits$age <= visits$exit, ]
}
