#!/usr/bin/env bash
# Usage: gpu_architectures_test.sh CMAKE
# Which GPUs a build is for, with stand-ins for nvcc and nvidia-smi.
set -euo pipefail
cmake=$1
source_folder=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

cat >choose.cmake <<TEXT
cmake_minimum_required(VERSION 3.22)
include("$source_folder/cmake/gpu_architectures.cmake")
cleave_gpu_architectures(chosen "$PWD/nvcc" \${GPUS})
message(STATUS "\${chosen}")
TEXT

stand_in() {
  printf '#!/bin/sh\n%s\n' "$2" >"$1"
  chmod +x "$1"
}

# Takes CLEAVE_GPUS, what nvidia-smi does, and the architectures.
expect() {
  stand_in nvidia-smi "$2"
  local chosen
  chosen=$(PATH=$PWD:$PATH "$cmake" -DGPUS="$1" -P choose.cmake)
  if [[ $chosen != "-- $3" ]]; then
    echo "with $1 GPUs and '$2', expected $3 but got $chosen" >&2
    exit 1
  fi
}

stand_in nvcc 'printf "sm_%s\n" 75 80 86 89 90 100 120 103'
expect present 'echo 8.6' '86-real;86-virtual'
expect present 'echo 12.0; echo 8.9; echo 8.9' '89-real;120-real;120-virtual'
expect present 'echo 6.1; echo 8.0' '80-real;80-virtual'
expect present 'echo "NVIDIA-SMI has failed"; exit 9' '75-virtual;90-real'
expect all 'echo 8.6' '75-virtual;80-real;86-real;89-real;90-real;100-real;100-virtual'

stand_in nvcc 'printf "sm_%s\n" 70 75 80 86 89 90'
expect present 'echo 10.0' '90-virtual'
expect all 'exit 9' '75-virtual;80-real;86-real;89-real;90-real;90-virtual'
