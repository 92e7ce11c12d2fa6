#!/usr/bin/env bash
# The checks that do not fit in CI. Run them before a release, as root on Debian x86-64, from the
# repository's root, after `Rscript tools/test.R` has installed the package.
#
#   tools/slow-checks.sh [folder for each check's output]
set -euo pipefail

logs=${1:-$(mktemp -d)}
mkdir -p "$logs"
check() {
  local log="$logs/${1//[^A-Za-z]/-}.log" start=$SECONDS
  bash -c "$1" > "$log" 2>&1 || { echo "FAILED: $1. See $log"; return 1; }
  echo "Passed in $((SECONDS - start)) s: $1"
}
export -f check
export logs

status=0
# The longest come first, and run two at a time.
printf '%s\n' "tools/sanitize.sh address" "Rscript tools/coverage.R" tools/current-r.sh \
  tools/platforms.sh "tools/sanitize.sh thread" \
  "Rscript inst/validation/"{mixture,progression,membership,event}"-degenerate.R" |
  xargs -d '\n' -P 2 -n 1 bash -c 'check "$1"' _ || status=1
# These time what they check, so they run alone.
check "Rscript inst/validation/interrupts.R" || status=1
check "ulimit -v 2000000 && Rscript inst/validation/limits.R" || status=1
exit "$status"
