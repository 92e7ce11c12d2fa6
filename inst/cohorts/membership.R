# Simulates cohorts like the one that Lecci and others (2015) took from the Cardiovascular Health
# Study. It needs only base R, and shares no code with the package.

# Profiles 1 to 3 are the paper's healthy, intermediate and unhealthy ones.
community_truth <- list(
  # Table 1: the logit of being free of dementia, and the width of MCI.
  intercept = c(38.011, 47.913, 38.904),
  slope = c(-0.388, -0.531, -0.483),
  gap = c(1.799, 4.197, 1.647),
  # Table 2, whose two labels are swapped in print. The clock starts at age 70.
  shape = c(3.887, 5.397, 4.050),
  scale = c(29.059, 29.610, 25.217),
  # Table 3 gives contrasts with the unhealthy profile. The intercepts are chosen to give about the
  # paper's shares of people, and the three covariates that it dropped have no effect.
  membership = rbind(
    "(Intercept)" = c(-2.3, -1.35, -0.7),
    white = c(1.21, 0.83, 0),
    college = c(0.50, 0.24, 0),
    hypertension = c(-0.26, -0.43, 0),
    apoe4 = c(-0.71, -0.83, 0),
    female = 0, diabetes = 0, heart_disease = 0
  )
)

# The truth in the order of coef(), for a fit with the paper's four covariates.
paper_parameters <- function(truth = community_truth) {
  c(truth$intercept, truth$slope, truth$gap, truth$shape, truth$scale, truth$membership[1:5, ])
}

# Visits come every three years and then yearly. They stop at dementia or death, and vital status
# is known until a year after the last planned visit. Everybody is alive at entry, so those who
# enter old have survived a selection.
#
# `entry_ages` draws so many ages, none under 70; `schedule` is in years from entry.
simulate_community <- function(people = 652, seed = 1, truth = community_truth,
                               entry_ages = function(n) 70 + stats::rgamma(n, 2.8, 0.56),
                               schedule = c(0, 3, 6, 9:20), stop_at_dementia = TRUE) {
  set.seed(seed)
  cohort <- NULL
  while (NROW(cohort) < people) {
    cohort <- rbind(cohort, draw_survivors(people, truth, entry_ages))
  }
  cohort <- cohort[seq_len(people), ]
  end <- cohort$entry_age + max(schedule) + 1

  id <- rep(seq_len(people), each = length(schedule))
  age <- round(cohort$entry_age[id] + schedule, 6)
  k <- draw_profiles(cohort$weights[id, , drop = FALSE])
  latent <- truth$intercept[k] + truth$slope[k] * age + stats::rlogis(length(id))
  state <- 1 + (latent > 0) + (latent > truth$gap[k])
  demented_before <- cumsum(state == 1) - (state == 1)
  stopped <- stop_at_dementia & demented_before > demented_before[match(id, id)]

  visits <- data.frame(
    id, age,
    diagnosis = factor(state, 1:3, c("dementia", "MCI", "normal"), ordered = TRUE),
    exit_age = pmin(cohort$death_age, end)[id], died = as.integer(cohort$death_age <= end)[id],
    cohort$covariates[id, ]
  )[!stopped & age <= cohort$death_age[id], ]
  rownames(visits) <- NULL
  visits
}

# Those of `count` people who live to their age of entry.
draw_survivors <- function(count, truth, entry_ages) {
  prevalence <- c(
    white = 0.79, college = 0.62, hypertension = 0.45, apoe4 = 0.23,
    female = 0.61, diabetes = 0.13, heart_disease = 0.2
  )
  people <- data.frame(entry_age = round(entry_ages(count), 1))
  people$covariates <- vapply(prevalence, function(p) stats::rbinom(count, 1, p), integer(count))
  design <- cbind("(Intercept)" = 1, people$covariates)[, rownames(truth$membership), drop = FALSE]
  concentrations <- exp(design %*% truth$membership)
  gammas <- matrix(stats::rgamma(length(concentrations), concentrations), count)
  people$weights <- gammas / rowSums(gammas)
  k <- draw_profiles(people$weights)
  people$death_age <- round(70 + stats::rweibull(count, truth$shape[k], truth$scale[k]), 2)
  people[people$death_age > people$entry_age, ]
}

# One profile for each row of weights.
draw_profiles <- function(weights) {
  cumulative <- weights %*% upper.tri(diag(ncol(weights)), diag = TRUE)
  1 + rowSums(cumulative[, -ncol(weights), drop = FALSE] < stats::runif(nrow(weights)))
}
