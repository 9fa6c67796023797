#!/usr/bin/env bash
# Builds a user's programs in the current folder, against the Tagflow that the path leads to, and
# runs them on 2 ranks. Arguments: MPIRUN_COMMAND...
set -euo pipefail

checkout=$(realpath "$(dirname "$0")/../..")
source "$checkout/tests/package/expectations.sh"
mpirun=("$@")

# compile MODULE SOURCE makes ./program.
compile() {
  # shellcheck disable=SC2046  # It prints several flags.
  g++ "$checkout/$2" $(pkg-config --cflags --libs "$1") -o program
}

compile tagflow apps/examples/squares.cpp
expect_squares ./program

tagflow build "$checkout/tests/package/squares.p2g" -o program -- -O0
expect_squares ./program

compile tagflow-media tests/package/copy_video.cpp
