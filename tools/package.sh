#!/usr/bin/env bash
# Usage: tools/package.sh [CMAKE_OPTION...]
# Builds a .deb with machine code for every GPU from Ampere to Blackwell, in build-package, and checks it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export CLEAVE_BUILD_DIR=${CLEAVE_BUILD_DIR:-build-package}

tools/build.sh -DCLEAVE_GPUS=all -DCLEAVE_REQUIRE_CUDA=ON -DCLEAVE_TESTS=OFF "$@"
tools/check_deb.sh
