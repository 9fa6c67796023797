// Which frames are dropped depends on the machine, so these check only what holds in any case.

#include <doctest/doctest.h>

#include <algorithm>
#include <string>

#include "programs/shell.hpp"

using namespace tagflow::testing;

namespace {

constexpr const char* make_clip =
    "ffmpeg -v error -f lavfi -i testsrc2=size=320x240:rate=50:duration=0.4 in.y4m";

/// The number before `what` in a line such as `20 produced, 18 delivered`.
long count_of(const std::string& what, const std::string& text) {
  const std::size_t end = text.find(" " + what);
  REQUIRE(end != std::string::npos);
  return std::stol(text.substr(text.rfind(' ', end - 1)));
}

}  // namespace

TEST_CASE("tagflow-vision, live, writes a line for each frame that it does not drop") {
  const Shell shell;
  shell.must(make_clip);
  for (const int ranks : {0, 2}) {
    for (const char* flags : {"--live", "--deadline 5ms --fps 2000", "--live --sequential"}) {
      const Finished finished =
          shell.must(on_ranks(ranks) + "tagflow-vision track in.y4m -o - " + flags);
      const long lines = std::ranges::count(finished.output, '\n');
      CHECK(count_of("produced", finished.errors) == 20);
      CHECK(count_of("delivered", finished.errors) == lines);
      CHECK(count_of("dropped", finished.errors) == 20 - lines);
    }
  }
}

TEST_CASE("tagflow-mjpeg, with no time for its best, falls back and keeps the video's length") {
  const Shell shell;
  shell.must(make_clip);
  shell.must("tagflow-mjpeg in.y4m best.avi");
  for (const char* arguments : {"in.y4m", "in.y4m --strips 3", "--pattern 320x240:20"}) {
    const Finished finished =
        shell.must(std::string("tagflow-mjpeg --deadline 1us ") + arguments + " out.avi");
    CHECK(count_of("fallbacks", finished.errors) == count_of("delivered", finished.errors));
    CHECK(ffprobe(shell.path("out.avi"), "nb_read_frames") == "20");
    CHECK(file_size(shell.path("out.avi")) < file_size(shell.path("best.avi")));
  }
  shell.must(
      "tagflow-mjpeg in.y4m out.avi --deadline 3600s --strictness hard && cmp out.avi best.avi");
}

TEST_CASE("a missed hard deadline and a wrong one each get a message") {
  const Shell shell;
  shell.must(make_clip);
  const std::string label = "tagflow-vision label in.y4m -o out.jsonl --deadline ";
  shell.check_fails(label + "1us --strictness hard", 1, "missed a hard deadline");
  shell.check_fails(label + "50", 2, "--deadline");
  shell.check_fails(label + "soon", 2, "--deadline");
  shell.check_fails(label + "0.5us", 2, "deadline must be from 1 microsecond");
}
