# What fits of simulated cohorts cost with narrower vector instructions, on one thread. Needs a
# processor with AVX-512.

# nolint start: object_usage_linter. lintr does not follow source().
source(system.file("benchmarks", "harness.R", package = "cogtraj"))
for (name in c("events", "battery", "pace")) source_cohort(name)
battery <- draw_battery_cohort(400)
paced <- draw_pace_cohort(1000, 1, 0, 0.5)

fits <- alist(
  "a Gaussian mixture" = growth_mixture(
    cognition ~ time + I(time^2), simulated_autopsy, "id", 3, random = ~time, seed = 1
  ),
  "a bounded mixture" = growth_mixture(mmse ~ decade, battery, "id", random = ~decade, seed = 1),
  "progression" = disease_progression(adas ~ month, simulated_clinic, "id", stage = ~status),
  "a random pace" = disease_progression(score ~ year, paced, "id", random_pace = TRUE),
  "mixed membership" =
    mixed_membership(diagnosis ~ age, simulated_community, "id", 3, chains = 1, seed = 1)
)

with_lanes <- function(call, lanes) {
  function() {
    before <- cogtraj:::core_limit_vector_width(lanes)
    on.exit(cogtraj:::core_limit_vector_width(before))
    withr::with_options(list(cogtraj.threads = 1), suppressWarnings(eval(call, globalenv())))
  }
}

for (name in names(fits)) {
  for (lanes in c(4L, 2L)) {
    record(
      sprintf("lanes: %s, %d against 8", name, lanes),
      time_ratio(with_lanes(fits[[name]], lanes), with_lanes(fits[[name]], 8L), 3), "x the time"
    )
  }
}
# nolint end
