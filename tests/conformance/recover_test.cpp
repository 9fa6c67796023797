#include <optional>
#include <string>

#include "conformance/fixture.hpp"

namespace tagflow::testing {
namespace {

int refuse_sevens(int number) {
  if (number % 7 == 0) {
    throw std::runtime_error("bad item " + std::to_string(number));
  }
  return number;
}

int give_minus_one(int /*item*/, const Error& /*error*/) {
  return -1;
}

std::vector<int> with_sevens_as(std::optional<int> substitute, int length) {
  std::vector<int> numbers;
  for (const int number : count_to(length)) {
    if (number % 7 != 0 || substitute) {
      numbers.push_back(number % 7 != 0 ? number : substitute.value_or(0));
    }
  }
  return numbers;
}

TEST_CASE("a substitute takes the place of a failed item, and the report counts it") {
  std::vector<int> results;
  const auto body = pipeline(refuse_sevens, [](int number) { return number; });
  const Report report =
      runtime().run(pipeline(from(count_to(700)), recover(body, give_minus_one), collect(results)));
  CHECK(results == on_rank_0(with_sevens_as(-1, 700)));
  CHECK(report.recovered == 100);
  CHECK(report.ages == 700);
}

TEST_CASE("with no substitute, the item is absent") {
  const auto give_nothing = [](int /*item*/, const Error& /*error*/) {};
  const auto keep_zero = [](int item, const Error& /*error*/) {
    return item == 0 ? std::optional(item) : std::nullopt;
  };
  std::vector<int> expected = with_sevens_as(std::nullopt, 50);
  CHECK(results_of<int>(count_to(50), farm(recover(refuse_sevens, give_nothing))) ==
        on_rank_0(expected));
  expected.insert(expected.begin(), 0);
  CHECK(results_of<int>(count_to(50), recover(refuse_sevens, keep_zero)) == on_rank_0(expected));
}

TEST_CASE("the handler gets the whole item, and the error that the run would have thrown") {
  const auto split = [](int item, int parts) {
    std::vector<int> numbers = count_to(parts);
    std::ranges::transform(numbers, numbers.begin(), [item](int part) { return item + part; });
    return numbers;
  };
  const auto merge = [](const std::vector<int>& /*parts*/) { return std::string("whole"); };
  const auto describe = [](int item, const Error& error) {
    return std::to_string(item) + ": " + error.node() + ", " +
           to_string(error.tag().value_or(Tag())) + ", " + error.reason();
  };
  const auto body = scm(16, split, stage("check", refuse_sevens), merge);
  const std::vector<std::string> expected{"1: check, age 0 [6], bad item 7",
                                          "12: check, age 1 [2], bad item 14"};
  CHECK(results_of<std::string>(std::vector{1, 12}, recover(body, describe)) ==
        on_rank_0(expected));
}

TEST_CASE("a failure is recovered from inside a loop, a fold and a part") {
  const auto step = [](int number) { return refuse_sevens(number) + 1; };
  const auto loop = loop_while([](int number) { return number % 5 != 0; }, step);
  CHECK(results_of<int>(std::vector{1, 6, 8, 13}, recover(loop, give_minus_one)) ==
        on_rank_0(std::vector{5, -1, 10, -1}));

  const std::vector<std::vector<int>> lists{{1, 2}, {3, 7, 14}, {}};
  const auto give_zero = [](const std::vector<int>& /*list*/, const Error& /*error*/) { return 0; };
  CHECK(results_of<int>(lists, recover(data_farm(refuse_sevens, 10, std::plus()), give_zero)) ==
        on_rank_0(std::vector{13, 0, 10}));
  CHECK(results_of<int>(lists, data_farm(recover(refuse_sevens, give_minus_one), 10,
                                         std::plus())) == on_rank_0(std::vector{13, 11, 10}));
}

TEST_CASE("what a handler throws goes to the recover around it, or fails the run") {
  const auto picky =
      stage("picky", [](int item, const Error& /*error*/) { return throw_on(14)(item); });
  const auto inner = recover(refuse_sevens, picky);
  CHECK(results_of<int>(std::vector{7, 14, 15}, recover(inner, give_minus_one)) ==
        on_rank_0(std::vector{7, -1, 15}));
  const Error error = failure_of(pipeline(from(count_to(30)), inner, ignore));
  CHECK(error.node() == "picky");
  CHECK(error.reason() == "bad item 14");
}

TEST_CASE("a failure before the body, or of its factory, is not recovered from") {
  CHECK(failure_of(pipeline(from(count_to(30)), stage("early", throw_on(9)),
                            recover(refuse_sevens, give_minus_one), ignore))
            .node() == "early");
  const auto load = []() -> std::identity { throw std::runtime_error("no model"); };
  CHECK(failure_of(pipeline(from(count_to(30)), recover(per_worker(load), give_minus_one), ignore))
            .reason() == "no model");
}

}  // namespace
}  // namespace tagflow::testing
