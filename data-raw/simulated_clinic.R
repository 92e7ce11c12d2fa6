# Writes data/simulated_clinic.rda. Run from the repository root.
source("inst/cohorts/progression.R")

simulated_clinic <- draw_clinic(people = 2142, seed = 1)
digits <- c(
  adas = 2, mmse = 1, cdr = 1, faq = 1, fdg = 2, hippocampus = 0, florbetapir = 2, abeta = 0,
  abeta_ratio = 3, tau = 0, ptau = 1, nfl = 1, true_shift = 1, true_stage = 1
)
simulated_clinic[names(digits)] <- Map(round, simulated_clinic[names(digits)], digits)
save(simulated_clinic, file = "data/simulated_clinic.rda", compress = "xz")
