#!/usr/bin/env bash
# A program in the kernel language builds against an installed Tagflow in each of three ways.
source "$(dirname "$0")/fixture.sh"

install_tagflow
tagflow=$scratch/moved/bin/tagflow
write_project tests/package/squares.p2g <<'END'
find_package(tagflow 0.1 REQUIRED COMPONENTS kernel_language)
tagflow_add_kernel_program(program main.p2g)
END

"$tagflow" build project/main.p2g -o built -- -O0
expect_squares ./built

"$tagflow" compile project/main.p2g -o translated.cpp
compile_with_pkg_config tagflow-kernel-language "$scratch/translated.cpp"
expect_squares ./program

build_project
expect_squares build/program

echo 'Broken: ?' >>project/main.p2g
if cmake --build build >rebuild.txt 2>&1; then
  fail "a changed program was not compiled again"
fi
grep -q 'main.p2g:[0-9]*:9: error' rebuild.txt || fail "the mistake was not shown: $(<rebuild.txt)"
