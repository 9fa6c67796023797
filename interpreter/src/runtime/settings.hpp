#pragma once

#include <tagflow/interpreter/options.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "clock.hpp"
#include "dataflow/cluster.hpp"
#include "plan/plan.hpp"
#include "runtime/cores.hpp"
#include "runtime/places.hpp"
#include "transport/transport.hpp"

namespace tagflow::detail {

/// A runtime's options, with nothing left unset.
struct Settings {
  Cluster cluster;
  Progress progress = Progress::off;
  std::optional<std::string> graph_file;
  std::optional<std::string> trace_file;
  bool stats = false;
  std::optional<Plan> plan;
  Places places;
  /// By rank.
  std::vector<Cores> cores;
  std::size_t stack_bytes = 0;
  std::optional<std::string> binding_hint;
  std::optional<Clock::duration> time_limit{};
  std::optional<std::string> checkpoint_file{};
  Clock::duration checkpoint_period{};
  std::string checkpoint_identity{};
  std::optional<std::string> dump_file{};
  std::optional<std::string> replay_file{};
  bool verifies = false;
};

/// Collective. Combines every rank's options, rank 0's environment and the defaults. Each rank
/// checks them all, so a wrong one throws the same UsageError everywhere.
Settings agree_on_settings(Transport& transport, const Options& options);

}  // namespace tagflow::detail
