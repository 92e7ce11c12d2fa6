# Rebuilds data/simulated_autopsy.rda. Run from the repository root.
source("inst/cohorts/mixture.R")

simulated_autopsy <- draw_autopsy_cohort(people = 876, seed = 1, exact_sizes = TRUE)
save(simulated_autopsy, file = "data/simulated_autopsy.rda", compress = "xz")
