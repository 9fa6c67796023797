#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "protocol/messages.hpp"
#include "protocol/stall_detector.hpp"
#include "protocol/verdict.hpp"

namespace tagflow::detail {

/// Rank 0's part in beginning, stopping and ending one run (see messages.hpp). A plain state
/// machine: each message goes in, and the replies are appended to `replies`. Not thread-safe.
class Coordinator {
 public:
  using Letters = std::vector<Letter>;

  Coordinator(const Graph& graph, const Structure& structure, int ranks, std::uint64_t fingerprint);

  void on(Rank sender, const Ready& ready, Letters& replies);
  void on(Rank sender, const Departure& departure, Letters& replies);
  void on(Rank sender, const StopRequest& request, Letters& replies);
  void on(Rank sender, const CancelRequest& request, Letters& replies);
  void on(Rank sender, const Count& count, Letters& replies);
  void on(Rank sender, const Finished& finished, Letters& replies);
  void on(Rank sender, const Tally& tally, Letters& replies);

  void tick(Clock::time_point now, Letters& replies);

  /// Gives a notice, once, if a run of several streams goes on for a second after a failure. It may
  /// be waiting for another source, or be expanding an earlier item without end.
  std::optional<std::string> overdue_failure(Clock::time_point now);

 private:
  enum class Phase : std::uint8_t { opening, running, closing };

  void count_answer(Letters& replies);
  void cancel(Letters& replies);
  void cancel_if_failure_has_drained(Letters& replies);
  void end_stall(const std::vector<Wait>& waits, Letters& replies);
  void close(Letters& replies);
  void broadcast(const Message& message, Letters& replies) const;

  const Graph& graph_;
  const Structure& structure_;
  int ranks_;
  std::uint64_t fingerprint_;
  Phase phase_ = Phase::opening;
  int unanswered_;
  int untallied_;
  std::set<NodeId> unfinished_readers_;
  bool opening_failed_ = false;
  bool cancelled_ = false;
  /// Why the run cannot begin, or else its stall.
  std::optional<Failure> own_failure_;
  std::vector<Wait> stalls_;
  Verdict verdict_;
  std::optional<Clock::time_point> notice_due_;
  StallDetector stall_detector_;
  Totals totals_;
};

}  // namespace tagflow::detail
