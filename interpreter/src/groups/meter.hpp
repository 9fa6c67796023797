#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "dataflow/instruction.hpp"
#include "dataflow/layout.hpp"
#include "groups/fair_share.hpp"
#include "protocol/messages.hpp"

namespace tagflow::detail {

/// What a run that has groups or live streams uses of this rank: it charges that to the groups'
/// accounts, and tells the Auditor. Thread-safe.
class Meter {
 public:
  Meter(const Layout& layout, const TimeSource& now, FairShare& fair_share);
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  ~Meter();

  FairShare::Account& account_of(NodeId node) const;

  /// For a run that is refused, before its first job: it makes no claim that could refuse another.
  void withdraw();
  // The report counts only what lies between these two. The ages that are left after a cancellation
  // may have the workers to themselves.
  void begin();
  void end();

  /// For instructions that come to be ready or running on this rank, or cease to be.
  void count_jobs(NodeId node, std::int64_t change);
  void count_jobs(std::span<const Instruction> instructions, std::int64_t change);
  bool has_idle_group() const;

  void charge(NodeId node, Clock::duration held);
  /// For calls that did not wait, of a node that any rank may fire.
  void note_calls(NodeId node, Clock::duration time, std::size_t calls);

  /// Has the groups' standings count what they got of all ranks, in place of this one alone.
  /// Returns the answer.
  Usage on(const Balance& balance);
  Usage usage();

 private:
  struct Member {
    FairShare::Account* account = nullptr;
    GroupUsage usage{};
    std::int64_t jobs = 0;
    Clock::time_point jobs_since{};
    /// How much of `usage.held` was in the last answer, and in the one before.
    double reported = 0;
    double balanced = 0;
  };

  void set_speeds(std::span<const double> speeds);
  void add_up_feasible(Member& member, Clock::time_point now) const;
  Usage take_usage();

  const Layout& layout_;
  const TimeSource& now_;
  FairShare& fair_share_;

  mutable SpinLock mutex_;
  Clock::time_point begun_;
  bool has_ended_ = false;
  /// By GroupId.
  std::vector<Member> members_;
  /// The part of all capacity that the fastest 0, 1, 2, ... workers have.
  std::vector<double> most_obtainable_;
  /// By NodeId, since the last answer.
  std::vector<CallTimes> calls_;
};

}  // namespace tagflow::detail
