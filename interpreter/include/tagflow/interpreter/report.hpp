#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tagflow {

// The members `serialize` here are for the library's own use.

struct NodeReport {
  std::string name;
  /// By rank: for how many tags the node fired there. Each item of a batch counts.
  std::vector<std::uint64_t> firings;
};

/// What became of the items of one live stream: that of a live source, or of a zip, `flat_map` or
/// unordered farm behind one. Each item that was produced was either delivered or dropped.
struct LiveReport {
  /// The items that did not reach all their sinks, by cause.
  struct Drops {
    /// The window was full when the item came.
    std::uint64_t no_credit = 0;
    /// It could not have finished in time, so it was not begun.
    std::uint64_t no_time = 0;
    /// Its slot of a shared clock was over, or had an item already.
    std::uint64_t no_slot = 0;
    /// Its firm deadline passed on the way.
    std::uint64_t expired = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(no_credit, no_time, no_slot, expired);
    }
  };

  /// That of the node that starts the stream.
  std::string name{};
  std::uint64_t produced = 0;
  std::uint64_t delivered = 0;
  std::uint64_t dropped = 0;
  /// Those of the delivered that were done only after their deadline.
  std::uint64_t late = 0;
  Drops drops{};
  /// The slots of a shared clock in which no item came.
  std::uint64_t missed_slots = 0;
  // From a delivered item's capture until the last sink was done with it. Rounded up, by under
  // 1%.
  std::chrono::duration<double> p50_latency{};
  std::chrono::duration<double> p99_latency{};
  std::chrono::duration<double> max_latency{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(name, produced, delivered, dropped, late, drops, missed_slots, p50_latency, p99_latency,
            max_latency);
  }
};

/// Which results one `deadline` skeleton gave.
struct DeadlineReport {
  std::string name{};
  std::uint64_t best = 0;
  std::uint64_t fallbacks = 0;
  /// Those of the fallbacks for which the better way was not tried, as its age had too little time
  /// left. For the others it came too late.
  std::uint64_t untried = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(name, best, fallbacks, untried);
  }
};

/// A group's parts of the capacity of all ranks, averaged over the time that it ran. They count
/// this run's work alone.
struct GroupReport {
  std::string name{};
  double required = 0;
  /// The required share, or less while the group had too few instructions to use that.
  double feasible = 0;
  /// It is above the required share where others have left capacity unused.
  double obtained = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(name, required, feasible, obtained);
  }
};

/// What a run did. Apart from the time, it is the same on every rank.
struct Report {
  /// The ages that reached their sinks, those that a filter emptied included. Streams add up.
  /// Those before the checkpoint that it resumed do not count.
  std::uint64_t ages = 0;
  /// From the run's start to its end on this rank.
  std::chrono::duration<double> elapsed{};
  /// Whether a cancellation stopped a source before its end.
  bool cancelled = false;
  std::vector<NodeReport> nodes;

  // Each in the order in which the program made them.
  std::vector<LiveReport> live{};
  std::vector<DeadlineReport> deadlines{};
  std::vector<GroupReport> groups{};

  /// The items that a handler of `recover` has dealt with.
  std::uint64_t recovered = 0;
};

/// A line for each live stream, `deadline` and group of the run, for people to read.
std::string describe_timing(const Report& report);

/// Those of the named node, by rank.
/// Throws std::out_of_range if the run had no such node.
std::vector<std::uint64_t> firings(const Report& report, std::string_view node);

}  // namespace tagflow
