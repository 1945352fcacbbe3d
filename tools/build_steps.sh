# shellcheck shell=bash
# Sourced by build.sh, test.sh and demo.sh, from the project's root.

source tools/dependencies.sh

readonly build_dir=${CLEAVE_BUILD_DIR:-build}

# nproc alone would obey OMP_NUM_THREADS, which is meant for runs.
processors() { env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc; }

# A compiler may take 1.5 GB, and a laptop may have more processors than memory for them.
compile_jobs() {
  awk -v most="$(processors)" '/^MemAvailable:/ { n = int($2 / 1500000) }
    END { print (n < 1 ? 1 : n < most ? n : most) }' /proc/meminfo
}

# Installs what is missing and configures. Takes CMake options.
configure() {
  provide_dependencies "$@"
  local options=() toolchain="${CXX:-c++} ${CMAKE_PREFIX_PATH:-}" stamp=$build_dir/toolchain
  # CMake would keep the libraries it found for another compiler.
  if [[ -f $stamp && $(<"$stamp") != "$toolchain" ]]; then
    rm -rf "$build_dir/CMakeCache.txt" "$build_dir/CMakeFiles"
  fi
  if [[ ! -f $build_dir/CMakeCache.txt ]]; then
    if have ninja; then options+=(-G Ninja); fi
    if have ccache; then options+=(-DCMAKE_{CXX,CUDA}_COMPILER_LAUNCHER=ccache); fi
  fi
  if [[ " $* " == *" -DCLEAVE_PYTHON=ON "* ]]; then
    provide_python_environment
    options+=("-DPython_EXECUTABLE=$python_environment/bin/python")
  fi
  mkdir -p "$build_dir"
  echo "$toolchain" >"$stamp"
  cmake -S . -B "$build_dir" --log-level=NOTICE "${options[@]}" "$@"
}

# Takes CMake targets.
compile() { cmake --build "$build_dir" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(compile_jobs)}" --target "$@"; }
