#!/usr/bin/env bash
# A program builds against the installed tagflow::opencl in each way, and the core needs none of it.
source "$(dirname "$0")/fixture.sh"

expect_bends() {
  expect_equal "the output of $1" "$("${mpirun[@]}" -np 2 "$1")" $'200 200\n600 1200'
}

install_tagflow
compile_with_pkg_config tagflow-opencl "$checkout/apps/examples/device_chain.cpp"
expect_bends ./program

write_project apps/examples/device_chain.cpp <<'END'
find_package(tagflow REQUIRED COMPONENTS opencl)
add_executable(program main.cpp)
target_link_libraries(program PRIVATE tagflow::opencl)
END
build_project
expect_bends build/program

if cmake --fresh -S project -B refused -DCMAKE_DISABLE_FIND_PACKAGE_OpenCL=ON >refusal.txt 2>&1; then
  fail "the component was found without OpenCL"
fi
grep -q "tagflow::opencl needs" refusal.txt || fail "the wrong reason was given: $(<refusal.txt)"

if pkg-config --libs tagflow | grep -qi opencl; then
  fail "the core links OpenCL"
fi
