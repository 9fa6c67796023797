#pragma once

#include <mutex>

#include "dataflow/matching/context.hpp"
#include "dataflow/matching/matcher.hpp"
#include "dataflow/routing/packer.hpp"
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
  void note_start(const Position& position) const {
    // A loan's first instruction is its only one, so no other thread is looking.
    Debt* debt = position.context != nullptr ? position.context->debt.get() : nullptr;
    if (debt != nullptr && !debt->started) {
      debt->started = now_();
    }
  }

  /// Whether the tokens of `producer` in `context` are a loan's results.
  static bool is_due(Outlet producer, const Context& context) {
    return context.debt && context.debt->end == producer;
  }

  /// Sends them back, and with the last frees their context.
  void repay(Batch&& batch, Effects& effects);

 private:
  const Layout& layout_;
  const TimeSource& now_;
  Packer& packer_;
  Matcher& matcher_;
  std::mutex mutex_;
  Lifelines lifelines_;
};

}  // namespace tagflow::detail
