#include <functional>
#include <list>
#include <ranges>
#include <set>
#include <span>
#include <sstream>
#include <string>

#include "conformance/fixture.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace std::chrono_literals;

namespace {

int twice(int number) {
  return 2 * number;
}

/// `number` consecutive letters, so that the parts of an item differ in content and in count.
std::vector<std::string> letters(int number, int /*parts*/) {
  std::vector<std::string> parts;
  for (const int i : count_to(number)) {
    parts.emplace_back(1, static_cast<char>('a' + i));
  }
  return parts;
}

std::string concatenate(const std::vector<std::string>& parts) {
  return std::accumulate(parts.begin(), parts.end(), std::string());
}

}  // namespace

TEST_CASE("a farm gives a plain loop's results for a stream of any length") {
  for (const int length : {0, 1, 2, 1000}) {
    std::vector<int> results;
    const Report report =
        runtime().run(pipeline(from(count_to(length)), farm(twice), collect(results)));
    std::vector<int> expected = count_to(length);
    std::ranges::transform(expected, expected.begin(), twice);
    CHECK(results == on_rank_0(expected));
    CHECK(report.ages == length);
  }
}

TEST_CASE("a farm keeps stream order when its workers finish backwards") {
  const auto later_is_faster = [](int number, Firing& firing) {
    firing.sleep_for((5 - (number % 5)) * 1ms);
    return number;
  };
  std::vector<int> results;
  runtime().run(pipeline(from(count_to(30)), farm(later_is_faster), collect(results)));
  CHECK(results == on_rank_0(count_to(30)));
}

TEST_CASE("stages in a pipeline hold state and see ages in order, between farms too") {
  const auto running_sum = [sum = 0]() {
    return [total = sum](int n) mutable { return total += n; };
  };
  std::vector<int> results;
  runtime().run(pipeline(from(count_to(100)), running_sum(), farm(twice), running_sum(),
                         farm(twice), running_sum(), collect(results)));

  std::vector<int> expected = count_to(100);
  for (int pass = 0; pass < 3; ++pass) {
    std::partial_sum(expected.begin(), expected.end(), expected.begin());
  }
  std::ranges::transform(expected, expected.begin(), [](int n) { return 4 * n; });
  CHECK(results == on_rank_0(expected));
}

TEST_CASE("an scm merges in the order of its parts, of which there may be none") {
  const auto first_is_slowest = [](const std::string& part, Firing& firing) {
    firing.sleep_for(part == "a" ? 2ms : 0ms);
    return part;
  };
  std::vector<std::string> results;
  runtime().run(pipeline(from(std::vector{3, 0, 1, 5}),
                         scm(4, letters, first_is_slowest, concatenate), collect(results)));
  CHECK(results == on_rank_0(std::vector<std::string>{"abc", "", "a", "abcde"}));
}

TEST_CASE("skeletons nest, and each instruction's tag is its path") {
  const auto copies = [](int number, int parts) {
    return std::vector<int>(static_cast<std::size_t>(parts), number);
  };
  const auto spell_tag = [](int /*number*/, Firing& firing) {
    return to_string(firing.tag()) + ";";
  };
  const auto inner = scm(2, copies, farm(pipeline(twice, spell_tag)), concatenate);
  std::vector<std::string> results;
  runtime().run(pipeline(pipeline(from(count_to(2)), farm(scm(2, copies, inner, concatenate))),
                         collect(results)));
  CHECK(results == on_rank_0(std::vector<std::string>{
                       "age 0 [0][0];age 0 [0][1];age 0 [1][0];age 0 [1][1];",
                       "age 1 [0][0];age 1 [0][1];age 1 [1][0];age 1 [1][1];"}));
}

TEST_CASE("an scm's parts may be views of its item") {
  using Quartet = std::array<int, 4>;
  const auto halves = [](const Quartet& item, int /*parts*/) {
    return std::vector{std::span<const int>(item).first(2), std::span<const int>(item).last(2)};
  };
  const auto product = [](std::span<const int> half) { return half[0] * half[1]; };
  const auto difference = [](const std::vector<int>& products) {
    return products[0] - products[1];
  };
  std::vector<int> results;
  runtime().run(pipeline(from(std::vector<Quartet>{{2, 3, 4, 5}, {9, 9, 1, 1}}),
                         scm(2, halves, product, difference), collect(results)));
  CHECK(results == on_rank_0(std::vector{-14, 80}));
  CHECK_THROWS_AS(scm(0, halves, product, difference), UsageError);
}

TEST_CASE("a fold of floats matches a plain loop bit for bit") {
  const auto term = [](int n) { return (n % 2 == 0 ? 1e6F : 1e-2F) / static_cast<float>(n + 1); };
  float expected = 0;
  for (const int n : count_to(500)) {
    expected += term(n);
  }
  float total = 0;
  runtime().run(pipeline(from(count_to(500)), farm(term), fold(total, std::plus())));
  CHECK(total == on_rank_0(expected));
}

TEST_CASE("bare and generic callables serve as source, stage and sink") {
  std::string text;
  const Report report = runtime().run(
      pipeline([n = 0]() mutable { return n < 3 ? std::optional(++n) : std::nullopt; },
               [](const auto& n) { return n * n; }, farm([](auto n) { return std::to_string(n); }),
               [&text](const std::string& word) { text += word; }));
  CHECK(text == on_rank_0(std::string("149")));
  std::vector<std::string> names;
  std::ranges::transform(report.nodes, std::back_inserter(names), &NodeReport::name);
  CHECK(names == std::vector<std::string>{"source", "stage", "stage#2", "sink"});
}

TEST_CASE("a skeleton is a value, so each run starts from the same state") {
  std::vector<int> results;
  const auto program =
      pipeline(from(count_to(3)), [sum = 10](int n) mutable { return sum += n; }, collect(results));
  runtime().run(program);
  runtime().run(program);
  CHECK(results == on_rank_0(std::vector{10, 11, 13, 10, 11, 13}));
}

TEST_CASE("from reads any input range, and leaves a named container as it was") {
  std::list<std::string> words{"pear", "apple", "pear"};
  std::set<std::string> distinct;
  runtime().run(pipeline(from(words), collect(distinct)));
  runtime().run(pipeline(from(words | std::views::reverse), collect(distinct)));
  CHECK(distinct == on_rank_0(std::set<std::string>{"apple", "pear"}));
  CHECK(words == std::list<std::string>{"pear", "apple", "pear"});

  std::istringstream text("0 1 2");
  std::vector<int> numbers;
  runtime().run(pipeline(from(std::views::istream<int>(text)), collect(numbers)));
  runtime().run(pipeline(from(std::views::iota(3, 5)), collect(numbers)));
  CHECK(numbers == on_rank_0(count_to(5)));
}
