// Jobs that are killed at seeded moments, and resumed on changing numbers of ranks, must end with
// the output of an unbroken run. TAGFLOW_TEST_KILLS says how often each is killed.

#include <doctest/doctest.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <string>

#include "programs/shell.hpp"

using namespace tagflow::testing;

namespace {

struct KilledJob {
  std::string command;
  /// Prints what must be the same in the end.
  std::string results;
};

int kills_wanted() {
  const char* given = std::getenv("TAGFLOW_TEST_KILLS");
  return given != nullptr ? std::stoi(given) : 4;
}

/// Alone, it waits on until a checkpoint is half written. Every rank is killed at the same time,
/// so that mpirun has none to wait for.
std::string killed_after(double seconds, int ranks, const std::string& command) {
  if (ranks == 0) {
    return fmt::format(
        "{} >printed & sleep {:.3f}; until [ -e ck.partial ] || ! kill -0 $!; do :; done; "
        "kill -KILL $!; wait $!",
        command, seconds);
  }
  return fmt::format(
      "OMPI_MCA_odls_base_sigkill_timeout=0 {}timeout --foreground -s KILL {:.3f} {} >printed",
      on_ranks(ranks), seconds, command);
}

bool is_no_error(const std::string& message) {
  return !contains(message, "cannot") && !contains(message, "failed") &&
         !contains(message, "crashed");
}

void check_survives_kills(const Shell& shell, const KilledJob& job) {
  const auto start = std::chrono::steady_clock::now();
  shell.must(job.command + " >printed");
  const std::chrono::duration<double> whole = std::chrono::steady_clock::now() - start;
  const std::string expected = shell.must(job.results).output;
  REQUIRE(!expected.empty());

  const std::string setting = "export TAGFLOW_CHECKPOINT=ck TAGFLOW_CHECKPOINT_EVERY=10ms; ";
  std::mt19937 random(11);
  int kills = 0;
  int resumptions = 0;
  int within_a_write = 0;
  for (int leg = 0; kills < kills_wanted() || resumptions == 0; ++leg) {
    const double seconds =
        0.1 + (std::uniform_real_distribution(0.05, 0.5)(random) * whole.count());
    const Finished finished = shell.run(setting + killed_after(seconds, leg % 4, job.command));
    INFO("leg ", leg, "\n", finished.errors);
    resumptions += contains(finished.errors, "resuming from") ? 1 : 0;
    if (finished.status == 0) {
      REQUIRE(shell.must(job.results).output == expected);
      continue;
    }
    // mpirun has a status of its own if its ranks die while it is talking to them.
    REQUIRE((finished.status == 137 || leg % 4 != 0));
    REQUIRE(std::ranges::all_of(finished.messages, is_no_error));
    ++kills;
    within_a_write += std::filesystem::remove(shell.path("ck.partial")) ? 1 : 0;
  }
  shell.must(setting + on_ranks(2) + job.command + " >printed");
  CHECK(shell.must(job.results).output == expected);
  MESSAGE(job.command, ": ", kills, " kills, ", within_a_write, " within a write, ", resumptions,
          " resumptions");
}

/// Fills `pictures/`, and cuts every hundredth file short.
void make_pictures(const Shell& shell, int count) {
  shell.must(fmt::format(
      "mkdir pictures && ffmpeg -v error -f lavfi -i testsrc2=size=96x64 -frames:v {0} "
      "pictures/%d.jpg && for n in $(seq 100 100 {0}); do truncate -s 300 pictures/$n.jpg; done",
      count));
}

}  // namespace

TEST_CASE("the detector gives each good picture one row, and lists each bad one") {
  const Shell shell;
  make_pictures(shell, 250);
  shell.must("mv pictures/1.jpg 'pictures/0 \"a\", b.jpg'");
  shell.must(on_ranks(2) + "example-detect pictures table.csv bad.txt");
  CHECK(shell.read("table.csv").starts_with("file,x,y\n\"0 \"\"a\"\", b.jpg\","));
  CHECK(shell.must("tail -n +3 table.csv | cut -d, -f1").output ==
        shell.must("seq -f '\"%g.jpg\"' 2 250 | grep -v 00").output);
  CHECK(shell.must("grep -o 'pictures/[0-9]*' bad.txt").output == "pictures/100\npictures/200\n");
}

TEST_CASE("the detector survives kills") {
  const Shell shell;
  make_pictures(shell, 4000);
  check_survives_kills(shell,
                       {"example-detect pictures table.csv bad.txt", "cat table.csv bad.txt"});
}

TEST_CASE("tagflow-mjpeg survives kills") {
  const Shell shell;
  shell.must("ffmpeg -v error -f lavfi -i testsrc2=size=640x360 -frames:v 600 in.y4m");
  check_survives_kills(shell, {"tagflow-mjpeg in.y4m out.mjpeg", "cksum out.mjpeg"});
  check_survives_kills(shell, {"tagflow-mjpeg in.y4m out.avi",
                               "ffmpeg -v error -xerror -i out.avi -c copy -f framecrc -"});
}

TEST_CASE("tagflow-vision track survives kills") {
  const Shell shell;
  shell.must("ffmpeg -v error -f lavfi -i testsrc2=size=640x360 -frames:v 600 in.y4m");
  check_survives_kills(shell, {"tagflow-vision track in.y4m -o tracks.jsonl --draw out.mjpeg",
                               "cat tracks.jsonl; cksum out.mjpeg"});
}

TEST_CASE("Life in the kernel language survives kills") {
  check_survives_kills(Shell(), {"example-life --size 256 --steps 4000", "cat printed"});
}

TEST_CASE("so does a program in it that reads and writes files") {
  const Shell shell;
  shell.must("seq 400000 >in && truncate -s 2000000 in");
  check_survives_kills(shell,
                       {"example-amplify --input in --output out --block-size 32", "cksum out"});
}

TEST_CASE("a kernel's state is resumed, and after a stop nothing is printed twice") {
  const Shell shell;
  const std::string whole = shell.must("seq 30000 | tr 1 ' ' >text; example-words <text").output;
  const Finished requeued = shell.run(
      "until example-words --checkpoint ck --time-limit 50ms <text; do [ $? = 75 ] || exit; done");
  CHECK(contains(requeued.errors, "resuming from"));
  CHECK((requeued.output == whole));
  shell.check_fails("cat text | example-words --checkpoint ck", 1, "it is not a regular file");
}
