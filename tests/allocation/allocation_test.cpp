#include <doctest/doctest.h>
#include <tagflow/tagflow.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <ranges>
#include <utility>
#include <vector>

#include "allocation/counting_new.hpp"

using namespace tagflow;

namespace {

constexpr int warm_up = 20'000;
constexpr int measured = 100'000;

/// The pools still grow whenever batches take a new size or the window a new width, however long
/// the stream.
constexpr std::uint64_t growth = measured / 20;

/// What the workers allocate while `body` passes the `measured` items.
template <class Body>
std::uint64_t allocations_in(Body body, const Options& options) {
  std::vector<std::uint64_t> first_seen(64);
  std::vector<std::uint64_t> last_seen(64);
  const auto look = [&](const auto& /*item*/, Firing& firing) {
    const auto worker = static_cast<std::size_t>(firing.worker());
    last_seen[worker] = testing::allocations_of_this_thread();
    if (firing.age() < warm_up || first_seen[worker] == 0) {
      first_seen[worker] = last_seen[worker];
    }
  };
  Runtime runtime(options);
  runtime.run(pipeline(from(std::views::iota(0, warm_up + measured)), std::move(body), look));
  std::uint64_t allocations = 0;
  for (std::size_t worker = 0; worker < last_seen.size(); ++worker) {
    allocations += last_seen[worker] - first_seen[worker];
  }
  return allocations;
}

/// `vectors` is how many of them the skeleton's functions pass for each item.
template <class Body>
void check_allocations(const Body& body, std::uint64_t vectors = 0) {
  for (const Options& options :
       {Options{.workers = 1}, Options{.workers = 1, .batch = 1, .fusion = false},
        Options{.workers = 2, .window = 64}}) {
    const std::uint64_t allocations = allocations_in(body, options);
    CHECK(allocations <= (vectors * measured) + growth);
    // That the vectors are counted shows that the count works.
    CHECK(allocations >= vectors * measured / 10);
  }
}

int next(int number) {
  return number + 1;
}

bool is_odd(int number) {
  return number % 2 == 1;
}

int add_up(const std::vector<int>& parts) {
  return parts.front() + parts.back();
}

}  // namespace

TEST_CASE("stages, farms, filters, branches and loops allocate nothing for a token") {
  check_allocations(pipeline(next, farm(next), branch(is_odd, next, next),
                             farm(branch(is_odd, next, next)), loop_while(is_odd, next)));
  check_allocations(farm(filter(is_odd)));
}

TEST_CASE("nor do joins, state, an unordered farm, or values too large to lie inline") {
  const auto diamond =
      make_skeleton([](auto item) { return zip_with(std::plus(), item | next, item | next); });
  const auto total = [](std::pair<long, int> both) {
    return std::pair(both.first + 1, both.second);
  };
  const auto widen = [](int number) { return std::array<int, 50>{number}; };
  check_allocations(pipeline(diamond, unordered_farm(diamond), itermem(0L, total), farm(widen)));
}

TEST_CASE("an scm and a task farm allocate only the vectors that their functions pass") {
  const auto split = [](int number, int /*parts*/) { return std::vector{number, number}; };
  check_allocations(scm(2, split, next, add_up), 2);
  const auto is_leaf = [](int number) { return number < 0; };
  const auto divide = [](int /*number*/) { return std::vector{-1, -2}; };
  check_allocations(task_farm(is_leaf, next, divide, add_up), 2);
}
