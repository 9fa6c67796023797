#!/usr/bin/env bash
# A program builds against the installed tagflow::media in each way, and is told why when it cannot.
source "$(dirname "$0")/fixture.sh"

# Prints a checksum of each frame, as the ffmpeg program decodes it.
frame_checksums() {
  ffmpeg -nostdin -loglevel error -i "$1" -f framehash - | grep -v '^#'
}

# Runs a build of copy_video.cpp on two ranks.
expect_copy() {
  rm -f out.y4m
  "${mpirun[@]}" -np 2 "$1" in.y4m out.y4m
  expect_equal "the frames that $1 copied" "$(frame_checksums out.y4m)" "$original_checksums"
}

# expect_refusal REASON configures a project that insists on the component.
expect_refusal() {
  if cmake --fresh -S project -B refused -DFIND="COMPONENTS;media" >refusal.txt 2>&1; then
    fail "the component was found, though it $1"
  fi
  grep -q "tagflow::media $1" refusal.txt || fail "the wrong reason was given: $(<refusal.txt)"
}

ffmpeg -nostdin -loglevel error -f lavfi -i testsrc=size=64x48 -frames:v 5 -pix_fmt yuv420p in.y4m
original_checksums=$(frame_checksums in.y4m)
install_tagflow

compile_with_pkg_config tagflow-media "$checkout/tests/package/copy_video.cpp"
expect_copy ./program

write_project tests/package/copy_video.cpp <<'END'
find_package(tagflow REQUIRED ${FIND})
add_executable(program main.cpp)
target_link_libraries(program PRIVATE tagflow::media)
END
build_project
expect_copy build/program
cmake -S project -B build -DFIND="COMPONENTS;media"

without_ffmpeg expect_refusal "needs pkg-config"
rm "moved/$libdir/cmake/tagflow/media-targets.cmake"
expect_refusal "was skipped"
