#include <doctest/doctest.h>
#include <tagflow/filters.hpp>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tagflow {

using namespace filters;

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

TEST_CASE("single items that grow a great deal are not all in memory at once") {
  const auto alive = std::make_shared<int>();
  struct Large {
    std::shared_ptr<int> mark;
    std::vector<char> bytes = std::vector<char>(1 << 20);

    std::size_t byte_size() const { return bytes.size(); }
  };
  const auto grow =
      stateless_filter<int, Large>("grow", {.pop = 1, .push = 1}, [&alive](auto& in, auto& out) {
        in.skip(1);
        out.push({alive});
      });
  long most = 0;
  const auto note = [&](const Large& /*item*/) { most = std::max(most, alive.use_count()); };
  Runtime({.workers = 2}).run(pipeline(from(std::vector(3000, 0)), grow, note));
  CHECK(most < 1000);
}

TEST_CASE("a firing that takes millions of items is not tried again for each few") {
  int tries = 0;
  const auto line = stateless_filter<char, int>("line", {.pop = dynamic, .push = 1},
                                                [&tries](auto& in, auto& out) {
                                                  ++tries;
                                                  int length = 0;
                                                  for (; in.pop() != '\n'; ++length) {
                                                  }
                                                  out.push(length);
                                                });
  Runtime runtime;
  CHECK(FilterModule(runtime, line).call(std::string(8'000'000, 'x') + '\n') ==
        Items(std::vector{8'000'000}));
  CHECK(tries < 12);
}

TEST_CASE("a graph of thousands of filters, and a window of a million items, work") {
  const auto add_one = simd_filter<int, int>("add", {.pop = 1, .push = 1},
                                             [](auto& in, auto& out) { out.push(in.pop() + 1); });
  const std::vector<FilterGraph<int, int>> branches(2000, pipeline(add_one, add_one));
  constexpr int window = 1'000'000;
  const auto ends =
      simd_filter<int, int>("ends", {.pop = 1, .push = 1, .peek = window}, [](auto& in, auto& out) {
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
