#!/usr/bin/env bash
# Strict compiler warnings and clang-tidy on the given C++ files (default: all that are not
# generated). Run from the repository root.
set -euo pipefail

files=("$@")
if [ ${#files[@]} -eq 0 ]; then
  joined=$(mktemp -d)
  trap 'rm -rf "$joined"' EXIT
  tools/join-sources.sh "$joined"
  tools/platforms/served.sh > "$joined/served.h"
  files=("$joined"/*.cpp src/*bindings.cpp inst/benchmarks/ceiling.cpp tools/platforms/server.cpp)
fi

flags="-std=gnu++17 -DNDEBUG -Isrc -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror"
flags+=$(Rscript -e 'linked <- c("Rcpp", "RcppEigen", "BH")
  found <- vapply(linked, function(name) system.file("include", package = name), "")
  cat("", paste("-isystem", c(R.home("include"), found[nzchar(found)])))')
export flags joined

# clang-tidy reports clang's own warnings too, so this covers both compilers.
printf '%s\n' "${files[@]}" | xargs -P 2 -I {} bash -c '
  set -o pipefail
  [[ $1 != tools/platforms/* ]] || flags="-Itools/platforms -isystem $joined $flags"
  g++ $flags -fsyntax-only "$1" &&
    clang-tidy --quiet --config-file=.clang-tidy "$1" -- $flags -Wno-sign-conversion 2>&1 |
    sed "/warnings* generated/d"
' _ {}
