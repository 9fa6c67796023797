#!/usr/bin/env bash
# A program builds against the installed core through find_package, with no sign of FFmpeg.
source "$(dirname "$0")/fixture.sh"

install_tagflow
write_project apps/examples/squares.cpp <<'END'
find_package(tagflow 0.1 REQUIRED)
add_executable(program main.cpp)
target_link_libraries(program PRIVATE tagflow::tagflow)
END
without_ffmpeg build_project
grep -q -e -ffp-contract=off build/compile_commands.json || fail "-ffp-contract=off is missing"
expect_squares build/program
