# Installs the package and its peers, and reruns the benchmarks. rjags needs the JAGS program.

source("tools/install.R")
install_cogtraj(also = c(declared_packages("Config/Needs/benchmarks"), "callr", "knitr"))
source("inst/benchmarks/run.R")
