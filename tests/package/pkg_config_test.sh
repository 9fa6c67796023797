#!/usr/bin/env bash
# A program builds against the installed core with pkg-config's flags and no others.
source "$(dirname "$0")/fixture.sh"

install_tagflow
[[ $(pkg-config --cflags tagflow) == *-ffp-contract=off* ]] || fail "-ffp-contract=off is missing"
compile_with_pkg_config tagflow "$checkout/apps/examples/squares.cpp"
expect_squares ./program
