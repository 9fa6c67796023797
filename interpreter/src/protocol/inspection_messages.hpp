#pragma once

// What ranks say to each other so that a person can find out what goes wrong, or what goes on.

#include <tagflow/graph/node.hpp>
#include <tagflow/graph/sendable.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clock.hpp"

namespace tagflow::detail {

/// One call of a kernel, with all that it takes to make it again. Dumps store it.
struct Specimen {
  NodeId node = 0;
  Tag tag{};
  Rank rank = 0;
  /// A flattened parcel.
  Buffer inputs{};
  /// Why there are none; otherwise empty.
  std::string problem{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(node, tag, rank, inputs, problem);
  }
};

/// The first call that has thrown on a rank: in one stream, or under any `recover`.
struct Dump {
  Specimen specimen{};
  bool is_recovered = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(specimen, is_recovered);
  }
};

/// Asks the receiver to make a call again, and to compare the digest of its results.
struct Recheck {
  Specimen specimen{};
  std::uint64_t digest = 0;
  /// If this comes back to the specimen's own rank: the other one, which has got `digest` twice.
  std::optional<Rank> dissenter{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(specimen, digest, dissenter);
  }
};

struct Rechecked {
  NodeId node = 0;
  /// A sentence for the user; empty if the results were the same.
  std::string discrepancy{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(node, discrepancy);
  }
};

/// A call that has not returned.
struct RunningCall {
  NodeId node = 0;
  Age age = 0;
  Clock::duration time{};
  /// Through its Firing.
  bool is_waiting = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(node, age, time, is_waiting);
  }
};

/// A rank's answer to a StatusQuery.
struct RankStatus {
  /// By NodeId.
  std::vector<std::uint64_t> instructions{};
  /// The longest first.
  std::vector<RunningCall> calls{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(instructions, calls);
  }
};

}  // namespace tagflow::detail
