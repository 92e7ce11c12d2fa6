#!/usr/bin/env bash
# Builds the C++ with gcc's sanitizers and exercises it. Run from the repository's root, on Linux.
#
#   tools/sanitize.sh [--short] [address] [thread]
#
# "address" includes undefined behaviour. It runs the whole test suite, and
# "thread" runs every threaded job once. With --short both run only those jobs, and are built without
# optimisation, which is quicker.
set -euo pipefail

# Without __OPTIMIZE__ only one width of each kernel is built, and inlining is not forced. That
# takes minutes and not hours. The short run has two lanes, and the full one the most there are.
short=false optimise="-O2 -U__OPTIMIZE__ -march=native"
if [ "${1:-}" = --short ]; then short=true optimise=-O0; shift; fi
[ $# -gt 0 ] || set -- address thread

defines="-UNDEBUG -D_GLIBCXX_ASSERTIONS"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for kind in "$@"; do
  script=tools/threaded-jobs.R topics=all
  if [ "$kind" = address ]; then
    flags="-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
    # libstdc++ must be loaded at the start for the sanitizer to see exceptions.
    preload="$(g++ -print-file-name=libasan.so) $(g++ -print-file-name=libstdc++.so)"
    if ! $short; then
      script=tools/run-tests.R
      topics=$(find tests/testthat -name 'test-*' | sed -E 's/.*test-([a-z]+).*/\1/' | sort -ru)
      # These checks keep every temporary in memory, which makes the kernels a hundred times slower.
      # The short run has them.
      flags+=" -fno-sanitize-address-use-after-scope"
      flags+=" -fno-sanitize=null,alignment,object-size,pointer-overflow,vptr"
    fi
  else
    flags="-fsanitize=thread"
    preload=$(g++ -print-file-name=libtsan.so)
  fi

  mkdir -p "$work/$kind/library"
  cp -r DESCRIPTION NAMESPACE R data inst src "$work/$kind"
  find "$work/$kind" \( -name '*.o' -o -name '*.so' \) -delete
  tools/join-sources.sh "$work/$kind/src"
  # Without a list of objects, R builds the files at the top of src/.
  grep -E '^(CXX_STD|PKG_)' src/Makevars > "$work/$kind/src/Makevars"
  printf '%s\n' "CXX17 = g++ $flags" "CXX17FLAGS = $optimise -g1 -w $defines" \
    > "$work/$kind/Makevars"
  R_MAKEVARS_USER="$work/$kind/Makevars" MAKEFLAGS=-j2 R CMD INSTALL --no-test-load \
    --no-byte-compile -l "$work/$kind/library" "$work/$kind" > "$work/log" 2>&1 ||
    { cat "$work/log"; exit 1; }

  # R frees nothing at exit.
  R_LIBS="$work/$kind/library:${R_LIBS:-}" OPENBLAS_NUM_THREADS=1 \
    ASAN_OPTIONS=detect_leaks=0:malloc_context_size=2 TSAN_OPTIONS=halt_on_error=1 xargs -P 2 -I {} \
    R CMD env LD_PRELOAD="$preload" TOPIC={} "$(R RHOME)/bin/exec/R" --no-echo --vanilla \
    -f "$script" <<< "$topics"
  echo "Clean under the $kind sanitizer."
done
