#!/usr/bin/env bash
# Plants each fault that tools/check_structure.py is to find. tools/lint.sh runs this before it trusts that check.
set -euo pipefail
check=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/tools/check_structure.py
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT
mkdir -p meshes outputs kernels/dynamics/schedules

# Takes what the check must say, or nothing if it must pass, and then the files.
expect() {
  local said status=0
  said=$(python3 "$check" "${@:2}" 2>&1) || status=$?
  if [[ -z $1 && $status != 0 ]] || [[ -n $1 && ($status == 0 || $said != *"$1"*) ]]; then
    echo "on ${*:2}, expected '$1' but got '$said'" >&2
    exit 1
  fi
}

echo 'namespace cleave { struct alignas(8) Frame { int a; }; }' >outputs/frame.hpp
echo 'namespace cleave { class Frame { int b; }; }' >meshes/clash.cpp
echo 'namespace cleave { namespace { struct Frame { int b; }; } }' >meshes/local.cpp
echo 'namespace cleave::abaqus { struct Frame { int b; }; }' >meshes/apart.hpp
expect 'cleave::Frame is defined in' outputs/frame.hpp meshes/clash.cpp
expect '' outputs/frame.hpp meshes/local.cpp meshes/apart.hpp

echo '#include "kernels/dynamics/engine/body.hpp"' >kernels/dynamics/schedules/up.hpp
echo '#include "kernels/dynamics/step/views.hpp"' >kernels/dynamics/schedules/down.hpp
echo '#include "kernels/math/mat2.hpp"' >meshes/across.hpp
expect 'may not depend on kernels/dynamics/engine/' kernels/dynamics/schedules/up.hpp
expect 'may not depend on kernels/math/' meshes/across.hpp
expect '' kernels/dynamics/schedules/down.hpp
