#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tagflow {

struct NodeReport {
  std::string name;
  /// How many of the node's instructions each rank fired, by rank. Each item of a batch counts.
  std::vector<std::uint64_t> instructions;
};

/// What a run did. Apart from the time, it is the same on every rank.
struct Report {
  /// The ages that reached their sinks, those that a filter emptied included. Streams add up.
  std::uint64_t ages = 0;
  /// From the run's start to its end on this rank.
  std::chrono::duration<double> elapsed{};
  /// Whether a cancellation stopped a source before its end.
  bool cancelled = false;
  std::vector<NodeReport> nodes;
};

/// How many instructions of the named node each rank fired, by rank.
/// Throws std::out_of_range if the run had no such node.
std::vector<std::uint64_t> instructions(const Report& report, std::string_view node);

}  // namespace tagflow
