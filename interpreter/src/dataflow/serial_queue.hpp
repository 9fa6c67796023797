#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <vector>

#include "dataflow/instruction.hpp"

namespace tagflow::detail {

/// Puts a serial node's tokens in age order, and lets one instruction out at a time.
/// Each function returns the instruction that has become fireable, if one has. Thread-safe.
class SerialQueue {
 public:
  /// Tokens may be up to `most_ages` ahead. The stream has ended once `ends` end tokens have come.
  /// Nothing comes out before the first `release`, which stands for the node having opened.
  SerialQueue(NodeId node, std::size_t most_ages, std::size_t ends);

  std::optional<Instruction> offer(const Position& position, Value value);
  std::optional<Instruction> offer_end(Age ages);

  /// Says that the instruction that came out last is done.
  std::optional<Instruction> release();

 private:
  struct Waiting {
    Value value;
    Rank home = 0;
    bool arrived = false;
  };

  std::optional<Instruction> take_next();

  std::mutex mutex_;
  NodeId node_;
  std::vector<Waiting> ring_;
  std::size_t missing_ends_;
  Age next_age_ = 0;
  Age end_age_ = 0;
  bool busy_ = true;
};

}  // namespace tagflow::detail
