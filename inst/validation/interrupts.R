# Interrupts each long call at several moments, and prints the longest wait for the prompt and the
# processor time used afterwards, which is zero if no thread runs on. Fails if a wait reaches a
# second. Needs a Unix-like system.

session <- callr::r_session$new()
session$run(function() {
  library(cogtraj)
  repeated <- function(data, times) {
    copies <- data[rep(seq_len(nrow(data)), times), ]
    copies$id <- copies$id + rep(seq_len(times), each = nrow(data)) * 1e4
    copies
  }
  list2env(envir = globalenv(), list(
    autopsy = repeated(simulated_autopsy, 50),
    clinic = repeated(simulated_clinic, 50),
    community = repeated(simulated_community, 50),
    mixture = growth_mixture(cognition ~ time, simulated_autopsy, "id", 2, random = ~time),
    progression = disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status),
    profiles = mixed_membership(diagnosis ~ age, simulated_community, "id", profiles = 2),
    joint = growth_mixture(
      IST ~ age, lcmm::paquid, "ID", 2, survival = ~ Surv(age_init, agedem, dem), hazard = "spline"
    )
  ))
  NULL
})

calls <- alist(
  update(mixture, data = autopsy, classes = 8, starts = 1e4),
  compare_classes(update(mixture, starts = 3000), 1:12),
  bootstrap_lrt(update(mixture, classes = 1), mixture, replicates = 1e5),
  update(progression, cbind(adas, mmse) ~ ., data = clinic, curve = "spline"),
  select_covariates(update(progression, data = clinic), ~ age + sex, ~ age + sex, ~ age + sex),
  repeat disease_time(progression, clinic),
  repeat predict(progression, clinic, type = "individual"),
  update(profiles, data = community, profiles = 4, sampler = "hamiltonian"),
  update(profiles, data = community, profiles = 4, sampler = "gibbs"),
  compare_profiles(profiles, 1:6),
  repeat membership(profiles, community),
  repeat predict(profiles, community, "population"),
  repeat loo::loo(profiles),
  predictive_check(profiles, replicates = 1e5),
  bootstrap_lrt(update(joint, classes = 1), joint, replicates = 1e5),
  repeat predict_risk(joint, lcmm::paquid, horizon = 1:1000 / 1000),
  repeat risk_accuracy(joint, 80, 5, folds = 400),
  update(mixture, cbind(round(cognition), cognition^3) ~ ., data = autopsy, serial = "ar1"),
  update(progression, data = clinic, random_pace = TRUE, classes = 3),
  trial_power(progression, 4000, c(0, 6, 12), 0.2, replicates = 1e5),
  update(profiles, cbind(diagnosis, age > 85) ~ ., data = community, persistence = TRUE)
)

interrupt_after <- function(call, seconds) {
  session$call(args = list(deparse(call)), function(call) {
    tryCatch(eval(str2expression(call), globalenv()), interrupt = function(condition) Sys.time())
  })
  Sys.sleep(seconds)
  sent <- Sys.time()
  session$interrupt()
  session$poll_process(60000)
  answered <- session$read()
  if (!inherits(answered$result, "POSIXct")) stop("Not interrupted: ", answered$error)
  idle <- session$run(function() sum(system.time(Sys.sleep(0.3), gcFirst = FALSE)[1:2]))
  c(wait = as.double(answered$result - sent, units = "secs"), idle = idle)
}

waits <- vapply(calls, function(call) {
  worst <- apply(vapply(c(0.4, 1.3, 3), interrupt_after, numeric(2), call = call), 1, max)
  cat(sprintf("wait %.2f s, then %.2f s of work: %s\n", worst[1], worst[2], deparse1(call)))
  worst[1]
}, numeric(1))
stopifnot(session$run(function() identical(coef(update(mixture)), coef(mixture))))
session$close()
stopifnot(waits < 1)
