// The files in tests/stored are from the first release of each format, and are never made anew.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <string>

#include "programs/shell.hpp"

using namespace tagflow::testing;

namespace {

/// An unbroken run leaves the output that the checkpoint has a part of. Resuming cuts it there.
void check_resumes(const Shell& shell, const std::string& name, const std::string& command,
                   const std::string& output) {
  CAPTURE(name);
  shell.must(command);
  const std::string whole = shell.read(output);
  shell.must(fmt::format("cp {}/{}-1.checkpoint ck", shell_word(TAGFLOW_STORED), name));
  const Finished resumed = shell.must("TAGFLOW_CHECKPOINT=ck " + command);
  CHECK(contains(resumed.errors, "resuming from \"ck\", at age "));
  CHECK(shell.read(output) == whole);
}

}  // namespace

TEST_CASE("checkpoints of version 1 resume skeletons, fields and filters") {
  const Shell shell;
  check_resumes(shell, "sums", "test-long_job sums", "sums.txt");
  check_resumes(shell, "skeletons", "test-long_job skeletons", "all.txt");
  check_resumes(shell, "fields", "test-long_job fields", "cells.txt");
  check_resumes(shell, "filters", "test-long_job filters", "filtered.i32");
}

TEST_CASE("checkpoints of version 1 resume videos") {
  const Shell shell;
  // A checkpoint knows its input's bytes, so no program that may change makes them.
  shell.must(
      "{ echo YUV4MPEG2 W64 H48 F25:1 Cmono; for first in {100..219}; do "
      "echo FRAME; seq $first $((first + 767)); done; } >in.y4m");
  check_resumes(shell, "mjpeg", "tagflow-mjpeg in.y4m out.avi", "out.avi");
  check_resumes(shell, "filter", "tagflow-vision filter in.y4m out.y4m --ops gauss", "out.y4m");
  check_resumes(shell, "track", "tagflow-vision track in.y4m -o out.jsonl", "out.jsonl");
}

#ifdef TAGFLOW_HAS_DSP
TEST_CASE("a checkpoint of version 1 resumes numbers and sound") {
  const Shell shell;
  shell.must("seq -f %ge-7 -200000 200000 >in.txt");
  check_resumes(shell, "sound", "tagflow-dsp fft in.txt out.wav", "out.wav");
}
#endif
