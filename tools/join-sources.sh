#!/usr/bin/env bash
# Writes the C++ of each folder of src/ as one file, <folder>.cpp, into the given directory. Checks
# then parse Eigen once for each folder, and take a fraction of the time. So a name that is private to
# a file must differ from those of the others in its folder. Run from the repository's root.
set -euo pipefail

for folder in src/*/; do
  for file in "$folder"*.cpp; do
    printf '#line 1 "%s"\n' "$file"
    cat "$file"
  done > "$1/$(basename "$folder").cpp"
done
