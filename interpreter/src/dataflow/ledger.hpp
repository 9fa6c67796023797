#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "dataflow/effects.hpp"
#include "dataflow/layout.hpp"
#include "dataflow/stops.hpp"

namespace tagflow::detail {

/// Records what happens in one run on this rank: its counts and its failures. Thread-safe.
class Ledger {
 public:
  Ledger(const Layout& layout, Stops& stops);

  /// One thread's own counts of instructions.
  class Counter {
   public:
    explicit Counter(std::atomic<std::uint64_t>* counts) : counts_(counts) {}

    void add(NodeId node, std::uint64_t fired) const {
      // No other thread writes the count, so it needs no locked instruction.
      std::atomic<std::uint64_t>& count = counts_[node];
      count.store(count.load(std::memory_order_relaxed) + fired, std::memory_order_relaxed);
    }

   private:
    std::atomic<std::uint64_t>* counts_;
  };

  Counter counter_of(int thread) {
    return Counter(&counts_[static_cast<std::size_t>(thread) * counts_a_thread_]);
  }

  void count_ages(Age ages) { ages_ += ages; }
  void count_recovered() { ++recovered_; }
  void note_cancellation() { cancelled_ = true; }

  // Each of these records a failure, and asks for its stream to be stopped.

  void report(const Failure& failure, Effects& effects);

  void fail_step(NodeId node, Step step, Tag tag, const std::string& reason, Effects& effects);
  /// It takes its place among the failures by `node` and `age`, but tells of `origin`.
  void fail_nested(NodeId node, Step step, Age age, const ErrorOrigin& origin, Effects& effects);

  /// The token that `node` gave at `position` was lost on its way.
  void fail_token(NodeId node, const Position& position, const std::string& reason,
                  Effects& effects);

  /// At its `age`, `head` has come to where a stream that it reads has failed.
  void echo(NodeId head, Age age, Effects& effects);

  /// Whether the run has been spoilt before its beginning.
  bool has_failed() const { return cancelled_ || !stops_.first_failures().empty(); }

  /// Complete once every reader has finished.
  Tally tally() const;

 private:
  Failure describe(NodeId node, Step step, Tag tag, const std::string& reason) const;

  const Layout& layout_;
  Stops& stops_;
  /// Padded, so that no two threads write to one cache line.
  std::size_t counts_a_thread_;
  std::vector<std::atomic<std::uint64_t>> counts_;
  std::atomic<Age> ages_ = 0;
  std::atomic<std::uint64_t> recovered_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace tagflow::detail
