// The files in tests/stored are from the first release of each format, and are never made anew.

#include <doctest/doctest.h>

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
