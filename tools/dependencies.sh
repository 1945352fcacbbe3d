# shellcheck shell=bash
# Sourced by the other scripts, from the project's root: finds or installs what the build needs.

readonly debian_packages=(
  g++ cmake ninja-build ccache
  libboost-program-options-dev libeigen3-dev libfmt-dev libgmsh-dev libmuparser-dev libtomlplusplus-dev libvtk9-dev
  nlohmann-json3-dev libgtest-dev libgmock-dev libmetis-dev libopenmpi-dev openmpi-bin python3-dev python3-venv
)
readonly conda_packages=(
  c-compiler cxx-compiler cmake ninja ccache
  libboost-devel eigen fmt gmsh muparser tomlplusplus vtk-base nlohmann_json gtest gmock metis openmpi python
)
readonly conda_environment=${CLEAVE_CONDA_DIR:-$PWD/.cache/conda}
readonly python_environment=$PWD/.cache/python

have() { command -v "$1" >/dev/null; }

missing_debian_packages() {
  local package
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
      echo "$package"
  done
}

# Installs those of the packages that are missing, and never removes one. Fails if it may not, or cannot.
install_debian_packages() {
  have dpkg-query && have apt-get || return 1
  local missing as_root=()
  mapfile -t missing < <(missing_debian_packages "$@")
  ((${#missing[@]})) || return 0
  echo "Missing Debian packages: ${missing[*]}" >&2
  if [[ $(id -u) != 0 ]]; then
    # Ask for a password only where someone can type it.
    have sudo && { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; } || return 1
    as_root=(sudo)
  fi
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  # One broken source fails the update, though the others may have all we need.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install --yes --no-remove --no-install-recommends "${missing[@]}" >&2
}

# The libraries may have come from anywhere: another distribution, modules, the user's own environment.
machine_can_build() {
  have cmake || return 1
  local folder status=0 generator=()
  if have ninja; then generator=(-G Ninja); fi
  folder=$(mktemp -d)
  cmake -S . -B "$folder" "${generator[@]}" -DCLEAVE_CUDA=OFF "$@" >/dev/null 2>&1 || status=1
  rm -rf "$folder"
  return $status
}

# Makes the environment if it is absent or out of date, and puts its compilers and libraries first.
use_conda_environment() {
  local stamp=$conda_environment/cleave-packages conda action=create
  if [[ ! -f $stamp || $(<"$stamp") != "${conda_packages[*]}" ]]; then
    # `conda init` and its like define shell functions, which a script does not inherit, and export these.
    conda=$(type -P micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}" | sed -n 1p) || true
    [[ -n $conda ]] || return 1
    [[ ! -d $conda_environment/conda-meta ]] || action=install
    echo "Installing from conda-forge into $conda_environment" >&2
    "$conda" $action --yes --quiet --prefix "$conda_environment" --override-channels --channel conda-forge \
      "${conda_packages[@]}" >&2 || return 1
    echo "${conda_packages[*]}" >"$stamp"
  fi
  export PATH=$conda_environment/bin:$PATH CMAKE_PREFIX_PATH=$conda_environment
  export CC=$conda_environment/bin/gcc CXX=$conda_environment/bin/g++
}

# Makes the virtual environment for the Python package's build, tests and lint, if it is absent or out of date.
provide_python_environment() {
  cmp -s tools/python-requirements.txt "$python_environment/installed" && return
  echo "Installing Python packages into $python_environment" >&2
  python3 -m venv --clear "$python_environment"
  "$python_environment/bin/pip" install --quiet --disable-pip-version-check -r tools/python-requirements.txt
  cp tools/python-requirements.txt "$python_environment/installed"
}

explain_dependencies() {
  cat >&2 <<TEXT
error: cleave cannot be built with what is on this machine, and the rest could not be installed. It needs:
  g++ 12 or later, CMake 3.22 or later, Ninja or Make, VTK 9, the Gmsh SDK, Boost.Program_options, toml++ 3,
  Eigen 3.4, muparser, nlohmann-json, {fmt} and GoogleTest with GoogleMock; for a GPU, also the CUDA Toolkit 12 or later;
  for runs under mpirun, also MPI and METIS;
  for the tests, also Python 3.10 or later, with its headers and venv.
Do one of these, and run this script again:
  - as root on Debian or Ubuntu: apt-get install --no-remove ${debian_packages[*]}
  - install micromamba, mamba or conda, which need no root; the script then makes its own environment
  - install the libraries another way, and set CMAKE_PREFIX_PATH to where they are
TEXT
}

# Takes the CMake options of the build. CLEAVE_PACKAGES is described in docs/install.md.
provide_dependencies() {
  case ${CLEAVE_PACKAGES:-auto} in
    none) return ;;
    apt) install_debian_packages "${debian_packages[@]}" && return ;;
    conda) use_conda_environment && return ;;
    auto)
      [[ -f $conda_environment/cleave-packages ]] && use_conda_environment && return
      have dpkg-query && [[ -z $(missing_debian_packages "${debian_packages[@]}") ]] && return
      machine_can_build "$@" && return
      install_debian_packages "${debian_packages[@]}" && return
      use_conda_environment && return
      ;;
    *)
      echo "error: CLEAVE_PACKAGES is '$CLEAVE_PACKAGES'. Use auto, apt, conda or none." >&2
      exit 2
      ;;
  esac
  explain_dependencies
  exit 1
}
