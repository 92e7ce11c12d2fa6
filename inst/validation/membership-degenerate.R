# Random small or degenerate cohorts. Each must give a fit whose methods give finite numbers, or an
# error of the package's own class.
#   Rscript inst/validation/membership-degenerate.R [cohorts]

library(cogtraj)
options(cogtraj.threads = 1)

in_units <- function(data, change) transform(data, time = change(time), exit = change(exit))

faults <- list(
  none = identity,
  one_visit_each = function(data) data[!duplicated(data$id), ],
  one_returns = function(data) data[!duplicated(data$id) | data$id == 1, ],
  tied_times = function(data) transform(data, time = floor(time / 4)),
  constant_people = function(data) transform(data, state = state[match(id, id)]),
  separated = function(data) transform(data, state = findInterval(time, c(3, 6))),
  rare_state = function(data) transform(data, state = seq_along(id) == 1),
  huge_times = function(data) in_units(data, function(time) time * 1e9 + 1e12),
  extreme_unit = function(data) in_units(data, function(time) time * 10^sample(c(-200, 200), 1)),
  far_exit = function(data) transform(data, exit = ifelse(id == 1, 1e9, exit)),
  tied_deaths = function(data) transform(data, exit = 9, died = 1),
  exit_at_last_visit = function(data) transform(data, exit = ave(time, id, FUN = max)),
  huge_covariate = function(data) transform(data, x = x * 10^sample(c(-200, -30, 30, 200), 1)),
  outlier = function(data) transform(data, dose = replace(dose, 1, 1e9)),
  mostly_missing = function(data) {
    transform(data, state = ifelse(runif(length(id)) < 0.7, NA, state))
  }
)

draw_small_cohort <- function() {
  people <- sample(c(1, 2, 3, 5, 10, 30), 1, prob = c(1, 1, 2, 3, 3, 3))
  id <- rep(seq_len(people), sample(1:7, people, replace = TRUE))
  time <- runif(length(id), 0, 8)
  latent <- time + rnorm(people, 0, 2)[id] + rlogis(length(id))
  data.frame(
    id, time, sign = replace(latent + rlogis(length(id)) > 4, runif(length(id)) < 0.2, NA),
    state = findInterval(latent, sort(runif(sample(1:5, 1), 1, 7))), dose = rnorm(length(id)),
    x = rnorm(people)[id], exit = (8 + rexp(people))[id], died = rbinom(people, 1, 0.6)[id]
  )
}

gives_finite_numbers <- function(fit) {
  capture.output(print(fit), summary(fit))
  used <- fit$cohort$rows
  numbers <- c(
    coef(fit), log_lik(fit), unlist(membership(fit)),
    unlist(Filter(is.numeric, predict(fit, fit$data[used, ], "individual"))),
    if (fit$model$survival) unlist(predict(fit, type = "individual", outcome = "survival")[used, ]),
    predictive_check(fit, replicates = 2, seed = 1)$replicated
  )
  all(is.finite(numbers)) && !anyNA(vcov(fit)) && !anyNA(profile_landmarks(fit))
}

quietly <- function(code) suppressMessages(suppressWarnings(code, "cogtraj_warning"))

run_case <- function(seed) {
  set.seed(seed)
  fault <- sample(names(faults), 1)
  one_of <- function(...) sample(list(...), 1)[[1]]
  survival <- one_of(NULL, ~ Surv(exit, died))
  arguments <- list(
    one_of(state ~ time, state ~ time + dose, state ~ time + I(time^2), cbind(state, sign) ~ time),
    faults[[fault]](draw_small_cohort()), "id",
    profiles = sample(1:4, 1), membership = one_of(~1, ~x),
    survival = survival, delayed_entry = is.null(survival) || one_of(TRUE, FALSE),
    persistence = one_of("auto", TRUE),
    priors = one_of("default", "default", "published"), sampler = one_of("hamiltonian", "gibbs"),
    chains = 2, draws = 20, control = list(warm_up = 40, starts = 3)
  )
  start <- proc.time()[["user.self"]]
  outcome <- tryCatch(
    {
      fit <- quietly(do.call(mixed_membership, arguments))
      if (quietly(gives_finite_numbers(fit))) "fit" else "NOT FINITE"
    },
    cogtraj_error = function(error) "clear error",
    condition = function(other) paste("UNEXPECTED", conditionMessage(other))
  )
  data.frame(
    seed, fault, arguments[c("priors", "sampler")], outcome,
    seconds = proc.time()[["user.self"]] - start
  )
}

results <- do.call(rbind, lapply(seq_len(as.integer(c(commandArgs(TRUE), 700)[1])), run_case))
print(table(results$outcome))
cat("Slowest:", max(results$seconds), "s\n")
print(results[!results$outcome %in% c("fit", "clear error"), ])
stopifnot(results$outcome %in% c("fit", "clear error"))
