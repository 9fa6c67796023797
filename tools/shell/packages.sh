# shellcheck shell=bash
# The Debian 12 packages that tools/demo and tools/check need, and how they are installed.

# shellcheck disable=SC2034  # The scripts that source this file read the lists.
{
  build_packages=(
    g++ cmake ninja-build pkg-config
    libboost-context-dev libboost-fiber-dev libcereal-dev libfmt-dev libopenmpi-dev openmpi-bin
    libavcodec-dev libavformat-dev libswscale-dev libexif-dev libjpeg62-turbo-dev
    libcli11-dev libhwy-dev libsndfile1-dev graphviz nlohmann-json3-dev
    libtomlplusplus-dev ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd
  )
  test_packages=(
    bsdutils ccache doctest-dev dpkg-dev ffmpeg file gdb git iproute2 libopencv-calib3d-dev
    libtbb-dev python3 time v4l-utils
  )
  full_check_packages=(
    chromium clang-format-19 clang-tidy-19 clang-tools-19 libomp-19-dev shellcheck
  )
  node_packages=(nodejs npm)
}

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ ^installed ]]
}

# Ends the script, saying why it cannot install the packages that follow.
refuse_to_install() {
  local reason=$1
  shift
  echo "${0##*/}: $reason. Install these packages, then run it again with --no-install: $*" >&2
  exit 1
}

# Lists and installs those of the given packages that this machine lacks.
install_missing() {
  command -v apt-get >/dev/null || refuse_to_install "there is no apt-get" "$@"

  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  local apt_get=(env DEBIAN_FRONTEND=noninteractive apt-get)
  if ((EUID != 0)); then
    command -v sudo >/dev/null ||
      refuse_to_install "you are not root, and there is no sudo" "${missing[@]}"
    apt_get=(sudo "${apt_get[@]}")
  fi
  echo "Installing: ${missing[*]}"
  "${apt_get[@]}" update
  "${apt_get[@]}" install --yes --no-install-recommends "${missing[@]}"
}
