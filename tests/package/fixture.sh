# shellcheck shell=bash
# Sourced by each test, whose arguments are: BUILD_FOLDER LIBDIR MPIRUN_COMMAND...
# Leaves the test in an empty folder, which is removed when it ends.

set -euo pipefail

checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=expectations.sh
source "$checkout/tests/package/expectations.sh"
tagflow_build=$1
libdir=$2
mpirun=("${@:3}")

scratch=$(mktemp --directory)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export CCACHE_BASEDIR=$scratch

# Installs the build and then moves it, so that any path fixed at installation leads nowhere.
install_tagflow() {
  # Naming CMake's default component keeps the manifest of a real installation from being replaced.
  cmake --install "$tagflow_build" --component Unspecified --prefix "$scratch/first" >/dev/null
  mv first moved
  export CMAKE_PREFIX_PATH=$scratch/moved${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  export PKG_CONFIG_PATH=$scratch/moved/$libdir/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
}

# Runs a command for which pkg-config, the only way that FFmpeg is found, sees no module at all.
without_ffmpeg() {
  PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$scratch "$@"
}

# write_project SOURCE makes the folder `project` from it and the CMake lines on standard input.
write_project() {
  mkdir project
  cp "$checkout/$1" "project/main.${1##*.}"
  printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' 'project(user CXX)' >project/CMakeLists.txt
  cat >>project/CMakeLists.txt
}

# Builds `project` in the folder `build`.
build_project() {
  cmake -S project -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
  cmake --build build
}

# compile_with_pkg_config MODULE SOURCE makes ./program.
compile_with_pkg_config() {
  local flags
  flags=$(pkg-config --cflags --libs "$1")
  # shellcheck disable=SC2086  # Each of these variables holds several flags.
  "$CXX" $CXXFLAGS "$2" $flags -o program
}
