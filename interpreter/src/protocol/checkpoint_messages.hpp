#pragma once

// How a checkpoint is made. Rank 0 asks each party to save itself, once the parties before it have
// answered. The last snapshots of a run come with the tallies.

#include <cstdint>
#include <optional>
#include <vector>

#include "checkpoints/saved_run.hpp"

namespace tagflow::detail {

struct SaveRequest {
  std::uint64_t party = 0;
  /// Its leaders must have taken the ages before this.
  Age age = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(party, age);
  }
};

struct Saved {
  NodeId node = 0;
  /// None if it has failed, or has been stopped in the middle of an item.
  std::optional<Snapshot> snapshot{};
  /// The node has come to its end.
  bool is_last = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(node, snapshot, is_last);
  }
};

/// Asks a rank for what its closed sweeps have stored to these generations.
struct StoreRequest {
  NodeId system = 0;
  /// From 1 on.
  std::uint64_t cut = 0;
  std::vector<Closed> closed{};
  std::vector<SavedGeneration> generations{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(system, cut, closed, generations);
  }
};

struct StoreReply {
  NodeId system = 0;
  std::uint64_t cut = 0;
  std::vector<SavedStore> stores{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(system, cut, stores);
  }
};

}  // namespace tagflow::detail
