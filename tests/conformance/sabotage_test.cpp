// A throw at every node and tag of a program in turn, and values that do not survive the wire.

#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "conformance/fixture.hpp"

using namespace tagflow;
using namespace tagflow::testing;

namespace {

using Spot = std::pair<std::string, Tag>;

/// Notes every spot that a run passes, or throws at one.
struct Saboteur {
  std::optional<Spot> target{};
  std::set<Spot> passed{};

  /// A named stage that does so before it calls `function`.
  template <class... Arguments, class Function>
  auto at(const char* name, Function function) {
    // NOLINTNEXTLINE(performance-unnecessary-value-param): they are moved on.
    return stage(name, [this, name, function](Arguments... arguments, Firing& firing) {
      const Spot spot{name, firing.tag()};
      if (!target) {
        passed.insert(spot);
      } else if (spot == *target) {
        throw std::runtime_error("planted");
      }
      return function(std::move(arguments)...);
    });
  }
};

struct Number {
  int value = 0;
  Counted counted{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(value);
  }
};

using Numbers = std::vector<Number>;

Numbers two_smaller(const Number& number) {
  Numbers smaller(2);
  smaller[0].value = number.value - 1;
  smaller[1].value = number.value - 2;
  return smaller;
}

Number add_two(const Number& total, const Number& number) {
  return {total.value + number.value};
}

Number add_all(const Numbers& numbers) {
  return std::accumulate(numbers.begin(), numbers.end(), Number(), add_two);
}

/// Each function that a skeleton can have, and its sink gets one item for each of the source's.
auto every_skeleton(Saboteur& saboteur, std::vector<int>& results) {
  const auto change = [&saboteur](const char* name, int step) {
    return saboteur.at<Number>(name, [step](Number number) { return Number{number.value + step}; });
  };
  const auto below = [&saboteur](const char* name, int limit) {
    return saboteur.at<const Number&>(name, [limit](const Number& n) { return n.value < limit; });
  };
  const auto split = [](const Number& number, int /*parts*/) { return two_smaller(number); };
  const auto tree = task_farm(below("trivial", 2), change("solve", 1),
                              saboteur.at<const Number&>("divide", two_smaller),
                              saboteur.at<Numbers>("combine", add_all));
  const auto rounds = loop_while(below("go on", 1),
                                 branch(below("choose", 0), change("then", 1), change("else", 1)));
  const auto remember = [](std::pair<int, Number> pair) {
    return std::pair(pair.first + 1, std::move(pair.second));
  };
  const auto one = [](Number number) {
    Numbers numbers;
    numbers.push_back(std::move(number));
    return numbers;
  };
  return pipeline(from(count_to(3)), saboteur.at<int>("make", [](int n) { return Number{n + 1}; }),
                  filter(below("keep", 100)),
                  scm(2, saboteur.at<const Number&, int>("split", split), pipeline(rounds, tree),
                      saboteur.at<Numbers>("merge", add_all)),
                  flat_map(saboteur.at<Number>("expand", one)),
                  itermem(0, saboteur.at<std::pair<int, Number>>("remember", remember)),
                  farm(two_smaller),
                  data_farm(change("compute", 0), deferred([] { return Number(); }),
                            saboteur.at<Number, Number>("add", add_two)),
                  &Number::value, collect(results));
}

/// Writes a number where it reads a length.
struct Liar {
  template <class Archive>
  void save(Archive& archive) const {
    archive(std::uint64_t{1} << 40U);
  }

  template <class Archive>
  void load(Archive& archive) {
    archive(claimed);
  }

  std::vector<double> claimed;
};

}  // namespace

TEST_CASE("a throw at every node and tag in turn is the error of every rank, and keeps no value") {
  Saboteur scout;
  std::vector<int> expected;
  Runtime({.sequential = true}).run(every_skeleton(scout, expected));
  const std::set<Spot> spots = from_rank_0(scout.passed);
  CHECK(spots.size() > 60);
  for (const Spot& spot : spots) {
    INFO(spot.first, " at ", spot.second);
    Saboteur saboteur{.target = spot};
    std::vector<int> results;
    const Error error = failure_of(every_skeleton(saboteur, results));
    CHECK(Counted::alive == 0);
    CHECK(error.node() == spot.first);
    CHECK(error.tag() == spot.second);
    CHECK(error.what() == from_rank_0(std::string(error.what())));
    CHECK(std::ranges::equal(results, expected | std::views::take(on_rank_0(spot.second.age))));
  }
}

TEST_CASE("of many failures in one age, the first by node and then by index is reported") {
  const auto fail_from = [](int first) {
    return [first](int number) { return number < first ? number : throw_on(number)(number); };
  };
  const auto body = pipeline(stage("first", fail_from(400)), stage("second", fail_from(2)));
  CHECK_THROWS_WITH(call(runtime(), data_farm(body, 0, std::plus()), count_to(1000)),
                    doctest::Contains(R"("first" failed at age 0 [400])"));
}

TEST_CASE("a value that arrives damaged fails the run, and takes no memory") {
  const auto make = on_rank(runtime().ranks() - 1, stage("make", [](int /*n*/) { return Liar(); }));
  const Error error = failure_of(pipeline(from(count_to(3)), make, [](const Liar& /*liar*/) {}));
  CHECK(error.reason().starts_with("its result could not be received") == (runtime().ranks() > 1));
}
