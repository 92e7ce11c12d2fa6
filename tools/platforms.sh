#!/usr/bin/env bash
# Builds the C++ without R for other platforms, runs each model on it under emulation, and compares
# with the installed package. Run as root on Debian x86-64, from the repository's root.
#
#   tools/platforms.sh [windows] [arm]
set -euo pipefail
[ $# -gt 0 ] || set -- windows arm

DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
  g++-mingw-w64-x86-64-posix wine wine64 g++-aarch64-linux-gnu qemu-user

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tools/platforms/served.sh > "$work/served.h"

# Boost's headers alone, since Debian keeps them among those of this machine's own C library.
boost=$(Rscript -e 'cat(system.file("include", "boost", package = "BH"))')
ln -s "${boost:-/usr/include/boost}" "$work/boost"
eigen=$(Rscript -e 'cat(system.file("include", package = "RcppEigen"))')

for platform in "$@"; do
  if [ "$platform" = windows ]; then
    compiler=x86_64-w64-mingw32-g++-posix emulator=wine widths="8 4 2"
  else
    compiler=aarch64-linux-gnu-g++ emulator=qemu-aarch64 widths=2
  fi
  build="$work/$platform"
  cp -r src "$build"
  find "$build" \( -name '*.o' -o -name '*.so' \) -delete
  # These work on R's own objects. The server stands in for RcppExports.cpp.
  for file in cohort core; do : > "$build/${file}_bindings.cpp"; done
  cp tools/platforms/server.cpp "$build/RcppExports.cpp"
  make -s -j2 -C "$build" -f Makevars -f - server.exe CXX="$compiler" \
    ALL_CXXFLAGS="-std=gnu++17 -O2 -DNDEBUG -Wno-psabi" \
    ALL_CPPFLAGS="\$(PKG_CPPFLAGS) -I$PWD/tools/platforms -isystem $work -isystem $eigen" <<'RULE'
server.exe: $(OBJECTS); $(CXX) -static -o $@ $(OBJECTS) $(PKG_LIBS)
RULE

  if [ "$platform" = windows ]; then
    # See src/core/pack_native.h.
    x86_64-w64-mingw32-objdump -d "$build/server.exe" > "$work/code"
    aligned=$(grep -cE 'vmov(ap[sd]|dqa|nt).*[yz]mm' "$work/code" || true)
    echo "Wide instructions: $(grep -c '%[yz]mm' "$work/code"). Those that need alignment: $aligned."
    [ "$aligned" = 0 ]
  fi
  # shellcheck disable=SC2086
  WINEPREFIX="$work/wine" WINEDEBUG=-all \
    Rscript tools/platforms/compare.R "$emulator $build/server.exe" $widths
done
