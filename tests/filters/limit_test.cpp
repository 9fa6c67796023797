#include <doctest/doctest.h>
#include <tagflow/filters.hpp>

#include <array>
#include <optional>
#include <vector>

namespace tagflow {

TEST_CASE("a branch that gets ahead of a dynamic one without bound ends the run") {
  using Page = std::array<char, 4096>;
  const auto swallow = stateless_filter<Page, Page>("swallow", {.pop = 1, .push = dynamic},
                                                    [](auto& in, auto& /*out*/) { in.skip(1); });
  const auto endless = [chunk = Items(std::vector<Page>(256))] { return std::optional(chunk); };
  const auto fan =
      split_join("fan", duplicate(), {swallow, identity_filter<Page>()}, round_robin());
  CHECK_THROWS_WITH_AS(
      Runtime().run(pipeline(endless, fan, [](const Items<Page>& /*none*/) {})),
      doctest::Contains(R"(over 256 MiB have piled up on the edge from the input to "fan join")"),
      Error);
}

TEST_CASE("a graph of thousands of filters, and a window of a million items, work") {
  const auto add_one = vector_filter<int, int>("add", {.pop = 1, .push = 1},
                                               [](auto& in, auto& out) { out.push(in.pop() + 1); });
  const std::vector<FilterGraph<int, int>> branches(2000, pipeline(add_one, add_one));
  constexpr int window = 1'000'000;
  const auto ends = vector_filter<int, int>("ends", {.pop = 1, .push = 1, .peek = window},
                                            [](auto& in, auto& out) {
                                              out.push(in.peek(window - 1) + in.peek(0));
                                              in.skip(1);
                                            });
  Runtime runtime;
  FilterModule module(runtime,
                      pipeline(split_join("fan", round_robin(), branches, round_robin()), ends));
  CHECK(module.call(std::vector(window - 1, 1)).empty());
  CHECK(module.call(std::vector(3, 10)) == Items(std::vector(3, 15)));
}

}  // namespace tagflow
