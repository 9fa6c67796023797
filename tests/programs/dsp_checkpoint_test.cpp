// tagflow-dsp, stopped and resumed, gives the bytes of an unbroken run.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <array>
#include <chrono>
#include <string>
#include <utility>

#include "programs/dsp_numbers.hpp"
#include "programs/shell.hpp"

using namespace tagflow::testing;

namespace {

constexpr int status_at_time_limit = 75;
constexpr int status_when_killed = 137;

/// Ends it ever later, by turns at a time limit and by SIGKILL, until it gets through. Returns how
/// often it was resumed.
int run_in_legs(const Shell& shell, const std::string& arguments,
                std::chrono::duration<double> whole) {
  const std::string command = fmt::format(
      "tagflow-dsp {} --window 2 --checkpoint saved --checkpoint-every 0.005s", arguments);
  int resumptions = 0;
  for (int leg = 0;; ++leg) {
    const double seconds = whole.count() * (leg + 1) / 10;
    const Finished finished = shell.run(
        leg % 2 == 0 ? fmt::format("{} --time-limit {:.4f}s", command, seconds)
                     : fmt::format("{} & sleep {:.4f}; kill -KILL $!; wait $!", command, seconds));
    INFO(finished.errors);
    resumptions += contains(finished.errors, "resuming from") ? 1 : 0;
    if (finished.status == 0) {
      return resumptions;
    }
    REQUIRE((finished.status == status_at_time_limit || finished.status == status_when_killed));
  }
}

void check_resumes(const Shell& shell, const std::string& arguments, const std::string& extension) {
  CAPTURE(arguments);
  CAPTURE(extension);
  const auto start = std::chrono::steady_clock::now();
  shell.must(fmt::format("tagflow-dsp {} whole.{}", arguments, extension));
  const auto whole = std::chrono::steady_clock::now() - start;
  CHECK(run_in_legs(shell, fmt::format("{} legs.{}", arguments, extension), whole) > 0);
  shell.must(fmt::format("cmp whole.{0} legs.{0} && test ! -e saved", extension));
}

}  // namespace

TEST_CASE("tagflow-dsp resumes numbers and sound") {
  const Shell shell;
  write_floats(shell.path("in.f32"), noise_floats(1'000'000));
  for (const char* extension : {"txt", "wav", "flac"}) {
    shell.must(fmt::format("tagflow-dsp dct in.f32 in.{}", extension));
  }
  const std::array<std::pair<const char*, const char*>, 7> kinds{{{"f32", "f32"},
                                                                  {"txt", "txt"},
                                                                  {"wav", "wav"},
                                                                  {"flac", "aiff"},
                                                                  {"f32", "au"},
                                                                  {"f32", "rf64"},
                                                                  {"f32", "w64"}}};
  for (const auto& [input, output] : kinds) {
    check_resumes(shell, fmt::format("filterbank in.{}", input), output);
  }
}

TEST_CASE("tagflow-dsp resumes pictures") {
  const Shell shell;
  write_floats(shell.path("in.f32"), noise_floats(std::size_t{2048} * 1024, 100));
  shell.must("tagflow-dsp dct in.f32 large.pgm --width 2048");
  check_resumes(shell, "dct --size 64 large.pgm", "pgm");
  shell.must("head -c 1048576 in.f32 | tagflow-dsp dct - small.pgm --width 1024");
  check_resumes(shell, "predict --inverse small.pgm", "pgm");
}

TEST_CASE("tagflow-dsp resumes on another number of ranks") {
  const Shell shell;
  write_floats(shell.path("in.f32"), noise_floats(2'000'000));
  const std::string command = "tagflow-dsp filterbank --window 2 in.f32 ";
  shell.must(command + "whole.f32");
  CHECK(shell.run(command + "legs.f32 --checkpoint saved --time-limit 0.01s").status ==
        status_at_time_limit);
  CHECK(contains(shell.must(on_ranks(2) + command + "legs.f32 --checkpoint saved").errors,
                 "resuming from"));
  shell.must("cmp whole.f32 legs.f32");
}

TEST_CASE("tagflow-dsp refuses what it could not resume, and spares the output") {
  const Shell shell;
  write_floats(shell.path("in.f32"), noise_floats(1000));
  const std::string command = "tagflow-dsp fft --checkpoint saved ";
  shell.must("echo old | tee out.f32 out.flac out.caf");
  shell.check_fails("cat in.f32 | " + command + "- out.f32", 1, "a checkpoint cannot resume it");
  for (const char* output :
       {"out.flac", "out.caf", "- | cat", "--to text - | cat", "--to sound -"}) {
    shell.check_fails("rm -f saved; " + command + "in.f32 " + output, 1,
                      "a checkpoint cannot resume");
  }
  CHECK(shell.must("cat out.f32 out.flac out.caf").output == "old\nold\nold\n");
}
