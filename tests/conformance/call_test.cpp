#include <memory>
#include <stdexcept>

#include "conformance/fixture.hpp"

using namespace tagflow;
using namespace tagflow::testing;

TEST_CASE("a call takes rank 0's input, and returns the same value on every rank") {
  const auto numbers_below = [](int limit, int /*parts*/) { return count_to(limit); };
  const auto squares =
      scm(1, numbers_below, [](int n) { return n * n; }, [](std::vector<int> all) { return all; });
  const std::vector<int> result = call(runtime(), squares, 2000 + runtime().rank());
  CHECK(result.size() == 2000);
  CHECK(result.back() == 1999 * 1999);
}

TEST_CASE("a call can be made in a loop, with values that only move") {
  auto total = std::make_unique<int>(0);
  const auto increment = [](std::unique_ptr<int> number) {
    ++*number;
    return number;
  };
  for (int round = 0; round < 100; ++round) {
    total = call(runtime(), farm(increment), std::move(total));
  }
  CHECK(*total == 100);
}

TEST_CASE("a call throws its kernel's error on every rank") {
  const auto refuse = [](int /*n*/) -> int { throw std::runtime_error("no"); };
  CHECK_THROWS_WITH_AS(call(runtime(), stage("refuse", refuse), 1),
                       R"(node "refuse" failed at age 0 on rank 0: no)", Error);
}

TEST_CASE("a call whose result cannot reach the other ranks is refused") {
  static const int answer = 42;
  const auto point = [](int /*n*/) { return &answer; };
  if (runtime().ranks() == 1) {
    CHECK(call(runtime(), point, 0) == &answer);
  } else {
    CHECK_THROWS_WITH_AS(call(runtime(), point, 0), doctest::Contains("cannot cross ranks"), Error);
  }
}
