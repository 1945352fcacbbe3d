#!/usr/bin/env bash
# Usage: tools/test.sh [-DCMAKE_OPTION=VALUE...] [CTEST_OPTION...]
# Installs what is missing, builds, and runs the tests. `tools/test.sh -R Resume` runs those whose names match.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source tools/build_steps.sh

cmake_options=(-DCLEAVE_TESTS=ON)
while [[ ${1:-} == -D?* ]]; do
  cmake_options+=("$1")
  shift
done
[[ ${cmake_options[*]} == *-DCLEAVE_PYTHON=* ]] || cmake_options+=(-DCLEAVE_PYTHON=ON)

configure "${cmake_options[@]}"
compile all
ctest --test-dir "$build_dir" --parallel "$(processors)" --output-on-failure --no-tests=error "$@"
