# The mixed membership model at other sizes and shapes, with its slowest method. The runs are short,
# two chains of 100 + 200 iterations, and a default call has eight times as many.

# nolint start: object_usage_linter. lintr does not follow source().
source(system.file("benchmarks", "harness.R", package = "cogtraj"))
source_cohort("membership")

served_by <- list(
  summary = summary, membership = membership, predict = predict, fitted = fitted,
  landmarks = profile_landmarks, plot = plot, simplex = function(fit) plot(fit, "simplex"),
  check = function(fit) predictive_check(fit, replicates = 20), loo = loo::loo
)

time_shape <- function(shape, data, formula = diagnosis ~ age,
                       membership = ~ white + college + hypertension + apoe4, skip = NULL, ...) {
  time <- seconds_once(function() {
    suppressWarnings(mixed_membership(
      formula, data, "id",
      membership = membership, survival = ~ Surv(exit_age, died), origin = 70, chains = 2,
      draws = 200, seed = 1, control = list(warm_up = 100), ...
    ))
  })
  fit <- attr(time, "result")
  methods <- vapply(served_by[!names(served_by) %in% skip], function(method) {
    seconds_once(function() suppressWarnings(method(fit)))
  }, numeric(1))
  record(paste("membership width:", shape), time, "s", detail = sprintf(
    "%s sampler; slowest method: %s, %.2f of the fit",
    if (fit$settings$gibbs) "Gibbs" else "Hamiltonian", names(which.max(methods)),
    max(methods) / time
  ))
}

long_series <- function(visits) {
  simulate_community(100, schedule = seq(0, 10, length.out = visits), stop_at_dementia = FALSE)
}

paper <- simulated_community
noise <- matrix(rnorm(652 * 60), 652, dimnames = list(NULL, paste0("x", 1:60)))
six_states <- transform(paper, diagnosis = 2 * as.integer(diagnosis) + rbinom(nrow(paper), 1, 0.5))

time_shape("652 people", paper)
time_shape("65 people", simulate_community(65))
time_shape("6,520 people", simulate_community(6520))
wide <- cbind(paper, noise[paper$id, ])
time_shape("60 covariates", wide, membership = reformulate(colnames(noise)))
time_shape("spline curves", paper, diagnosis ~ splines::ns(age, 4))
time_shape("six states", six_states)
time_shape("five profiles", paper, profiles = 5)
time_shape("Gibbs sampler", paper, sampler = "gibbs")
time_shape("200 visits", long_series(200))
for (visits in c(50, 100, 200)) {
  shape <- paste("six profiles,", visits, "visits")
  time_shape(shape, long_series(visits), profiles = 6, skip = "loo")
}
time_shape("65,200 people", simulate_community(65200))
# nolint end
