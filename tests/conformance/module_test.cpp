#include <tagflow/fields.hpp>

#include <array>
#include <atomic>
#include <chrono>
#include <ranges>
#include <string>
#include <thread>
#include <vector>

#include "conformance/filter_fixture.hpp"

namespace tagflow::testing {
namespace {

auto summing() {
  return stage("sum", [total = 0](int item) mutable { return total += item; });
}

template <class In, class Out>
std::vector<Out> pull_all(Module<In, Out>& module) {
  std::vector<Out> results;
  while (std::optional<Out> result = module.pull()) {
    results.push_back(std::move(*result));
  }
  return results;
}

struct Mote {
  float position = 0;
  std::string name;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(position, name);
  }
};

}  // namespace

TEST_SUITE_BEGIN("live");

TEST_CASE("modules share a runtime with each other and with runs, and keep their state") {
  Module<int, int> sums(runtime(), summing());
  Module<int, long> squares(runtime(), farm([](int item) { return long{item} * item; }));
  CHECK(results_of<int>(count_to(3), summing()) == on_rank_0(std::vector{0, 1, 3}));
  if (sums.is_host()) {
    CHECK(sums.call(5) == 5);
    CHECK(squares.call_each(std::array{1, 2, 3}) == std::vector<long>{1, 4, 9});
    CHECK(sums.call(7) == 12);
    CHECK(sums.call_each(count_to(3000)).back() == 12 + (2999 * 1500));
    CHECK(squares.call_each(std::vector<int>()).empty());
  } else {
    CHECK_THROWS_WITH_AS(sums.call(1), doctest::Contains("only rank 0"), Error);
  }
  CHECK(sums.finish().ages == 3002);
}

TEST_CASE("the other ranks serve a module") {
  const auto slow_rank = [](int /*item*/, Firing& firing) {
    firing.sleep_for(std::chrono::milliseconds(1));
    return firing.rank();
  };
  Module<int, int> module(runtime(), farm(slow_rank));
  if (module.is_host()) {
    const std::vector<int> ranks = module.call_each(count_to(64));
    CHECK((std::ranges::max(ranks) == runtime().ranks() - 1 || !overlaps_ages()));
  }
}

TEST_CASE("a host that pulls nothing is held back, and loses nothing") {
  Module<int, int> module(runtime(), farm(std::identity()));
  if (!module.is_host()) {
    return;
  }
  int pushed = 0;
  for (int refusals = 0; refusals < 20 && pushed < 100'000;) {
    int item = pushed;
    if (module.try_push(item)) {
      ++pushed;
    } else {
      ++refusals;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
  CHECK(pushed < 20'000);
  module.finish();
  CHECK(pull_all(module) == count_to(pushed));
}

TEST_CASE("one thread can push while another pulls, and one thread can do both") {
  const auto repeat =
      flat_map([](int item) { return std::vector(static_cast<std::size_t>(item % 3), item); });
  const std::vector<int> expected = results_of<int>(count_to(2500), repeat);
  Module<int, int> two_threads(runtime(), repeat);
  Module<int, int> one_thread(runtime(), repeat);
  if (!one_thread.is_host()) {
    return;
  }
  const std::jthread pusher([&] {
    for (const int item : count_to(2500)) {
      two_threads.push(item);
    }
    two_threads.close();
  });
  CHECK(pull_all(two_threads) == expected);

  std::vector<int> results;
  for (const int item : count_to(2500)) {
    one_thread.push(item, [&results](int result) { results.push_back(result); });
  }
  CHECK_THROWS_WITH_AS(one_thread.call(1), doctest::Contains("use push and pull"), Error);
  one_thread.finish();
  std::ranges::copy(pull_all(one_thread), std::back_inserter(results));
  CHECK(results == expected);
}

TEST_CASE("a thread can call a module while another waits to push") {
  Module<int, int> module(runtime(), farm(std::identity()));
  if (!module.is_host()) {
    return;
  }
  std::atomic<int> pushed = 0;
  const std::jthread pusher([&] {
    for (; pushed < 12'000; ++pushed) {
      module.push(pushed);
    }
  });
  for (int seen = -1; std::exchange(seen, pushed) != pushed;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  CHECK(module.call(-1) == -1);
  std::vector<int> results(12'000);
  std::ranges::generate(results, [&module] { return module.pull().value_or(-1); });
  CHECK(results == count_to(12'000));
}

TEST_CASE("items that a module drops hold nothing up") {
  Module<int, int> module(runtime(), filter([](int item) { return item == 2999; }));
  if (module.is_host()) {
    CHECK_THROWS_WITH_AS(module.call(0), doctest::Contains("dropped"), Error);
    for (const int item : count_to(3000)) {
      module.push(item);
    }
    CHECK(module.call_each(std::array{1, 2999}) == std::vector{2999});
    CHECK(module.try_pull() == 2999);
    CHECK_FALSE(module.try_pull());
  }
}

TEST_CASE("a module may have a source or a sink of its own") {
  std::vector<int> sunk;
  {
    Module<void, int> counter(runtime(), endless_count());
    Module<int, void> keeper(runtime(), collect(sunk));
    for (int item = 0; counter.is_host() && item < 100; ++item) {
      keeper.push(counter.pull().value_or(-1));
    }
    CHECK(counter.finish().cancelled);
  }
  CHECK(sunk == on_rank_0(count_to(100)));
}

TEST_CASE("a module's failure comes after the results before it, and on every rank") {
  Module<int, int> module(runtime(), farm(stage("fragile", throw_on(2))));
  if (module.is_host()) {
    module.push(0);
    module.push(1);
    CHECK_THROWS_WITH_AS(module.call(2), doctest::Contains("bad item 2"), Error);
    CHECK(module.pull() == 0);
    CHECK(module.pull() == 1);
    CHECK_THROWS_WITH_AS(module.pull(), doctest::Contains("bad item 2"), Error);
    CHECK_THROWS_WITH_AS(module.push(3), doctest::Contains("bad item 2"), Error);
  }
  CHECK_THROWS_WITH_AS(module.finish(), doctest::Contains(R"(node "fragile" failed at age 2)"),
                       Error);
}

TEST_CASE("a module that is closed or cancelled takes no more") {
  Module<int, int> closed(runtime(), summing());
  Module<int, int> cancelled(runtime(), summing());
  closed.close();
  cancelled.cancel();
  CHECK(cancelled.finish().cancelled);
  if (closed.is_host()) {
    CHECK_THROWS_WITH_AS(closed.push(1), doctest::Contains("has been closed"), Error);
    CHECK_THROWS_AS(cancelled.call(1), CancelledError);
  }
}

TEST_CASE("a busy run does not keep an older module from the workers") {
  Module<int, int> module(runtime(), farm([](int item, Firing& firing) {
                            firing.sleep_for(std::chrono::milliseconds(item));
                            return item;
                          }));
  if (module.is_host()) {
    module.call_each(std::vector(300, 0));
  }
  // Its one age never ends, and always comes before the module's.
  std::atomic<bool> is_needed = module.is_host();
  const auto busy =
      loop_while([&is_needed](int /*item*/) { return is_needed.load(); }, std::identity());
  Run run = runtime().start(pipeline(from(count_to(16)), on_rank(0, farm(busy)), ignore));
  if (module.is_host()) {
    CHECK(module.call(1) == 1);
    is_needed = false;
  }
  run.wait();
}

TEST_CASE("arrays of two dimensions and a user's own types pass through modules") {
  using Plane = fields::Array<int, 2>;
  Module<Plane, int> corner(runtime(), farm([](const Plane& plane) { return plane(1, 2); }));
  FilterModule drift(runtime(),
                     stateless_filter<Mote, Mote>(
                         "drift", {.pop = 1, .push = 1, .peek = 2}, [](auto& in, auto& out) {
                           const Mote& own = in.pop();
                           out.push({own.position + in.peek(0).position, own.name});
                         }));
  if (corner.is_host()) {
    Plane plane;
    plane.put(42, 1, 2);
    CHECK(corner.call(std::move(plane)) == 42);
    const std::vector<Mote> motes(3000, {1, "a name that is too long to lie inline"});
    std::vector<Mote> moved(3000);
    CHECK(drift.call(motes, moved) == 2999);
    CHECK(moved[2998].position == 2);
    CHECK(drift.call(std::span(motes).first(1))[0].name == motes[0].name);
  }
}

TEST_CASE("a filter module goes on where the last call stopped, and keeps what does not fit") {
  FilterModule module(runtime(), pipeline(window_sum("sum", 1, 2, 2), running_total()));
  if (!module.is_host()) {
    return;
  }
  std::array<int, 3> room{};
  CHECK(module.call(std::array{1}, room) == 0);
  CHECK(module.call(std::array{2, 3, 4}, room) == 3);
  CHECK(room == std::array{3, 6, 11});
  CHECK(module.surplus() == 3);
  CHECK(module.call({}, std::span(room).first(1)) == 1);
  CHECK(room[0] == 16);
  CHECK(module.call(std::array{5}) == Items(std::vector{23, 30, 39, 48}));

  CHECK(module.call(std::array{6}, {}) == 0);
  module.finish();
  CHECK_THROWS_AS(module.call(std::array{7}, room), Error);
  CHECK(module.call({}) == Items(std::vector{59, 70}));
}

TEST_CASE("a filter module reads the host's buffer where it lies") {
  const std::vector<int> items = count_to(50'000);
  std::atomic<int> copied = 0;
  const auto look = [&](InputTape<int>& in, OutputTape<int>& out) {
    const int* item = in.view(1).data();
    const bool is_in_place =
        std::less_equal()(items.data(), item) && std::less()(item, items.data() + items.size());
    copied += is_in_place ? 0 : 1;
    out.push(in.pop());
  };
  FilterModule module(runtime(),
                      stateless_filter<int, int>("look", {.pop = 1, .push = 1, .peek = 4}, look));
  if (module.is_host()) {
    std::vector<int> results(items.size());
    results.resize(module.call(items, results));
    CHECK(results == count_to(50'000 - 3));
    // Work that has been to another rank may come back as a loan.
    CHECK((copied == 0 || runtime().ranks() > 1));
  }
}

TEST_SUITE_END();

}  // namespace tagflow::testing
