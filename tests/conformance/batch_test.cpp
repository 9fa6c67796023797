// Streams of quick items, which travel in batches unless the way of running rules that out.

#include <chrono>
#include <future>
#include <optional>
#include <ranges>

#include "conformance/fixture.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace std::chrono_literals;

namespace {

int long_length() {
  return overlaps_ages() ? 20'000 : 300;
}

/// It lies in the middle of a batch more often than not.
int odd_one() {
  return (long_length() / 2) + 37;
}

template <class Body>
void check_failure_in_mid_stream(Body body) {
  std::vector<int> results;
  const Error error = failure_of(pipeline(endless_count(), std::move(body), collect(results)));
  CHECK(error.tag() == Tag{.age = static_cast<Age>(odd_one())});
  CHECK((results == on_rank_0(count_to(odd_one()))));
}

/// The odd one cannot be saved, or is loaded short of its end.
template <bool fails_to_save>
struct Brittle {
  int number = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(number);
    if (Archive::is_saving::value && number == odd_one()) {
      archive(fails_to_save ? throw_on(number)(number) : number);
    }
  }
};

template <bool fails_to_save>
Skeleton auto to_rank_1_as_brittle() {
  using Item = Brittle<fails_to_save>;
  return pipeline(on_rank(0, [](int number) { return Item{number}; }),
                  on_rank(1, [](Item item) { return item.number; }));
}

}  // namespace

TEST_CASE("each item of a batch has its own age and its own index") {
  const auto age_of = [](int /*number*/, Firing& firing) { return static_cast<int>(firing.age()); };
  const std::vector<int> numbers = count_to(long_length());
  CHECK((results_of<int>(numbers, pipeline(farm(age_of), age_of)) == on_rank_0(numbers)));

  const auto is_in_place = [](int number, Firing& firing) {
    return firing.tag() == Tag{.path = {Index{number}}} ? 1 : 0;
  };
  CHECK(call(runtime(), data_farm(is_in_place, 0, std::plus()), numbers) == long_length());
}

TEST_CASE("a failure within a batch names its own age, and all before it reach the sink") {
  check_failure_in_mid_stream(throw_on(odd_one()));
  check_failure_in_mid_stream(farm(throw_on(odd_one())));
  check_failure_in_mid_stream(pipeline(
      flat_map([](int number) { return std::views::iota(100 * number, 100 * (number + 1)); }),
      farm(throw_on(odd_one()))));
}

TEST_CASE("so does a value within a batch that cannot cross ranks") {
  if (runtime().ranks() > 1) {
    check_failure_in_mid_stream(to_rank_1_as_brittle<true>());
    check_failure_in_mid_stream(to_rank_1_as_brittle<false>());
  }
}

TEST_CASE("a source that fails has all its earlier items consumed") {
  std::vector<int> results;
  const auto count = [next = 0]() mutable { return std::optional(throw_on(odd_one())(next++)); };
  const Error error = failure_of(pipeline(count, farm(std::identity()), collect(results)));
  CHECK(error.tag() == Tag{.age = static_cast<Age>(odd_one())});
  CHECK((results == on_rank_0(count_to(odd_one()))));
}

TEST_CASE("a zip pairs the items of streams whose batches differ") {
  const auto in_sevens = [](int number) { return std::views::iota(7 * number, 7 * (number + 1)); };
  std::vector<int> differences;
  GraphBuilder graph;
  auto whole = graph.add(from(count_to(long_length())));
  auto pieced = graph.add(pipeline(endless_count(), flat_map(in_sevens)));
  zip_with(std::minus(), whole, pieced) | collect(differences);
  runtime().run(graph);
  CHECK((differences == on_rank_0(std::vector<int>(static_cast<std::size_t>(long_length())))));
}

TEST_CASE("an unordered farm loses no item of a batch, and passes on none that was filtered out") {
  const auto is_even = [](int number) { return number % 2 == 0; };
  std::vector<int> results =
      results_of<int>(count_to(long_length()), unordered_farm(filter(is_even)));
  std::ranges::sort(results);
  std::vector<int> expected = count_to(long_length());
  std::erase_if(expected, std::not_fn(is_even));
  CHECK((results == on_rank_0(expected)));
}

TEST_CASE("the items of a burst reach the sink while their source is blocked" *
          doctest::test_suite("live")) {
  // Only a test may make one function wait for another.
  std::promise<void> consumed;
  bool has_waited_in_vain = false;
  const auto burst = [&, next = 0]() mutable -> std::optional<int> {
    if (next == odd_one()) {
      has_waited_in_vain = consumed.get_future().wait_for(20s) == std::future_status::timeout;
      return std::nullopt;
    }
    return next++;
  };
  const auto note_last = [&consumed](int number) {
    if (number == odd_one() - 1) {
      consumed.set_value();
    }
  };
  runtime().run(pipeline(burst, farm(std::identity()), note_last));
  CHECK_FALSE(has_waited_in_vain);
}
