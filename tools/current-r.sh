#!/usr/bin/env bash
# Builds with clang and runs the tests on the newest R for which conda-forge has all the packages
# built, with their newest versions. Needs micromamba. Run from the repository's root, on Linux.
#
# The environment variable CURRENT_R may name a folder in which to keep that R.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix=${CURRENT_R:-$work/r}

# conda-forge has no lcmm or gtsummary, which come from CRAN.
mapfile -t packages < <(Rscript -e 'source("tools/install.R")
  declared <- declared_packages(c("Imports", "LinkingTo", "Suggests"))
  own <- c(rownames(installed.packages(priority = "base")), "lcmm")
  writeLines(tolower(paste0("r-", c(setdiff(declared, own), "gt", "broom", "broom.helpers"))))')
[ -d "$prefix" ] || micromamba create -y -q -p "$prefix" -c conda-forge clangxx "${packages[@]}"

cp -r DESCRIPTION NAMESPACE R data inst man src tests tools "$work"
find "$work/src" \( -name '*.o' -o -name '*.so' \) -delete
printf 'CXX17 = clang++\nCXX17FLAGS = -O2\nSHLIB_CXX17LD = clang++\n' > "$work/Makevars"
CRAN=$(Rscript -e 'cat(getOption("repos")[[1]])')
cd "$work"
env -u R_LIBS CRAN="$CRAN" R_MAKEVARS_USER="$work/Makevars" micromamba run -p "$prefix" Rscript -e '
  options(repos = Sys.getenv("CRAN"))
  source("tools/install.R")
  install_cogtraj(also = c("lcmm", declared_packages("Config/Needs/current")))
  cat(R.version.string, "\n")
  source("tools/run-tests.R")'
