#!/usr/bin/env bash
# Installs R, a compiler and Debian's built copies of the R packages that DESCRIPTION names, which
# is far quicker than building them from CRAN. Further Debian packages may be given as arguments.
# Run as root, from the repository's root.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive

apt-get update -qq
apt-get install -y -qq --no-install-recommends r-base-dev
declared=$(Rscript -e 'source("tools/install.R")
  writeLines(tolower(paste0("r-cran-", declared_packages(c("Imports", "LinkingTo", "Suggests")))))')
mapfile -t built < <(apt-cache pkgnames r-cran- | grep -Fx "$declared")
apt-get install -y -qq --no-install-recommends "${built[@]}" "$@"
