#pragma once

// What a checkpoint holds. Stored checkpoints must keep opening: a change to any of this, or to
// what one of the library's own kernels saves, needs a new version and a migration.

#include <tagflow/graph/sendable.hpp>
#include <tagflow/graph/sweep_task.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "protocol/array_messages.hpp"

namespace tagflow::detail {

struct KernelState {
  std::uint64_t identity = 0;
  /// A flattened parcel. With none, the kernel starts as it was made.
  Buffer bytes{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(identity, bytes);
  }
};

/// What one instruction of a closed sweep has put through one of its stores.
struct SavedStore {
  AgedNode sweep{};
  std::uint64_t store = 0;
  Harvest harvest{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(sweep, store, harvest);
  }
};

/// What is known of a generation beyond its stores.
struct SavedGeneration {
  AgedNode key{};
  bool is_founded = false;
  Marks marks{};
  Region voids{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(key, is_founded, marks, voids);
  }
};

/// A system of arrays. The sweeps that were closed stay so, and all others are fired anew.
struct ArrayState {
  std::vector<Closed> closed{};
  std::vector<AgedNode> open_sweeps{};
  std::vector<Admitted> lines{};
  std::vector<SavedGeneration> generations{};
  std::int64_t ages_fired = 0;
  std::vector<SavedStore> stores{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(closed, open_sweeps, lines, generations, ages_fired, stores);
  }
};

/// A serial node or a system, between two items.
struct Snapshot {
  /// The first age that it has not taken, and the first that it has not given.
  Age input_age = 0;
  Age output_age = 0;
  /// If it takes ages as they arrive: all that it has taken, which may have gaps.
  Region taken{};
  /// The tokens at its lagging inputs, as a flattened parcel.
  Buffer lagging{};
  std::map<NodeId, KernelState> kernels{};
  std::optional<ArrayState> arrays{};
  /// A zip or a system has come to its true end, and needs no more of a stream that goes on.
  bool has_ended = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(input_age, output_age, taken, lagging, kernels, arrays, has_ended);
  }
};

/// By node, and for a system by its first. A node that has none starts afresh.
using Snapshots = std::map<NodeId, Snapshot>;

/// What tells one node of a graph from those of other graphs.
struct NodeOutline {
  std::string name{};
  /// Its kind, edges and types.
  std::string shape{};

  bool operator==(const NodeOutline&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(name, shape);
  }
};

struct SavedRun {
  std::vector<NodeOutline> graph{};
  Snapshots snapshots{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(graph, snapshots);
  }
};

struct Checkpoint {
  /// The `checkpoint_identity` option.
  std::string identity{};
  /// By their number among the runs that are checkpointed.
  std::map<std::uint64_t, SavedRun> runs{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(identity, runs);
  }
};

}  // namespace tagflow::detail
