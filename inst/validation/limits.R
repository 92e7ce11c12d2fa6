# Makes requests past each stated limit, and prints how soon each is refused. Run it under a cap on
# memory, so that a refusal which came after the allocation would show:
#
#   (ulimit -v 2000000; Rscript inst/validation/limits.R)

library(cogtraj)

mixture <- function(...) growth_mixture(data = simulated_autopsy, id = "id", ...)
progression <- function(...) disease_progression(adas ~ month, simulated_clinic, "id", ...)
profiles <- function(...) mixed_membership(diagnosis ~ age, simulated_community, "id", ...)

requests <- alist(
  mixture(cognition ~ time, classes = 1e6),
  mixture(cognition ~ poly(time, 12), random = ~ poly(time, 12)),
  mixture(cbind(cognition, cognition^2) ~ poly(time, 6), random = ~ poly(time, 6)),
  mixture(cognition ~ time, family = ordinal_score()),
  mixture(cognition ~ time, family = transformed_score(knots = 1e6)),
  mixture(cognition ~ time * factor(id)),
  mixture(cognition ~ time, residual_by = "time"),
  mixture(cognition ~ time, starts = 2e9),
  compare_classes(mixture(cognition ~ time), 1:500),
  simulate(mixture(cognition ~ time), nsim = 1e8),
  progression(stage = ~ factor(id)),
  progression(curve = "spline", slopes = 1e6),
  simulate(progression(), nsim = 1e8),
  progression(classes = 100),
  trial_power(progression(), 1e7, c(0, 6, 12), 0.25),
  trial_power(progression(), 100, 0:1000, 0.25),
  profiles(survival = ~ Surv(exit_age, died), hazard = "spline", hazard_knots = 1e6),
  profiles(survival = ~ Surv(exit_age, factor(id %% 50))),
  profiles(profiles = 1e6),
  profiles(profiles = 3, draws = 1e9),
  profiles(profiles = 3, chains = 1e8),
  profiles(profiles = 8, membership = ~ factor(id)),
  simulate(profiles(profiles = 1), nsim = 1e8)
)

for (request in requests) {
  seconds <- system.time(refusal <- tryCatch(eval(request), cogtraj_error = identity))[["elapsed"]]
  stopifnot(inherits(refusal, "cogtraj_error"))
  cat(sprintf("%.2f s %s\n  %s\n", seconds, deparse1(request), conditionMessage(refusal)))
}
