#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "dataflow/effects.hpp"
#include "dataflow/layout.hpp"

namespace tagflow::detail {

/// What has happened in one run on this rank: the counts, the first failure, and which ages are
/// still wanted. Thread-safe.
class Ledger {
 public:
  explicit Ledger(const Layout& layout);

  /// Each thread counts under its own number.
  void count_instruction(int thread, NodeId node);
  void count_stream(Age ages, bool cut_short);

  /// Records that a step of `node` failed at `position`, and asks for the run to be stopped.
  void fail(NodeId node, Step step, const Position& position, const std::string& reason,
            Effects& effects);

  /// Records a failure that is not a node's. The run must not have started.
  void refuse(const Failure& failure);

  bool has_failed() const;

  /// Gives up the ages from `age` on. Returns whether some of them were still wanted.
  bool discard_from(Age age);
  bool is_wanted(Age age) const noexcept {
    return age < discard_from_.load(std::memory_order_relaxed);
  }
  bool discards_any() const noexcept { return discard_from_ != no_age; }

  void request_stop() { stop_.request_stop(); }
  std::stop_token stop_token() const noexcept { return stop_.get_token(); }

  /// Complete once every sink has finished.
  Tally tally() const;

 private:
  const Layout& layout_;
  /// Padded, so that no two threads write to one cache line.
  std::size_t counts_a_thread_;
  std::vector<std::atomic<std::uint64_t>> counts_;
  std::atomic<Age> discard_from_ = no_age;
  std::stop_source stop_;

  mutable std::mutex mutex_;
  Tally tally_;
};

}  // namespace tagflow::detail
