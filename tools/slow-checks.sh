#!/usr/bin/env bash
# The checks that do not fit in CI. Run them before a release, as root on Debian x86-64, from the
# repository's root, after `Rscript tools/test.R` has installed the package.
set -euo pipefail

for script in {mixture,progression,membership,event}-degenerate interrupts; do
  Rscript "inst/validation/$script.R"
done
(ulimit -v 2000000 && Rscript inst/validation/limits.R)
tools/platforms.sh
tools/current-r.sh
tools/sanitize.sh
Rscript tools/coverage.R
