#pragma once

#include <mutex>

#include "dataflow/matcher.hpp"
#include "dataflow/packer.hpp"
#include "protocol/lifelines.hpp"

namespace tagflow::detail {

/// This rank as a borrower: it asks for work, and sends the results back. Thread-safe.
class Borrowing {
 public:
  Borrowing(const Layout& layout, const TimeSource& now, Packer& packer, Matcher& matcher);

  void ask(Effects& effects);

  /// The inputs are next in `reader`.
  void receive(Rank lender, const Loan& loan, ParcelReader& reader, Effects& effects);

  /// Call it before each instruction, so that a loan's work can be timed.
  void note_start(const Position& position) const;

  /// Whether a token of `producer` at `position` is a loan's result.
  static bool is_due(Outlet producer, const Position& position);

  /// Sends that token back, and frees its context.
  void repay(const Position& position, Value value, Effects& effects);

 private:
  const Layout& layout_;
  const TimeSource& now_;
  Packer& packer_;
  Matcher& matcher_;
  std::mutex mutex_;
  Lifelines lifelines_;
};

}  // namespace tagflow::detail
