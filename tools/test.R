# Installs what is missing, and runs the tests.

source("tools/install.R")
install_cogtraj(also = declared_packages("Suggests"))
source("tools/run-tests.R")
