# The mixed membership model at other sizes and shapes, with its slowest method. The runs are short,
# two chains of 100 + 200 iterations, and a default call has eight times as many.

# nolint start: object_usage_linter. lintr does not follow source().
source(system.file("benchmarks", "width.R", package = "cogtraj"))
source_cohort("membership")

membership_methods <- c(
  plot_methods(c("profiles", "patterns", "individuals", "survival", "simplex", "effects", "trace")),
  membership = function(fit) summary(membership(fit)),
  forecasts = function(fit) predict(fit, fit$data, "individual"),
  survival = function(fit) predict(fit, fit$data, "population", outcome = "survival"),
  profile_landmarks = profile_landmarks, membership_effects = membership_effects,
  select_chains = function(fit) select_chains(fit, 1), as_draws = posterior::as_draws
)

membership_analyses <- list(
  "predictive_check(20)" = function(fit) {
    check <- predictive_check(fit, replicates = 20)
    list(printed(check), plot(check))
  },
  loo = loo::loo,
  "compare_profiles(1:2)" = function(fit) {
    comparison <- compare_profiles(fit, 1:2, replicates = 20)
    list(printed(comparison), plot(comparison))
  }
)

time_shape <- function(shape, data, formula = diagnosis ~ age,
                       membership = ~ white + college + hypertension + apoe4, analyses = 1:2, ...) {
  force(data)
  fitter <- function() {
    mixed_membership(
      formula, data, "id",
      membership = membership, survival = ~ Surv(exit_age, died), origin = 70, chains = 2,
      draws = 200, seed = 1, control = list(warm_up = 100), ...
    )
  }
  job <- paste("membership width:", shape)
  record_width(job, fitter, membership_methods, membership_analyses[analyses])
}

long_series <- function(visits) {
  simulate_community(100, schedule = seq(0, 10, length.out = visits), stop_at_dementia = FALSE)
}

set.seed(1)
paper <- simulated_community
noise <- matrix(rnorm(652 * 60), 652, dimnames = list(NULL, paste0("x", 1:60)))
six_states <- transform(paper, diagnosis = 2 * as.integer(diagnosis) + rbinom(nrow(paper), 1, 0.5))

for (people in c(65, 652, 6520, 65200)) {
  size <- paste(format(people, big.mark = ","), "people")
  time_shape(size, simulate_community(people), analyses = 1:3)
}
wide <- cbind(paper, noise[paper$id, ])
time_shape("60 covariates", wide, membership = reformulate(colnames(noise)))
time_shape("spline curves", paper, diagnosis ~ splines::ns(age, 4))
time_shape("six states", six_states)
time_shape("five profiles", paper, profiles = 5)
time_shape("Gibbs sampler", paper, sampler = "gibbs")
time_shape("200 visits", long_series(200))
time_shape("six profiles, 200 visits", long_series(200), profiles = 6, analyses = 1)
# nolint end
