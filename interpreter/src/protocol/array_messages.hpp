#pragma once

// What ranks say to each other about a system of arrays. Pieces go straight from their writers to
// their readers. Beside that, each rank reports what it has fired to the system's tracker on rank
// 0, which decrees what follows from the work of all. Everything here only adds to what is known,
// so it may arrive in any order.

#include <tagflow/graph/sweep_task.hpp>

#include <cstdint>
#include <optional>

#include "arrays/aged_node.hpp"
#include "arrays/presence.hpp"

namespace tagflow::detail {

struct Delivery {
  AgedNode generation{};
  Piece piece{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(generation, piece);
  }
};

/// A Harvest without its elements.
struct Stored {
  PooledVector<Patch> patches{};
  PooledVector<ChunkPlace> chunks{};
  Region twice{};
  Marks marks{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(patches, chunks, twice, marks);
  }
};

/// What one instruction has done.
struct Account {
  AgedNode sweep{};
  Box instances{};
  /// By store; empty if it has failed, or made no call.
  PooledVector<Stored> stores{};
  std::uint64_t bytes = 0;
  bool is_last = false;
  bool has_failed = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(sweep, instances, stores, bytes, is_last, has_failed);
  }
};

struct Reports {
  /// The system's first node.
  NodeId system = 0;
  PooledVector<Account> accounts{};
  /// The items that it gives are no longer read.
  bool is_unread = false;
  /// The sender has finished its kernels.
  bool has_ended = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(system, accounts, is_unread, has_ended);
  }
};

/// Checkpoints store this, with all its members.
struct Admitted {
  AgedNode generation{};
  bool is_last = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(generation, is_last);
  }
};

struct Measured {
  AgedNode generation{};
  Measure measure{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(generation, measure);
  }
};

/// These sweeps will fire no more.
/// Checkpoints store this, with all its members.
struct Closed {
  NodeId node = 0;
  AgeBox ages{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(node, ages);
  }
};

/// It is the turn of these instances.
struct Permit {
  AgedNode sweep{};
  Region instances{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(sweep, instances);
  }
};

/// A system's window.
struct Bounds {
  /// No sweep is open before this outer age, and none may fire from `outer` on.
  std::int64_t oldest = 0;
  std::int64_t outer = 0;
  /// Outer ages, each with the inner age from which its sweeps wait.
  PooledVector<Ages> inner{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(oldest, outer, inner);
  }
};

struct SystemEnd {
  Age ages = 0;
  bool has_failed = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(ages, has_failed);
  }
};

struct Decrees {
  NodeId system = 0;
  PooledVector<Admitted> admitted{};
  PooledVector<Measured> measured{};
  PooledVector<Closed> closed{};
  PooledVector<Permit> permits{};
  std::optional<Bounds> bounds{};
  std::optional<SystemEnd> end{};
  /// How many cuts had been made for checkpoints before these.
  std::uint64_t cuts = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(system, admitted, measured, closed, permits, bounds, end, cuts);
  }
};

}  // namespace tagflow::detail
