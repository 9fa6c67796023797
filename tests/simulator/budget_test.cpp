// Items that turn large while batches of them are open.

#include <doctest/doctest.h>

#include <algorithm>
#include <ranges>
#include <stdexcept>
#include <utility>

#include "simulator/simulated.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace std::chrono_literals;

namespace {

constexpr int small_items = 20'000;
constexpr int large_items = 1500;
constexpr std::size_t large_bytes = 1'000'000;
constexpr int affordable_items = 20;

struct Growing {
  int number = 0;

  std::size_t byte_size() const { return number < small_items ? sizeof number : large_bytes; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(number);
  }
};

/// Counts the large items between the stage that makes them and a slower sink.
struct Pile {
  int height = 0;
  int highest = 0;
  int consumed = 0;
  int fatal = -1;

  auto maker() {
    return [this](int number) {
      if (number == fatal) {
        throw std::runtime_error("fatal");
      }
      if (number >= small_items) {
        simulate_work(1ms);
        highest = std::max(highest, ++height);
      }
      return Growing{number};
    };
  }

  template <class Body>
  SimulationResult run(Body body, const Machine& machine) {
    const auto consume = [this](Growing item) {
      ++consumed;
      if (item.number >= small_items) {
        simulate_work(5ms);
        --height;
      }
    };
    detail::Cluster cluster = cluster_of(machine);
    cluster.window_bytes_a_rank = affordable_items * large_bytes / machine.workers.size();
    const auto items = from(std::views::iota(0, small_items + large_items));
    return simulate(detail::Layout(build_graph(pipeline(items, std::move(body), consume)), cluster),
                    machine);
  }
};

template <class Wrap>
void check_pile(Wrap wrap) {
  for (const Machine& machine :
       {Machine{.workers = {3}}, Machine{.workers = {2, 1}, .jitter = 20us}}) {
    Pile pile;
    CHECK(message_of(pile.run(wrap(pile.maker()), machine)) == "no failure");
    CHECK(pile.consumed == small_items + large_items);
    // Each worker goes on for up to a tick before anybody knows.
    CHECK(pile.highest <= 4 * affordable_items);
  }
}

}  // namespace

TEST_CASE("ages that were opened as small ones keep to the byte budget when they turn large") {
  check_pile([](auto make) { return make; });
  check_pile([](auto make) { return farm(make); });
  check_pile([](auto make) { return farm(per_rank([make] { return make; })); });
  check_pile([](auto make) { return unordered_farm(make); });
}

TEST_CASE("a failure ends a run whose ages are being held back") {
  Pile pile{.fatal = small_items + 100};
  const SimulationResult result = pile.run(unordered_farm(pile.maker()), Machine{.workers = {3}});
  CHECK(message_of(result).ends_with("at age 20100 on rank 0: fatal"));
  CHECK(pile.consumed >= pile.fatal);
}
