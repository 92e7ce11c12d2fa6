#!/usr/bin/env bash
# Strict compiler warnings and clang-tidy on the given C++ files (default: all that are not
# generated). Run from the repository root.
set -euo pipefail

files=("$@")
[ ${#files[@]} -gt 0 ] ||
  mapfile -t files < <(find src inst/benchmarks/ceiling.cpp -name '*.cpp' ! -name RcppExports.cpp)

flags="-std=gnu++17 -DNDEBUG -Isrc -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror"
flags+=$(Rscript -e 'linked <- c("Rcpp", "RcppEigen", "BH")
  found <- vapply(linked, function(name) system.file("include", package = name), "")
  cat("", paste("-isystem", c(R.home("include"), found[nzchar(found)])))')
export flags

# clang-tidy reports clang's own warnings too, so this covers both compilers.
printf '%s\n' "${files[@]}" | xargs -P 2 -I {} bash -c '
  set -o pipefail
  g++ $flags -fsyntax-only "$1" &&
    clang-tidy --quiet "$1" -- $flags -Wno-sign-conversion 2>&1 | sed "/warnings* generated/d"
' _ {}
