#include "protocol/window.hpp"

#include <doctest/doctest.h>

#include <vector>

using namespace tagflow;
using namespace tagflow::detail;

namespace {

constexpr Port sink{2};

/// A source, a farm and a sink.
WindowShape farm_on(std::vector<int> workers) {
  return {.workers = std::move(workers),
          .readers = {sink},
          .serial_nodes = 2,
          .exits = 1,
          .most_ages = 100,
          .most_bytes = 1'000'000};
}

std::vector<Rank> fill(Window& window, std::uint64_t bytes = 1) {
  std::vector<Rank> homes;
  while (window.has_credit()) {
    homes.push_back(window.open(1, bytes));
  }
  return homes;
}

/// Lets every age but those before `first_done` leave its home at once, and none reach the sink.
Age widest(Window& window, Age first_done, std::uint64_t result_bytes = 1) {
  while (window.has_credit()) {
    const Age age = window.opened();
    const Rank home = window.open(1, 1);
    if (age >= first_done) {
      window.on(home, Credit{.age = age, .bytes = result_bytes});
    }
  }
  return window.opened();
}

}  // namespace

TEST_CASE("ages go to ranks in proportion to their workers, the source's rank first") {
  Window window(farm_on({1, 2}));
  CHECK(fill(window) == std::vector<Rank>{0, 1, 1, 0, 1, 1, 0, 1});
}

TEST_CASE("the next age goes to the rank that returned a credit") {
  Window window(farm_on({1, 1}));
  fill(window);
  CHECK_FALSE(window.others_want_work());
  window.on(1, Credit{.age = 1});
  CHECK(window.others_want_work());
  CHECK(fill(window) == std::vector<Rank>{1});
}

TEST_CASE("once under way, the source's rank queues up ages only after the others have") {
  Window window(farm_on({1, 1}));
  window.on(window.open(1, 1), Credit{.age = 0});
  window.on(0, Consumed{.reader = sink, .ages = 1});
  CHECK(fill(window) == std::vector<Rank>{0, 1, 1, 1, 0, 0});
}

TEST_CASE("the window stays narrow before a slow sink, and widens behind a slow item") {
  Window before_slow_sink(farm_on({2}));
  CHECK(widest(before_slow_sink, 0) == 7);
  Window behind_slow_item(farm_on({2}));
  CHECK(widest(behind_slow_item, 1) == 100);
}

TEST_CASE("behind a slow item, results pile up to 4 MiB a worker") {
  WindowShape shape = farm_on({2});
  shape.most_bytes = SIZE_MAX;
  Window window(shape);
  CHECK(widest(window, 1, 256 << 10) == 32);
}

TEST_CASE("the byte budget narrows the window, but never below one age") {
  Window some(farm_on({8}));
  CHECK(fill(some, 300'000).size() == 3);
  Window huge(farm_on({8}));
  CHECK(fill(huge, 5'000'000).size() == 1);
  huge.on(0, Consumed{.reader = sink, .ages = 1});
  CHECK(huge.has_credit());
}

TEST_CASE("with no concurrent work, large items get a place at each serial node, and one spare") {
  WindowShape shape = farm_on({1, 1});
  shape.exits = 0;
  shape.most_bytes = SIZE_MAX;
  Window window(shape);
  CHECK(fill(window, 100'000'000).size() == 3);
}

TEST_CASE("results count against the byte budget, however small the items were") {
  Window window(farm_on({8}));
  window.on(window.open(1, 4), Credit{.age = 0, .bytes = 600'000});
  CHECK_FALSE(window.has_credit());
}

TEST_CASE("an age retires when the slowest sink has consumed it, whatever the order of the news") {
  WindowShape shape = farm_on({4});
  shape.readers = {{2}, {3}};
  Window window(shape);
  fill(window);
  window.on(0, Consumed{.reader = {2}, .ages = 5});
  window.on(0, Consumed{.reader = {3}, .ages = 3});
  window.on(0, Consumed{.reader = {3}, .ages = 2});
  CHECK(window.retired() == 3);
}

TEST_CASE("an age whose kernel waits makes room for another on its rank") {
  Window window(farm_on({1, 1}));
  fill(window);
  window.on(1, KernelsWaiting{.count = 2});
  CHECK(fill(window) == std::vector<Rank>{1, 1});
}

TEST_CASE("a rank that runs dry on all its credit gets more, unless its items are large") {
  for (const std::uint64_t bytes : {1'000U, 2'000'000U}) {
    WindowShape shape = farm_on({1, 1});
    shape.most_bytes = SIZE_MAX;
    Window window(shape);
    fill(window, bytes);
    for (const Age age : {1U, 3U, 5U}) {
      window.on(1, Credit{.age = age});
    }
    CHECK(fill(window, bytes).size() == (bytes == 1'000 ? 4 : 3));
  }
}
