#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "checkpoints/checkpointer.hpp"
#include "groups/auditor.hpp"
#include "inspection/status_board.hpp"
#include "protocol/messages.hpp"
#include "protocol/stall_detector.hpp"
#include "protocol/verdict.hpp"

namespace tagflow::detail {

/// Rank 0's part in beginning, stopping and ending one run (see messages.hpp). A plain state
/// machine: each message goes in, and the replies are appended to `replies`. Not thread-safe.
class Coordinator {
 public:
  using Letters = std::vector<Letter>;

  /// `now` is the run's clock.
  Coordinator(const Layout& layout, TimeSource now, FairShare& fair_share);

  void on(Rank sender, const Ready& ready, Letters& replies);
  void on(Rank sender, const Departure& departure, Letters& replies);
  void on(Rank sender, const Opened& opened, Letters& replies);
  void on(Rank sender, const StopRequest& request, Letters& replies);
  void on(Rank sender, const CancelRequest& request, Letters& replies);
  void on(Rank sender, const Count& count, Letters& replies);
  void on(Rank sender, const Finished& finished, Letters& replies);
  void on(Rank sender, const Settled& settled, Letters& replies);
  void on(Rank sender, const Usage& usage, Letters& replies);
  void on(Rank sender, const Saved& saved, Letters& replies);
  void on(Rank sender, const StatusRequest& request, Letters& replies);
  void on(Rank sender, const RankStatus& status, Letters& replies);
  void on(Rank sender, const Tally& tally, Letters& replies);

  void tick(Clock::time_point now, Letters& replies);

  /// What the user should hear now: a status, or a failure that has not ended the run yet.
  std::vector<std::string> take_notices(Clock::time_point now);

 private:
  enum class Phase : std::uint8_t { opening, running, closing };

  void count_answer(Letters& replies);
  void start_if_all_are_open(Letters& replies);
  std::optional<std::string> overdue_failure(Clock::time_point now);
  void cancel(Letters& replies);
  void cancel_group_of(const Failure& failure, Letters& replies);
  void close_if_all_are_done(Letters& replies);
  std::optional<Failure> first_failure() const;
  void tick_checkpoints(Clock::time_point now, Letters& replies);
  void end_checkpoints();
  void cancel_if_failure_has_drained(Letters& replies);
  void end_stall(const std::vector<Wait>& waits, Letters& replies);
  void close(Letters& replies);
  void broadcast(const Message& message, Letters& replies) const;

  const Graph& graph_;
  const Structure& structure_;
  int ranks_;
  std::uint64_t fingerprint_;
  TimeSource now_;
  Phase phase_ = Phase::opening;
  int unanswered_;
  int untallied_;
  std::set<NodeId> unfinished_readers_;
  /// Both are zero unless there are live streams.
  std::size_t unopened_serials_ = 0;
  std::size_t unsettled_streams_ = 0;
  bool opening_failed_ = false;
  bool cancelled_ = false;
  std::set<GroupId> failed_groups_;
  std::vector<std::string> notices_;
  /// Why the run cannot begin, or cannot be checkpointed, or else its stall.
  std::optional<Failure> own_failure_;
  std::vector<Wait> stalls_;
  Verdict verdict_;
  std::optional<Clock::time_point> notice_due_;
  StallDetector stall_detector_;
  /// On rank 0, if there are groups or live streams.
  std::optional<Auditor> auditor_;
  /// On rank 0, if the run is checkpointed.
  std::optional<Checkpointer> checkpointer_;
  StatusBoard status_board_;
  std::map<NodeId, std::string> discrepancies_;
  Totals totals_;
};

}  // namespace tagflow::detail
