// What the fragments about skeletons take for granted, and what they must come to.
// Each page has a suite of its name, which runs on two ranks.

#include <doctest/doctest.h>
#include <tagflow/mpi.hpp>
#include <tagflow/tagflow.hpp>

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

namespace tagflow::testing {
namespace {

using Numbers = std::vector<int>;

int sum_of(const Numbers& numbers) {
  return std::reduce(numbers.begin(), numbers.end());
}

/// Only rank 0's sinks get anything.
void expect_on_rank_0(const Runtime& runtime, const Numbers& results, const Numbers& expected) {
  CHECK(results == (runtime.rank() == 0 ? expected : Numbers()));
}

TEST_CASE("a shared value is loaded once, and read anywhere" * doctest::test_suite("skeletons")) {
  using Picture = int;
  static int loads = 0;
  static constexpr auto read_weights = [](const std::string& /*file*/) { return 10 * ++loads; };
  static constexpr auto classify = [](int weight, Picture picture) { return weight * picture; };
  Runtime runtime;
  Numbers results;
  const auto pictures = from(Numbers{1, 2, 3});
  const auto print = collect(results);
#include "skeletons/shared-values.inc"
  expect_on_rank_0(runtime, results, {10, 20, 30});
  CHECK(loads == (runtime.rank() == 0 ? 1 : 0));
}

TEST_CASE("a frame meets the level that was made of it" * doctest::test_suite("graphs")) {
  const auto camera = from(std::vector<Numbers>{{1, 9, 2, 8}, {30, 30, 30, 70}});
  const auto rows_of = [](const Numbers& frame, int /*parts*/) { return frame; };
  const auto count_levels = [](int row) { return row; };
  const auto add_counts = sum_of;
  const auto mean_level = [](int sum) { return sum / 4; };
  const auto rows_with_level = [](const std::tuple<Numbers, int>& item, int /*parts*/) {
    Numbers rows = std::get<Numbers>(item);
    for (int& row : rows) {
      row -= std::get<int>(item);
    }
    return rows;
  };
  const auto binarize = [](int row) { return row > 0 ? 1 : 0; };
  const auto join_rows = sum_of;
  Runtime runtime;
  Numbers bright_rows;
  const auto show = collect(bright_rows);
#include "graphs/top.inc"
  expect_on_rank_0(runtime, bright_rows, {2, 1});
}

#include "graphs/a-new-skeleton.inc"

TEST_CASE("a new skeleton keeps the cheaper result" * doctest::test_suite("graphs")) {
  const auto lesser = better_of(std::identity(), std::negate(), [](int x) { return x * 2; });
  Runtime runtime;
  CHECK(call(runtime, farm(lesser), 3) == -3);
  CHECK(call(runtime, farm(lesser), -3) == -6);
}

TEST_CASE("a live source accounts for all its items" * doctest::test_suite("realtime")) {
  const auto camera = from(Numbers{1, 2, 3});
  const auto detect = std::negate();
  const auto show = [](int /*item*/) {};
  Runtime runtime;
#include "realtime/top.inc"
  CHECK(report.live.at(0).delivered + report.live.at(0).dropped == 3);
}

TEST_CASE("each item gets the best result or the fallback" * doctest::test_suite("realtime")) {
  using namespace std::chrono_literals;
  const auto frames = from(Numbers{1, 2});
  const auto split = [](int frame, int parts) {
    return Numbers(static_cast<std::size_t>(parts), frame);
  };
  const auto search_fully = [](int part) { return part; };
  const auto merge = sum_of;
  const auto search_roughly = [](int frame) { return 8 * frame; };
  Numbers results;
  const auto write = collect(results);
  const auto program =
#include "realtime/a-fallback.inc"
      ;
  Runtime runtime;
  const DeadlineReport race = runtime.run(program).deadlines.at(0);
  CHECK(race.best + race.fallbacks == 2);
  expect_on_rank_0(runtime, results, {8, 16});
}

TEST_CASE("programs and streams run in their groups" * doctest::test_suite("realtime")) {
  const auto camera = from(Numbers{1, 2, 3});
  const auto& files = camera;
  const auto track = std::negate();
  const auto& compress = track;
  const auto show = [](int /*item*/) {};
  const auto& store = show;
  const auto transcode = pipeline(files, store);
  const Live timing{.deadline = std::chrono::seconds(1)};
  Runtime runtime;
#include "realtime/shares.inc"
  CHECK(video.wait().groups.at(0).name == "video");
  CHECK(others.wait().groups.size() == 2);
}

TEST_CASE("a runtime joins the ranks of its host program" * doctest::test_suite("running")) {
  MPI_Init(nullptr, nullptr);
  {
    MPI_Comm communicator = MPI_COMM_WORLD;
    const auto skeleton = data_farm(std::negate(), 0, std::plus());
    const Numbers input{1, 2, 3};
#include "running/inside-a-program-that-uses-mpi.inc"
    CHECK(result == -6);
    CHECK(runtime.ranks() == 2);
  }
  MPI_Finalize();
}

TEST_CASE("a stage labels its firing" * doctest::test_suite("tracing")) {
  static constexpr auto parse = [](const std::string& path) { return path.size(); };
  const auto decode =
#include "tracing/what-is-recorded.inc"
      Runtime runtime({.trace = "labelled.trace"});
  CHECK(call(runtime, decode, std::string("7.jpg")) == 5);
}

using Row = std::string;

std::string to_csv(const Row& row) {
  return row + '\n';
}

#include "long-jobs/what-is-saved.inc"

struct SpotDetector {
  Row operator()(const std::string& picture) const {
    if (picture == "torn") {
      throw std::runtime_error("bad");
    }
    return picture + ",1";
  }
};

struct Results : Table {
  Results(const std::string& table, const std::string& /*bad_list*/) : Table(table) {}
};

TEST_CASE("a job that can be saved goes on past a bad item" * doctest::test_suite("long-jobs")) {
  const std::string folder = "whole";
  const std::string table = "scores.csv";
  const std::string bad_list;
  const auto pictures_in = [](const std::string& name) { return std::vector<Row>{"torn", name}; };
  const auto list_as_bad = [](const std::string& picture, const Error& error) {
    return picture + "," + error.reason();
  };
  Runtime runtime({.checkpoint = "scores.checkpoint"});
#include "long-jobs/top.inc"
  std::string text;
  std::getline(std::ifstream(table), text, '\0');
  CHECK(text == "name,score\ntorn,bad\nwhole,1\n");
}

#include "tutorial/a-type-of-your-own.inc"

TEST_CASE("a struct can cross ranks, and tells its size" * doctest::test_suite("tutorial")) {
  const auto turn = [](Tile tile) {
    tile.pixels.push_back(static_cast<std::uint8_t>(tile.left + tile.top));
    return tile;
  };
  Runtime runtime;
  const Tile tile = call(runtime, on_rank(1, turn), Tile{.left = 2, .top = 3, .pixels = {7}});
  CHECK(tile.pixels == std::vector<std::uint8_t>{7, 5});
  CHECK(byte_size(tile) == sizeof(Tile) + 2);
}

}  // namespace
}  // namespace tagflow::testing
