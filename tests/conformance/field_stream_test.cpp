// Fields among skeletons.

#include <functional>
#include <utility>

#include "conformance/field_fixture.hpp"

namespace tagflow::testing {
namespace {

/// Takes numbers, and gives the sum of each and the one before.
auto pair_sums(int fatal = -1) {
  FieldProgram program;
  const auto numbers = program.field<int>("numbers");
  const auto inlet =
      program.kernel("Take").take<int>().store(numbers(a)).body([](int item, int& number) {
        number = item;
      });
  const auto outlet =
      program.kernel("Give")
          .fetch(numbers(a - 1))
          .fetch(numbers(a))
          .give([fatal](int before, int number) { return before + throw_on(fatal)(number); });
  return as_stage(std::move(program), inlet, outlet);
}

/// Gives the powers of two modulo 1,000, without end.
auto powers() {
  FieldProgram program;
  const auto power = program.field<int>("power");
  program.kernel("Init").store(power(0)).body([](int& first) { first = 1; });
  program.kernel("Double").fetch(power(a)).store(power(a + 1)).body([](int number, int& next) {
    next = 2 * number % 1000;
  });
  const auto outlet =
      program.kernel("Give").fetch(power(a)).give([](int number) { return number; });
  return as_source(std::move(program), outlet);
}

TEST_CASE("fields can take a live stream and be in a group, but are no live source") {
  const Live timing{.deadline = std::chrono::hours(1), .period = std::chrono::microseconds(100)};
  Numbers sums;
  const Report report = runtime().run(
      pipeline(live(timing, from(count_to(50))), pair_sums(), collect(sums)), {"fields", 0.5});
  CHECK(sums.size() == on_rank_0(report.live.at(0).delivered - 1));
  CHECK(report.groups.at(0).name == "fields");
  CHECK_THROWS_AS(runtime().run(pipeline(live(timing, powers()), ignore)), UsageError);
}

TEST_CASE("fields are a stage, whose ages are the items that are not absent") {
  const auto is_even = [](int number) { return number % 2 == 0; };
  Numbers expected;
  for (int sum = 2; sum < 396; sum += 4) {
    expected.push_back(sum);
  }
  CHECK(results_of<int>(count_to(200), pipeline(farm(filter(is_even)), pair_sums())) ==
        on_rank_0(expected));
  CHECK(results_of<int>(Numbers(), pair_sums()).empty());
}

TEST_CASE("one system of fields may feed another, on any rank") {
  const Rank last = runtime().ranks() - 1;
  CHECK(results_of<int>(count_to(6), pipeline(on_rank(last, pair_sums()), pair_sums())) ==
        on_rank_0(Numbers{4, 8, 12, 16}));
}

TEST_CASE("fields are a sink, and an Array is an item like any other") {
  FieldProgram program;
  const auto rows = program.field<int, 1>("rows");
  const auto inlet = program.kernel("Take").take<Array<int, 1>>().store(rows(a)).body(
      [](const Array<int, 1>& item, Array<int, 1>& row) { row = item; });
  NumberRows ages;
  record(program, rows, ages);
  const auto count_up = [](int length) { return array_of(count_to(length)); };
  const Report report = runtime().run(
      pipeline(from(Numbers{2, 0, 900}), farm(count_up), as_sink(std::move(program), inlet)));
  CHECK(ages == on_rank_0(NumberRows{{0, 1}, {}, count_to(900)}));
  CHECK(report.ages == 3);
}

TEST_CASE("endless fields end when nothing reads their items any more") {
  GraphBuilder builder;
  Numbers sums;
  zip_with(std::plus<>(), builder.add(from(Numbers{0, 100, 200})), builder.add(powers())) |
      collect(sums);
  CHECK_FALSE(runtime().run(builder).cancelled);
  CHECK(sums == on_rank_0(Numbers{1, 102, 204}));
}

TEST_CASE("a failure before, in or after fields ends the run once the earlier items are through") {
  Numbers sums;
  CHECK(failure_of(
            pipeline(endless_count(), stage("before", throw_on(4)), pair_sums(), collect(sums)))
            .node() == "before");
  CHECK(std::exchange(sums, {}) == on_rank_0(Numbers{1, 3, 5}));
  CHECK(failure_of(pipeline(endless_count(), pair_sums(4), collect(sums))).node() == "Give");
  CHECK(std::exchange(sums, {}) == on_rank_0(Numbers{1, 3, 5}));
  CHECK(
      failure_of(pipeline(endless_count(), pair_sums(), stage("after", throw_on(7)), collect(sums)))
          .node() == "after");
  CHECK(std::exchange(sums, {}) == on_rank_0(Numbers{1, 3, 5}));
  CHECK(failure_of(pipeline(powers(), stage("after", throw_on(8)), collect(sums))).node() ==
        "after");
  CHECK(sums == on_rank_0(Numbers{1, 2, 4}));
}

TEST_CASE("a program that takes items cannot be run by itself") {
  FieldProgram program;
  static_cast<void>(program.kernel("Take").take<int>().body(&ignore));
  CHECK(std::string(failure_of(std::move(program)).what()).find("as_sink") != std::string::npos);
}

}  // namespace
}  // namespace tagflow::testing
