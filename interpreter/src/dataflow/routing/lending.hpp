#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "dataflow/routing/packer.hpp"
#include "dataflow/routing/router.hpp"
#include "protocol/lifelines.hpp"

namespace tagflow::detail {

/// This rank as a lender: it judges which instructions are worth their bytes, sends them to ranks
/// that have asked, and carries on with their results as if they had been made here. Thread-safe.
class Lending {
 public:
  Lending(const Layout& layout, const TimeSource& now, Packer& packer, Matcher& matcher,
          Router& router);

  void on(Rank borrower, const Want& want);
  bool has_borrower() const noexcept { return has_borrower_.load(std::memory_order_relaxed); }

  bool is_worth_lending(const Instruction& instruction, Clock::time_point now);

  /// Sends all of them to the rank that has waited longest, of those that are fit for the first.
  void lend(std::vector<Instruction> instructions, Effects& effects);

  /// The instructions that wait for their turn at an exclusive node are a surplus that no pool
  /// sees.
  void lend_queued_turns(Effects& effects);

  /// Gives the new instructions their turns in the run's plan, and sends off those that it has
  /// another rank fire.
  void follow_plan(Effects& effects);

  /// The results are next in `reader`.
  void receive(const Repayment& repayment, ParcelReader& reader, Effects& effects);

 private:
  /// How one node's loans have turned out.
  struct Record {
    /// For each item.
    std::optional<Clock::duration> usual_work;
    Clock::time_point last_loan;
    bool cannot_be_saved = false;
  };

  struct Lent {
    NodeId node = 0;
    Position position;
    std::size_t items_owed = 1;
  };

  Clock::duration price_of(const Instruction& instruction) const;
  bool offer(std::vector<Instruction> instructions, Effects& effects);
  Wants::Filter fit_for(NodeId node) const;
  std::optional<Rank> take_borrower(NodeId node);
  bool try_to_lend(const Instruction& instruction, Rank borrower, Effects& effects);

  const Layout& layout_;
  const TimeSource& now_;
  Packer& packer_;
  Matcher& matcher_;
  Router& router_;
  Clock::duration round_trip_;
  std::atomic<bool> has_borrower_ = false;
  std::atomic<std::uint64_t> loans_made_ = 0;

  std::mutex mutex_;
  Wants wants_;
  /// By NodeId.
  std::vector<Record> records_;
  /// By the loan's number.
  std::unordered_map<std::uint64_t, Lent> lent_;
};

}  // namespace tagflow::detail
