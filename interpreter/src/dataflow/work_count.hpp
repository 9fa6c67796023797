#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "protocol/messages.hpp"

namespace tagflow::detail {

/// The instructions and messages that a rank has caused, and those that it has dealt with, for the
/// stall detector. One that leads to just one other counts as going on. Thread-safe.
class WorkCount {
 public:
  explicit WorkCount(int threads) : shares_(static_cast<std::size_t>(threads) + 1) {}

  /// From any thread.
  void add(std::uint64_t begun, std::uint64_t ended) {
    if (begun > ended) {
      shares_.back().begun += begun - ended;
    } else if (ended > begun) {
      shares_.back().ended += ended - begun;
    }
  }

  /// From the thread of this number alone, which so needs no locked instruction.
  void add(int thread, std::uint64_t begun, std::uint64_t ended) {
    Share& own = shares_[static_cast<std::size_t>(thread)];
    if (begun > ended) {
      raise(own.begun, begun - ended);
    } else if (ended > begun) {
      raise(own.ended, ended - begun);
    }
  }

  Count total() const {
    Count count;
    for (const Share& share : shares_) {
      count.begun += share.begun;
      count.ended += share.ended;
    }
    return count;
  }

 private:
  struct alignas(64) Share {
    std::atomic<std::uint64_t> begun = 0;
    std::atomic<std::uint64_t> ended = 0;
  };

  static void raise(std::atomic<std::uint64_t>& counter, std::uint64_t step) {
    counter.store(counter.load(std::memory_order_relaxed) + step, std::memory_order_release);
  }

  /// By thread, and last that of all.
  std::vector<Share> shares_;
};

}  // namespace tagflow::detail
