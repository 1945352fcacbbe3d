#!/usr/bin/env bash
# Usage: tools/wheel.sh [-DCMAKE_OPTION=VALUE...]
# Builds a wheel with machine code for every GPU from Ampere to Blackwell, bundles the libraries that it needs, puts it
# in dist/, and checks it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source tools/build_steps.sh

provide_dependencies
provide_python_environment
export PATH=$python_environment/bin:$PATH CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(compile_jobs)}
export CMAKE_ARGS="-DCLEAVE_GPUS=all -DCLEAVE_REQUIRE_CUDA=ON $*"
if have ccache; then export CMAKE_{CXX,CUDA}_COMPILER_LAUNCHER=ccache; fi

rm -rf build-wheel/plain dist/cleave_fracture-*.whl
pip wheel --disable-pip-version-check --no-deps --config-settings=build-dir=build-wheel --wheel-dir build-wheel/plain .
auditwheel repair --wheel-dir dist build-wheel/plain/*.whl 2>build-wheel/auditwheel.log ||
  { cat build-wheel/auditwheel.log >&2 && exit 1; }
tools/check_wheel.sh dist/cleave_fracture-*.whl
