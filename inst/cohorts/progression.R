# Draws simulated memory clinic cohorts with the design of Raket (2020), in plain R.
#
# The paper gives the size, the four stage offsets, and the effects of treatment on stage and level
# and of sex on level. Everything else is chosen to resemble its figures.

# The basic model, named as coef() names it. Time is in months.
clinic_truth <- c(
  scale = 1.2, "rate:(Intercept)" = 3.85, "level:(Intercept)" = 8.5,
  "stage:statusSMC" = 29, "stage:statusEMCI" = 42, "stage:statusLMCI" = 88,
  "stage:statusdementia" = 136, "sd:shift" = 20, "sd:level" = 3.5, "cor:shift,level" = -0.2,
  "sd:brownian" = 0.45, "sd:noise" = 2.9
)

# With `covariate_effects = FALSE`, ADAS-cog follows the basic model in `truth` exactly. Otherwise
# age, sex, education and treatment act on it too, centred so that the average person's curve is the
# same. `follow_up` stretches the visit schedule.
draw_clinic <- function(people = 2142, seed = 1, covariate_effects = TRUE, truth = clinic_truth,
                        follow_up = 1) {
  withr::local_seed(seed)
  persons <- draw_clinic_people(people, truth)
  visits <- draw_clinic_visits(persons, follow_up)
  visits <- draw_clinic_scores(visits, truth, covariate_effects)
  visits <- thin_clinic_visits(visits, round(people * 9830 / 2142))
  visits <- cbind(visits, draw_clinic_markers(visits))
  visits$onset_age <- draw_clinic_onset(visits)
  rownames(visits) <- NULL
  visits[c(
    "id", "month", "adas", "mmse", "status", "age", "sex", "educ", "treated", "onset_age",
    names(clinic_markers), "true_shift", "true_stage"
  )]
}

draw_clinic_people <- function(people, truth) {
  groups <- c(CN = 0.25, SMC = 0.13, EMCI = 0.15, LMCI = 0.30, dementia = 0.17)
  status <- sample(rep(names(groups), diff(round(people * cumsum(c(0, groups))))))
  shift <- rnorm(people)
  correlation <- truth[["cor:shift,level"]]
  level <- correlation * shift + sqrt(1 - correlation^2) * rnorm(people)
  data.frame(
    id = seq_len(people), status = factor(status, names(groups)),
    age = round(rnorm(people, 73, 7), 1),
    sex = factor(sample(c("female", "male"), people, TRUE, c(0.47, 0.53)), c("female", "male")),
    educ = pmin(round(rnorm(people, 16, 2.8)), 20),
    true_shift = truth[["sd:shift"]] * shift, adas_level = level,
    mmse_level = -0.5 * level + sqrt(0.75) * rnorm(people),
    ever_treated = runif(people) < 1347 / 2142, switches = runif(people) < 0.08
  )
}

draw_clinic_visits <- function(persons, follow_up) {
  schedule <- c(0, 6, seq(12, 120, 12))
  mean_visits <- c(CN = 6.2, SMC = 3.6, EMCI = 6.1, LMCI = 5.7, dementia = 3.2)[persons$status]
  counts <- pmin(1 + rnbinom(nrow(persons), size = 5, mu = mean_visits - 1), length(schedule))
  visits <- persons[rep(persons$id, counts), ]
  visits$visit <- sequence(counts)
  late <- rnorm(nrow(visits), 0, 0.5) * (visits$visit > 1)
  visits$month <- follow_up * round(schedule[visits$visit] + late, 1)
  stops_at <- ifelse(persons$switches, sample(2:4, nrow(persons), TRUE), Inf)
  visits$treated <- as.integer(visits$ever_treated & visits$visit < stops_at[visits$id])
  visits
}

# Brownian motion with unit variance per month, from each person's first visit.
draw_clinic_walk <- function(visits) {
  walk <- cumsum(rnorm(nrow(visits), sd = sqrt(pmax(c(0, diff(visits$month)), 0))))
  walk - walk[match(visits$id, visits$id)]
}

draw_clinic_scores <- function(visits, truth, covariate_effects) {
  on <- as.numeric(covariate_effects)
  treated <- on * (visits$treated - 0.6)
  male <- on * ((visits$sex == "male") - 0.53)
  older <- on * (visits$age - 73)
  schooled <- on * (visits$educ - 16)
  offsets <- c(0, truth[paste0("stage:status", levels(visits$status)[-1])])
  visits$true_stage <- unname(offsets[visits$status]) + visits$true_shift - 7.53 * treated
  time <- visits$month + visits$true_stage

  rate <- truth[["rate:(Intercept)"]] + 0.004 * older - 0.008 * schooled
  level <- truth[["level:(Intercept)"]] + 5.5 * treated - 3.1 * male + 0.15 * older - 0.3 * schooled
  own_level <- (1 - 0.3 * on) * truth[["sd:level"]] * visits$adas_level
  visits$adas <- truth[["scale"]] * exp(time / exp(rate)) + level + own_level +
    truth[["sd:brownian"]] * draw_clinic_walk(visits) + rnorm(nrow(visits), 0, truth[["sd:noise"]])
  mmse <- 29 - 0.25 * exp(time / 43) + 0.8 * visits$mmse_level + 0.15 * draw_clinic_walk(visits) +
    rnorm(nrow(visits), 0, 1.1)
  visits$mmse <- ifelse(runif(nrow(visits)) < 0.1, NA, mmse)
  visits
}

# People miss some visits at random, and leave after a visit with a severe score. Both are
# ignorable, provided that a missed score never makes anybody leave.
thin_clinic_visits <- function(visits, target) {
  later <- which(visits$visit > 1)
  missable <- later[sample.int(length(later))]
  missed <- 0
  repeat {
    attended <- !seq_len(nrow(visits)) %in% utils::head(missable, missed)
    severe <- attended & visits$adas > 55
    before <- cumsum(severe) - severe
    kept <- attended & before == before[match(visits$id, visits$id)]
    if (sum(kept) <= target) break
    missed <- missed + sum(kept) - target
  }
  visits[kept, ]
}

# Each marker follows a logistic curve in disease time: its start and end, the month and span of its
# steepest change, its standard deviation between and within people, and the share of visits with
# it.
clinic_markers <- list(
  cdr = c(0, 16, 185, 38, 0.5, 0.6, 0.95),
  faq = c(0, 30, 145, 28, 1.8, 1.9, 0.95),
  fdg = c(1.32, 0.85, 150, 42, 0.06, 0.04, 0.3),
  hippocampus = c(7700, 4600, 125, 50, 520, 150, 0.6),
  florbetapir = c(1.05, 1.42, 65, 35, 0.13, 0.03, 0.25),
  abeta = c(1350, 600, 55, 35, 280, 80, 0.25),
  abeta_ratio = c(0.2, 0.1, 55, 32, 0.028, 0.01, 0.25),
  tau = c(220, 400, 90, 45, 95, 20, 0.25),
  ptau = c(20, 40, 90, 45, 10.5, 2, 0.25),
  nfl = c(30, 75, 160, 50, 8, 5, 0.4)
)

draw_clinic_markers <- function(visits) {
  people <- max(visits$id)
  complete <- visits$month == 0 & visits$id %in% sample(people, round(people * 688 / 2142))
  as.data.frame(lapply(clinic_markers, function(marker) {
    share <- plogis((visits$month + visits$true_stage - marker[3]) / marker[4])
    own <- rnorm(people)[visits$id] + rnorm(people, 0, 0.006)[visits$id] * visits$month
    value <- marker[1] + (marker[2] - marker[1]) * share + marker[5] * own +
      rnorm(nrow(visits), 0, marker[6])
    ifelse(complete | runif(nrow(visits)) < marker[7], value, NA)
  }))
}

# Symptoms start at disease month 60, and most people past it recall when, give or take two years.
draw_clinic_onset <- function(visits) {
  first <- visits[!duplicated(visits$id), ]
  onset <- first$age + (60 - first$true_stage) / 12 + rnorm(nrow(first), 0, 2)
  reported <- first$true_stage > 40 & runif(nrow(first)) < 0.85
  round(ifelse(reported, onset, NA))[visits$id]
}
