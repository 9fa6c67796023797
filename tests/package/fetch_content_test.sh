#!/usr/bin/env bash
# A project that fetches Tagflow builds only what it links, and keeps its own settings.
source "$(dirname "$0")/fixture.sh"

# A repository of the files as they are now, so that changes not yet committed are tested too.
git init --quiet --initial-branch=main tagflow
cp -R "$checkout"/{CMakeLists.txt,apps,graph,interpreter,skeletons,tests,tools} tagflow
git -C tagflow add .
git -C tagflow -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false \
  commit --quiet --message "Snapshot"

write_project apps/examples/squares.cpp <<END
include(CTest)
include(FetchContent)
FetchContent_Declare(tagflow GIT_REPOSITORY "file://$scratch/tagflow" GIT_TAG main)
FetchContent_MakeAvailable(tagflow)
add_executable(program main.cpp)
target_link_libraries(program PRIVATE tagflow::tagflow)
install(TARGETS program)
tagflow_add_kernel_program(kernels "$checkout/tests/package/squares.p2g")
set_target_properties(kernels PROPERTIES EXCLUDE_FROM_ALL ON)
END
build_project
expect_squares build/program

# A target's objects lie in a folder named TARGET.dir.
objects=$(find build/_deps/tagflow-build -name '*.o')
compiled=$(grep -oP '[^/]+(?=\.dir/)' <<<"$objects" | sort -u | xargs)
expect_equal "the targets compiled" "$compiled" "tagflow_graph tagflow_interpreter tagflow_tagflow"

expect_equal "the tests" "$(ctest --test-dir build --show-only | tail -n 1)" "Total Tests: 0"

settings=$(grep -E '^CMAKE_(BUILD_TYPE|INSTALL_LIBDIR):' build/CMakeCache.txt)
expect_equal "the project's settings" "$settings" "CMAKE_BUILD_TYPE:STRING="

cmake --install build --prefix "$scratch/prefix"
expect_equal "the files installed" "$(find prefix -type f)" "prefix/bin/program"

cmake --build build --target kernels
expect_squares build/kernels
