#!/usr/bin/env bash
# Usage: install_test.sh CMAKE BUILD_FOLDER GENERATOR COMPILER
# Installs, moves the installation, and uses it as a stranger would: the program, then the library by find_package.
set -euxo pipefail
cmake=$1 build=$2 generator=$3 compiler=$4

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"$cmake" --install "$build" --prefix "$scratch/first" >/dev/null
mv first "moved here"
prefix="$scratch/moved here"

"$prefix/bin/cleave" run notched_bar --set 'mesh.cells=[32,8]' --set time.end=2e-7 --quiet
test -s results/notched_bar/frames.pvd

# Gmsh runs in a child process. The program is its own, even alone; the library must find the installed one.
kalthoff=(kalthoff mesh.element_size=5 time.end=1e-7)
cp "$prefix/bin/cleave" alone
./alone run "${kalthoff[0]}" --set "${kalthoff[1]}" --set "${kalthoff[2]}" --device cpu --quiet
cat >caller.cpp <<'EOF'
#include <cleave/cleave.hpp>
int main(int, char** words) { cleave::run_case(words[1], {.set = {words[2], words[3]}, .device = "cpu"}); }
EOF
libraries=$(dirname "$prefix"/lib*/libcleave.so)
"$compiler" -std=c++20 -I"$prefix/include" caller.cpp -L"$libraries" -Wl,-rpath,"$libraries" -lcleave -o caller
./caller "${kalthoff[@]}"

# Whatever is installed or exported is a promise to keep.
[[ $(cd "$prefix/include" && find . -type f) == ./cleave/cleave.hpp ]]
exported=$(nm --dynamic --defined-only --demangle "$prefix"/lib*/libcleave.so)
[[ $exported == *cleave::v1::run_case* ]]
if grep -v 'cleave::v1::' <<<"$exported"; then exit 1; fi

"$cmake" -S "$prefix/share/doc/cleave/examples/strain_rate_sweep" -B example -G "$generator" \
  -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_COMPILER="$compiler"
"$cmake" --build example
# Three rates, each with more fragments than the one before.
example/strain_rate_sweep | awk 'NR > 2 { rising += $2 > last; last = $2 } END { exit rising != 3 }'
