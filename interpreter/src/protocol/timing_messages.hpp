#pragma once

// What ranks say to each other about deadlines and shares. Times are on the run's clock.

#include <tagflow/graph/structure.hpp>
#include <tagflow/interpreter/report.hpp>

#include <cstdint>
#include <vector>

#include "clock.hpp"

namespace tagflow::detail {

/// Lets the live sources begin. Their calls and slots count from `origin`.
struct Start {
  Clock::time_point origin;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(origin);
  }
};

/// What a reader has done with an age. Of several readers, the one that is listed last counts.
enum class Reception : std::uint8_t { unread, taken, expired };

/// Tells a live stream's head that one of its readers is done with some ages.
struct Arrival {
  StreamId stream = 0;
  Age age = 0;
  std::uint64_t items = 1;
  Reception reception = Reception::taken;
  Clock::time_point started{};
  Clock::time_point finished{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(stream, age, items, reception, started, finished);
  }
};

/// A live stream has ended, and its head knows what became of every item.
struct Settled {
  NodeId head = 0;
  LiveReport report;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(head, report);
  }
};

/// What one group has had of one rank since the run began, in seconds.
struct GroupUsage {
  /// Of its workers' time.
  double held = 0;
  /// The feasible share, going by the instructions on this rank alone, summed over the time.
  double feasible = 0;
  /// Until the end of its last instruction.
  double active_for = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(held, feasible, active_for);
  }
};

struct CallTimes {
  double seconds = 0;
  double calls = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(seconds, calls);
  }
};

/// A rank's answer to a Balance.
struct Usage {
  /// Seconds since the run began.
  double elapsed = 0;
  /// By GroupId.
  std::vector<GroupUsage> groups{};
  /// By NodeId, since its last answer.
  std::vector<CallTimes> calls{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(elapsed, groups, calls);
  }
};

/// What the ranks' last answers add up to.
struct Balance {
  /// By rank. The fastest has 1.
  std::vector<double> speeds{};
  /// By GroupId: the time of each worker that it would have had, if spread evenly over all.
  std::vector<double> seconds_a_worker{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(speeds, seconds_a_worker);
  }
};

}  // namespace tagflow::detail
