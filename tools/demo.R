# Installs what is missing, and fits all three models to PAQUID: a real cohort of 500 older people
# in south-western France, which the lcmm package distributes.

source("tools/install.R")
install_cogtraj(also = "lcmm")
library(cogtraj)

paquid <- transform(lcmm::paquid, age65 = (age - 65) / 10, years = age - age_init)

show <- function(fitting) {
  seconds <- system.time(fit <- fitting)[["elapsed"]]
  print(fit)
  cat(sprintf("\nFitted in %.2f seconds.\n\n", seconds))
}

# Classes of the MMSE by age. The default finds its ceiling, and allows for it.
show(growth_mixture(
  MMSE ~ age65 + I(age65^2) + CEP, paquid, id = "ID", classes = 2, random = ~age65, seed = 1
))

# One timeline of decline in the MMSE.
show(disease_progression(MMSE ~ years, paquid, id = "ID", stage = ~ I(age_init - 75)))

# Profiles of physical dependency, which has four ordered states.
show(mixed_membership(
  HIER ~ age, paquid, id = "ID", profiles = 2, membership = ~ CEP + male, seed = 1
))
