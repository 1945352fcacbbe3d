#!/usr/bin/env bash
# Usage: tools/lint.sh [PATH...]
# Checks the format and runs the linters on the files in or below each PATH, or on the whole project.
# CLEAVE_BUILD_DIR names the build whose flags clang-tidy takes (default: build).
#
# clang-tidy sees the files of a CMake target as one translation unit. So two files of one target must not give the
# same name to things that are local to them, even in an unnamed namespace: rename one, or share it in a header.
set -euo pipefail

# Other versions format differently and have other checks. clang-tidy 22 also parses CUDA 13.
clang_format=${CLANG_FORMAT:-clang-format-14}
clang_tidy=${CLANG_TIDY:-clang-tidy-22}

paths=()
for path in "$@"; do paths+=("$(realpath -e "$path")"); done
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source tools/dependencies.sh
build_dir=${CLEAVE_BUILD_DIR:-build}

cpp=() shell=() python=() typed=()
while IFS= read -r -d '' file; do
  [[ -f $file ]] || continue
  case $file in
    *.cpp | *.hpp | *.cu | *.cuh) cpp+=("$file") ;;
    *.sh | .ci/run) shell+=("$file") ;;
    tests/*.py) python+=("$file") ;;
    *.py | *.pyi) python+=("$file") typed+=("$file") ;;
  esac
done < <(git ls-files -z --cached --others --exclude-standard -- "${paths[@]}")
if ((${#cpp[@]} + ${#shell[@]} + ${#python[@]} == 0)); then
  echo "lint: git knows no source file there." >&2
  exit 2
fi

provide_python_environment
failed=()
check() {
  echo "lint: $1"
  "${@:2}" || failed+=("$1")
}

if ((${#cpp[@]})); then
  check clang-format "$clang_format" --dry-run --Werror "${cpp[@]}"
  check "the structure's check" bash tests/tools/check_structure_test.sh
  check structure python3 tools/check_structure.py "${cpp[@]}"
  mkdir -p "$build_dir"
  flock "$build_dir" cmake -S . -B "$build_dir" --log-level=ERROR -DCLEAVE_PYTHON=ON \
    "-DPython_EXECUTABLE=$python_environment/bin/python" >/dev/null
  check clang-tidy python3 tools/tidy.py --program "$clang_tidy" --build "$build_dir" "${cpp[@]}"
fi
if ((${#shell[@]})); then
  check shellcheck shellcheck --external-sources "${shell[@]}"
fi
if ((${#python[@]})); then
  check "ruff format" "$python_environment/bin/ruff" format --quiet --diff "${python[@]}"
  check ruff "$python_environment/bin/ruff" check --quiet "${python[@]}"
fi
if ((${#typed[@]})); then
  check mypy "$python_environment/bin/mypy" --no-error-summary "${typed[@]}"
fi

if ((${#failed[@]})); then
  echo "lint: failed: ${failed[*]}. For the format, run $clang_format -i or ruff format on the files named." >&2
  exit 1
fi
