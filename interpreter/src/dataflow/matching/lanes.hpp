#pragma once

#include <optional>
#include <vector>

#include "dataflow/instruction.hpp"
#include "dataflow/layout.hpp"
#include "dataflow/matching/lane.hpp"

namespace tagflow::detail {

/// All the inputs of one serial node. Not thread-safe.
class Lanes {
 public:
  Lanes(NodeId node, const Layout& layout);

  Lane& operator[](std::size_t input) { return lanes_[input]; }
  std::size_t size() const noexcept { return lanes_.size(); }

  /// Whether every input has its next token. A source always has.
  bool have_next() const;

  /// The instruction for the next items, at `most` so many. Each lane must have one.
  Instruction take(std::size_t most);

  /// Once all are exhausted: for each that lags, what the last age has given it.
  Values last_lagging();

  /// Whether the shortest input has come to its end, and whether all have.
  bool have_ended() const;
  bool are_exhausted() const;

  /// The input that is missing while another is there.
  std::optional<Wait> missing_input() const;

 private:
  Clock::time_point next_due();

  NodeId node_;
  std::vector<Lane> lanes_;
};

}  // namespace tagflow::detail
