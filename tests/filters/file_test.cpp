#include <doctest/doctest.h>
#include <sys/stat.h>
#include <tagflow/filters.hpp>

#include <array>
#include <chrono>
#include <fstream>
#include <string>
#include <thread>

#include "support/files.hpp"
#include "support/temporary_folder.hpp"

namespace tagflow::testing {

using namespace filters;

namespace {

using Pair = std::array<char, 2>;

FilterGraph<Pair, char> swap_letters() {
  return stateless_filter<Pair, char>("swap", {.pop = 1, .push = 2}, [](auto& in, auto& out) {
    const Pair pair = in.pop();
    out.push(pair[1]);
    out.push(pair[0]);
  });
}

/// The run's complaint, which is empty if it has none.
std::string swap_file(const std::filesystem::path& from, const std::filesystem::path& to) {
  try {
    Runtime().run(pipeline(file_reader<Pair>(from), swap_letters(), file_writer<char>(to)));
    return {};
  } catch (const Error& error) {
    return error.reason();
  }
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (; times > 0; --times) {
    all += text;
  }
  return all;
}

}  // namespace

TEST_CASE("a raw file of any length passes a filter graph, and replaces what was there") {
  const TemporaryFolder folder;
  for (const int pairs : {300'001, 131'072, 1, 0}) {
    write_file(folder / "in", repeated("ab", pairs));
    CHECK(swap_file(folder / "in", folder / "out").empty());
    CHECK(read_file(folder / "out") == repeated("ba", pairs));
  }
}

TEST_CASE("a partial last item is reported, after the whole ones have been written") {
  const TemporaryFolder folder;
  for (const int pairs : {0, 2, 200'000}) {
    write_file(folder / "in", repeated("ab", pairs) + "c");
    CHECK(swap_file(folder / "in", folder / "out") ==
          "cannot read \"" + (folder / "in").string() +
              "\": it ends with a partial item: 1 of 2 bytes, after " + std::to_string(pairs) +
              " whole items");
    CHECK(read_file(folder / "out") == repeated("ba", pairs));
  }
}

TEST_CASE("a FIFO may cut its items anywhere, and a wait for it can be cancelled") {
  const TemporaryFolder folder;
  REQUIRE(::mkfifo((folder / "in").c_str(), 0600) == 0);
  {
    const std::jthread writer([&folder] {
      std::ofstream fifo(folder / "in");
      for (const char* piece : {"a", "bcd", "e", "f"}) {
        fifo << piece << std::flush;
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
      }
    });
    CHECK(swap_file(folder / "in", folder / "out").empty());
  }
  CHECK(read_file(folder / "out") == "badcfe");

  Runtime runtime;
  Run run =
      runtime.start(pipeline(file_reader<char>(folder / "in"), file_writer<char>(folder / "out")));
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  run.cancel();
  CHECK(run.wait().cancelled);
}

TEST_CASE("a file that cannot be used is named, and no other is harmed") {
  const TemporaryFolder folder;
  write_file(folder / "in", "abcd");
  CHECK(swap_file(folder / "missing", folder / "in")
            .ends_with("missing\": No such file or directory"));
  CHECK(swap_file(folder.path(), folder / "in").ends_with("it is a folder; name a file"));
  CHECK(swap_file(folder / "in", folder / "." / "in")
            .ends_with("it is being read; choose another name for the output"));
  CHECK(swap_file(folder / "in", "/dev/full") ==
        "cannot write \"/dev/full\": No space left on device");
  CHECK(read_file(folder / "in") == "abcd");
}

TEST_CASE("a file writer takes single items too") {
  const TemporaryFolder folder;
  const std::string text = repeated("abc", 30'000);
  Runtime().run(pipeline(from(text), file_writer<char>(folder / "out")));
  CHECK(read_file(folder / "out") == text);
}

}  // namespace tagflow::testing
