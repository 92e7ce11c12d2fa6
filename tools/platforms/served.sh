#!/usr/bin/env bash
# Prints the C++ that tells server.cpp of the models' bindings. Run from the repository's root.
set -euo pipefail

models='family|membership|mixture|progression|regression|survival'
sed -nE "s/^[A-Za-z:]+ (($models)_[a-z_]+)\(.*\);$/&\nconst bool serves_\1 = serve(\"\1\", \1);/p" \
  src/RcppExports.cpp
