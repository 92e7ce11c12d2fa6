# Run from the repository root.
source("inst/cohorts/membership.R")
simulated_community <- simulate_community(people = 652, seed = 1)
save(simulated_community, file = "data/simulated_community.rda", compress = "xz", version = 3)
