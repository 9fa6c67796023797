#include "runtime/shared_values.hpp"

#include <tagflow/graph/error.hpp>
#include <tagflow/interpreter/keepers.hpp>
#include <tagflow/interpreter/shared_cell.hpp>

#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "runtime/library_run.hpp"

namespace tagflow::detail {
namespace {

using Cells = std::vector<std::shared_ptr<SharedCell>>;

/// The cells that await delivery, in the order in which they were made. Thread-safe.
class Awaited {
 public:
  static Awaited& instance() {
    static Awaited awaited;
    return awaited;
  }

  void add(const std::shared_ptr<SharedCell>& cell) {
    const std::scoped_lock lock(mutex_);
    cells_.emplace_back(cell);
  }

  Cells take_all() {
    const std::scoped_lock lock(mutex_);
    Cells alive;
    for (const std::weak_ptr<SharedCell>& awaited : std::exchange(cells_, {})) {
      if (std::shared_ptr<SharedCell> cell = awaited.lock()) {
        alive.push_back(std::move(cell));
      }
    }
    return alive;
  }

 private:
  std::mutex mutex_;
  std::vector<std::weak_ptr<SharedCell>> cells_;
};

class Giver final : public Kernel {
 public:
  explicit Giver(SharedCell& cell) : cell_(cell) {}

  void fire(Inputs /*inputs*/, Outputs& outputs, Firing& firing) override {
    if (firing.age() == 0) {
      outputs.push_back(cell_.make());
    }
  }

 private:
  SharedCell& cell_;
};

std::string giver_name(std::size_t number) {
  return "shared value " + std::to_string(number + 1);
}

Graph build_delivery(const Cells& cells, Rank ranks) {
  Graph graph;
  for (std::size_t number = 0; number < cells.size(); ++number) {
    const std::shared_ptr<SharedCell>& cell = cells[number];
    const NodeId giver = graph.add({.name = giver_name(number),
                                    .kind = NodeKind::serial,
                                    .outputs = {cell->type},
                                    .kernel = std::make_unique<Giver>(*cell)});
    keep_on_every_rank(graph, {giver}, ranks, cell->value);
  }
  return graph;
}

}  // namespace

void await_delivery(const std::shared_ptr<SharedCell>& cell) {
  Awaited::instance().add(cell);
}

void deliver_shared_values(Engine& engine) {
  const Cells cells = Awaited::instance().take_all();
  if (cells.empty()) {
    return;
  }
  try {
    const auto ranks = static_cast<Rank>(engine.cluster().workers.size());
    run_for_library(engine, build_delivery(cells, ranks));
  } catch (const Error& error) {
    // The value that is to blame is given up, so that it does not fail every later run too.
    for (std::size_t number = 0; number < cells.size(); ++number) {
      cells[number]->value = Value();
      if (!error.node().empty() && error.node() != giver_name(number)) {
        await_delivery(cells[number]);
      }
    }
    throw;
  }
  // What the other ranks offered is of no more use.
  for (const std::shared_ptr<SharedCell>& cell : cells) {
    cell->make = nullptr;
  }
}

}  // namespace tagflow::detail
