// `file`, `stdin` and `stdout` fields.

#include <algorithm>
#include <cstdint>

#include "kernel_language/everywhere.hpp"

namespace tagflow::testing {
namespace {

std::string bytes_of(const std::vector<std::int16_t>& samples) {
  return {reinterpret_cast<const char*>(samples.data()), 2 * samples.size()};
}

/// 0, 10, 20 and so on, as far as they fit.
std::string ramp(int count, int gain) {
  std::vector<std::int16_t> samples;
  samples.reserve(static_cast<std::size_t>(count));
  for (int sample = 0; sample < count; ++sample) {
    samples.push_back(static_cast<std::int16_t>(std::min(10 * sample * gain, 32767)));
  }
  return bytes_of(samples);
}

TEST_CASE("standard input gives a line an age, and state adds them up in order") {
  const Shell shell;
  std::string long_line;
  for (int word = 0; word < 40'000; ++word) {
    long_line += "word ";
  }
  write_file(shell.path("text"), "one two\r\n\n" + long_line + "\nblåbær last");
  check_prints_everywhere(
      "example-words <text",
      "2 words, 2 so far\n0 words, 2 so far\n40000 words, 40002 so far\n2 words, 40004 so far\n",
      shell);
  CHECK(shell.must("printf 'a\\nb\\n' | example-words").errors ==
        "0 lines of 0 words\n2 lines of 1 words\n");
  CHECK(shell.must("example-words").output.empty());
}

TEST_CASE("each line is answered before the next one comes, and a signal ends the wait") {
  const Finished finished = Shell().run(
      "coproc { exec example-words; }; words=$COPROC_PID; echo one two >&${COPROC[1]};"
      "read -r answer <&${COPROC[0]}; echo $answer; kill $words; wait $words");
  CHECK(finished.output == "2 words, 2 so far\n");
  CHECK(finished.status == 143);
}

TEST_CASE("a file is read in records, of which the last may be short, and written in order") {
  const Shell shell;
  write_file(shell.path("in"), ramp(1000, 1));
  check_prints_everywhere(
      "example-amplify --input in --output out --gain 3 --block-size 64 && "
      "cat out && rm out",
      ramp(1000, 3), shell);
  CHECK(shell.must("example-amplify --input - --output - <in").output == ramp(1000, 2));
}

TEST_CASE("with age one, the first final store makes its age the last") {
  const Shell shell;
  write_file(shell.path("in"), ramp(1000, 1));
  // Sample 328 is the first to clip.
  check_prints_everywhere(
      "example-amplify --input in --output out --gain 10 --block-size 100 && "
      "cat out && rm out",
      ramp(400, 10), shell);
}

TEST_CASE("an empty input makes an empty output") {
  const Shell shell;
  shell.must("echo old >out && example-amplify --input /dev/null --output out");
  CHECK(shell.read("out").empty());
}

TEST_CASE("a file that cannot be read or written is named, and none is destroyed") {
  const Shell shell;
  write_file(shell.path("in"), ramp(10, 1));
  write_file(shell.path("odd"), "odd");
  shell.check_fails("example-amplify --input missing --output in", 1,
                    "cannot read \"missing\": No such file");
  shell.check_fails("example-amplify --input in --output ./in", 2, "is the file of two fields");
  CHECK(shell.read("in") == ramp(10, 1));
  shell.check_fails("example-amplify --input . --output out", 1,
                    "cannot read \".\": it is a folder");
  shell.check_fails("example-amplify --input odd --output out", 1,
                    "\"odd\" ends in the middle of a record of 2 bytes");
  shell.check_fails("example-amplify --input in --output no/out", 1, "cannot write \"no/out\"");
  shell.check_fails("example-amplify --input in --output /dev/full", 1, "No space left");
}

}  // namespace
}  // namespace tagflow::testing
