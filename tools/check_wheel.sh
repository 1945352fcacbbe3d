#!/usr/bin/env bash
# Usage: tools/check_wheel.sh WHEEL
# Installs a wheel in a fresh environment away from the clone, and checks that it works there.
set -euo pipefail
wheel=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

if (($(stat --format=%s "$wheel") >= 100000000)); then
  echo "error: $wheel has 100 MB or more, which PyPI refuses." >&2
  exit 1
fi
python3 -m venv environment
environment/bin/pip install --quiet --disable-pip-version-check "$wheel"

package=$(echo environment/lib/python*/site-packages/cleave)
# What every Linux has, by the manylinux standard.
standard='^(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|stdc\+\+|gcc_s|z|expat))\.so'
libraries=$(ldd "$package"/_core.*.so "$package/cleave-mesh-reader")
if awk '/=>/ && !/site-packages/ { print $1 }' <<<"$libraries" | grep -Ev "$standard"; then
  echo "error: the wheel takes those libraries from this machine." >&2
  exit 1
fi

# The case has a geometry file, so this uses the reader's process and Gmsh's wheel too.
environment/bin/cleave run kalthoff --set time.end=1e-6 --quiet 2>warnings || { cat warnings >&2 && exit 1; }
environment/bin/python -W ignore - <<'PYTHON'
import cleave

case = cleave.Case("kalthoff")
case["time.end"] = 1e-6
assert cleave.run(case).summary["state_hash"] == cleave.load("results/kalthoff").summary["state_hash"]
assert len(cleave.specimens.bedding(cleave.specimens.Disc(1), element_size=0.2, dip=0, spacing=0.6).cells) > 0
PYTHON
echo "$wheel works."
