#!/usr/bin/env bash
# Usage: tools/check_deb.sh
# Packs the finished build as a .deb, in the build folder, and checks it without installing it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
build_dir=${CLEAVE_BUILD_DIR:-build}

rm -f "$build_dir"/cleave_*.deb
(cd "$build_dir" && cpack)
package=$(realpath "$build_dir"/cleave_*.deb)

depends=$(dpkg-deb --field "$package" Depends)
for library in libboost-program-options libfmt libgmsh libgomp libmuparser libvtk; do
  if [[ $depends != *"$library"* ]]; then
    echo "error: the package does not depend on $library, only on: $depends" >&2
    exit 1
  fi
done

root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
dpkg-deb --extract "$package" "$root"
cd "$root"
usr/bin/cleave run notched_bar --set 'mesh.cells=[32,8]' --set time.end=2e-7 --quiet
test -s results/notched_bar/frames.pvd
# The library looks for this program in a folder beside itself.
test -x "$(dirname "$(find usr -name libcleave.so)")/cleave/cleave-mesh-reader"
echo "$package works, and depends on: $depends"
