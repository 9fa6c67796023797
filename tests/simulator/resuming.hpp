#pragma once

// Stops simulated runs, and resumes them on other machines.

#include <doctest/doctest.h>

#include <chrono>
#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "checkpoints/checkpoint_store.hpp"
#include "simulator/simulated.hpp"

namespace tagflow::testing {

using Log = std::vector<std::string>;
/// Makes a program whose sinks leave all their results in the log.
using LoggingProgram = std::function<detail::Graph(Log&)>;

/// A kernel on fields that logs `spell(its arguments)`. Several may share a log.
template <class Spell>
struct Logging {
  Log* log;
  Spell spell;

  template <class... Arguments>
    requires std::invocable<const Spell&, Arguments...>
  void operator()(Arguments&&... arguments) const {
    log->push_back(spell(std::forward<Arguments>(arguments)...));
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(*log);
  }
};

template <class Spell>
Logging<Spell> logging(Log& log, Spell spell) {
  return {&log, std::move(spell)};
}

class StoreInMemory final : public detail::CheckpointStore {
 public:
  explicit StoreInMemory(std::vector<detail::Snapshots>& kept) : kept_(kept) {}

  void keep(detail::SavedRun run) override {
    kept_.push_back(detail::unpack<detail::SavedRun>(detail::pack(run)).snapshots);
  }
  void complete(detail::SavedRun /*run*/) override {}
  bool is_busy() override { return false; }
  void wait() override {}
  std::optional<std::string> failure() override { return std::nullopt; }

 private:
  std::vector<detail::Snapshots>& kept_;
};

struct Leg {
  Log log{};
  /// A kill would have left any of these, and the run's own end the last.
  std::vector<detail::Snapshots> checkpoints{};
  SimulationResult result{};
};

inline Leg run_leg(const LoggingProgram& program, const Machine& machine,
                   const detail::Snapshots& resumed = {}) {
  Leg leg;
  detail::Cluster cluster = cluster_of(machine);
  cluster.checkpoints = std::make_shared<const detail::CheckpointSetting>(detail::CheckpointSetting{
      std::chrono::nanoseconds(1), resumed, std::make_shared<StoreInMemory>(leg.checkpoints)});
  cluster.may_be_requeued = true;
  leg.result = simulate(detail::Layout(program(leg.log), cluster), machine);
  return leg;
}

/// From one rank to three, with events in another order for each seed.
inline Machine machine_number(std::size_t seed, std::size_t events_before_cancel = SIZE_MAX) {
  const std::vector<std::vector<int>> shapes{{1, 1}, {2}, {1, 2, 1}, {1}};
  return {.workers = shapes[seed % shapes.size()],
          .window = seed % 5 == 4 ? 1 : SIZE_MAX,
          .jitter = std::chrono::milliseconds(seed % 3),
          .seed = seed,
          .events_before_cancel = events_before_cancel};
}

/// Resumes `checkpoint`, stops that too, and resumes again. Returns the log at the end.
inline Log finish_from(const LoggingProgram& program, const detail::Snapshots& checkpoint,
                       std::size_t seed) {
  Leg leg = run_leg(program, machine_number(seed + 1, (seed * 7) % 150), checkpoint);
  CHECK(message_of(leg.result) == "no failure");
  if (leg.result.report.cancelled) {
    leg = run_leg(program, machine_number(seed + 2), leg.checkpoints.back());
    CHECK(message_of(leg.result) == "no failure");
  }
  return leg.log;
}

}  // namespace tagflow::testing
