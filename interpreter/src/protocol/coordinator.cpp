#include "protocol/coordinator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tagflow::detail {

Coordinator::Coordinator(const Layout& layout, TimeSource now, FairShare& fair_share)
    : graph_(layout.graph()),
      structure_(layout.structure()),
      ranks_(layout.ranks()),
      fingerprint_(layout.fingerprint()),
      now_(std::move(now)),
      unanswered_(ranks_),
      untallied_(ranks_),
      verdict_(graph_, structure_),
      stall_detector_(ranks_),
      status_board_(layout) {
  for (const NodeId node : graph_.ids()) {
    if (is_reader(graph_[node])) {
      unfinished_readers_.insert(node);
    }
    if (layout.has_live_streams() && graph_[node].kind == NodeKind::serial) {
      ++unopened_serials_;
      unsettled_streams_ += is_head(graph_[node]) && layout.timeliness_of(node) ? 1U : 0U;
    }
  }
  if (layout.is_metered() && layout.rank() == coordinator_rank) {
    auditor_.emplace(layout, fair_share);
  }
  if (layout.roster() != nullptr && layout.rank() == coordinator_rank) {
    checkpointer_.emplace(layout);
  }
  for (const SystemLinks& system : structure_.systems) {
    unfinished_readers_.insert({system.first, system.inlet});
  }
  unfinished_readers_.erase(no_node);
}

void Coordinator::on(Rank sender, const Ready& ready, Letters& replies) {
  if (ready.fingerprint != fingerprint_) {
    Failure mismatch = refusal(fmt::format(
        "rank {} started a different program from rank 0; all ranks must build the same graph, and "
        "make the same shared values",
        sender));
    mismatch.origin.rank = sender;
    keep_first(own_failure_, mismatch);
  }
  opening_failed_ = opening_failed_ || ready.failed;
  count_answer(replies);
}

void Coordinator::on(Rank sender, const Departure& /*departure*/, Letters& replies) {
  keep_first(own_failure_, rank_left(sender));
  count_answer(replies);
}

void Coordinator::on(Rank /*sender*/, const Opened& /*opened*/, Letters& replies) {
  --unopened_serials_;
  start_if_all_are_open(replies);
}

/// A sink may take seconds to open, and no deadline should run meanwhile.
void Coordinator::start_if_all_are_open(Letters& replies) {
  if (phase_ == Phase::running && unopened_serials_ == 0 && unsettled_streams_ > 0) {
    broadcast(Start{now_()}, replies);
  }
}

void Coordinator::on(Rank /*sender*/, const StopRequest& request, Letters& replies) {
  if (phase_ == Phase::running && verdict_.add(request.failure)) {
    broadcast(Stop{request.failure}, replies);
    cancel_if_failure_has_drained(replies);
  }
}

void Coordinator::on(Rank /*sender*/, const CancelRequest& /*request*/, Letters& replies) {
  cancel(replies);
}

void Coordinator::on(Rank /*sender*/, const Count& count, Letters& replies) {
  if (phase_ != Phase::running) {
    return;
  }
  const StallDetector::Finding finding = stall_detector_.on(count);
  if (finding.probe) {
    broadcast(*finding.probe, replies);
  }
  if (finding.waits) {
    end_stall(*finding.waits, replies);
  }
}

void Coordinator::on(Rank /*sender*/, const Finished& finished, Letters& replies) {
  unfinished_readers_.erase(finished.reader);
  close_if_all_are_done(replies);
  cancel_if_failure_has_drained(replies);
}

void Coordinator::on(Rank /*sender*/, const Settled& settled, Letters& replies) {
  totals_.live.emplace(settled.head, settled.report);
  --unsettled_streams_;
  close_if_all_are_done(replies);
}

void Coordinator::close_if_all_are_done(Letters& replies) {
  if (unfinished_readers_.empty() && unsettled_streams_ == 0) {
    close(replies);
  }
}

void Coordinator::on(Rank sender, const Usage& usage, Letters& /*replies*/) {
  if (auditor_) {
    auditor_->on(sender, usage);
  }
}

void Coordinator::on(Rank /*sender*/, const Saved& saved, Letters& replies) {
  if (checkpointer_ && phase_ == Phase::running) {
    checkpointer_->on(saved, cancelled_ || own_failure_ || !verdict_.known_failures().empty(),
                      replies);
  }
}

void Coordinator::on(Rank /*sender*/, const StatusRequest& /*request*/, Letters& replies) {
  // Before that, some rank may have another graph.
  if (unanswered_ == 0 && status_board_.begin()) {
    broadcast(StatusQuery{}, replies);
  }
}

void Coordinator::on(Rank sender, const RankStatus& status, Letters& /*replies*/) {
  status_board_.add(sender, status);
}

void Coordinator::on(Rank sender, const Tally& tally, Letters& replies) {
  add_up(totals_, tally.totals);
  discrepancies_.insert(tally.discrepancies.begin(), tally.discrepancies.end());
  if (checkpointer_) {
    checkpointer_->add_last(tally.snapshots);
  }
  if (tally.usage) {
    on(sender, *tally.usage, replies);
  }
  for (const Failure& failure : tally.failures) {
    verdict_.add(failure);
  }
  if (--untallied_ > 0) {
    return;
  }
  if (auditor_) {
    totals_.groups = auditor_->conclude();
  }
  end_checkpoints();
  broadcast(Outcome{totals_, first_failure(), stalls_}, replies);
}

std::optional<Failure> Coordinator::first_failure() const {
  if (std::optional<Failure> failure = verdict_.failure()) {
    return failure;
  }
  if (own_failure_ || discrepancies_.empty()) {
    return own_failure_;
  }
  std::string message = "verification has failed:";
  for (const auto& [node, discrepancy] : discrepancies_) {
    message += "\n  " + discrepancy;
  }
  Failure failure = refusal(message);
  failure.origin.node = graph_[discrepancies_.begin()->first].name;
  return failure;
}

void Coordinator::tick_checkpoints(Clock::time_point now, Letters& replies) {
  if (!checkpointer_ || own_failure_) {
    return;
  }
  if (const std::optional<std::string> failure = checkpointer_->failure()) {
    own_failure_ = refusal(*failure);
    cancel(replies);
  } else {
    checkpointer_->tick(now, replies);
  }
}

void Coordinator::end_checkpoints() {
  if (!checkpointer_) {
    return;
  }
  if (first_failure()) {
    checkpointer_->abandon();
  } else if (!totals_.cancelled) {
    checkpointer_->complete();
  } else {
    checkpointer_->suspend();
    if (const std::optional<std::string> failure = checkpointer_->failure()) {
      own_failure_ = refusal(*failure);
    }
  }
}

void Coordinator::tick(Clock::time_point now, Letters& replies) {
  if (phase_ != Phase::running) {
    return;
  }
  if (const std::optional<Probe> probe = stall_detector_.tick(now)) {
    broadcast(*probe, replies);
  }
  if (const std::optional<Balance> balance = auditor_ ? auditor_->tick(now) : std::nullopt) {
    broadcast(*balance, replies);
  }
  tick_checkpoints(now, replies);
}

std::vector<std::string> Coordinator::take_notices(Clock::time_point now) {
  if (std::optional<std::string> notice = overdue_failure(now)) {
    notices_.push_back(std::move(*notice));
  }
  if (std::optional<std::string> status = status_board_.take_text(now)) {
    notices_.push_back(std::move(*status));
  }
  return std::exchange(notices_, {});
}

/// Tells once if a run of several streams goes on for a second after a failure. It may be waiting
/// for another source, or be expanding an earlier item without end.
std::optional<std::string> Coordinator::overdue_failure(Clock::time_point now) {
  if (structure_.streams.size() == 1 || cancelled_ || !failed_groups_.empty()) {
    return std::nullopt;
  }
  const std::vector<Failure> failures = verdict_.known_failures();
  const auto first = std::ranges::find(failures, false, &Failure::is_echo);
  if (first == failures.end()) {
    return std::nullopt;
  }
  notice_due_ = notice_due_.value_or(now + std::chrono::seconds(1));
  if (now < *notice_due_) {
    return std::nullopt;
  }
  notice_due_ = Clock::time_point::max();
  return "waiting for the items that come before this: " + first->message;
}

void Coordinator::count_answer(Letters& replies) {
  if (--unanswered_ > 0) {
    return;
  }
  if (own_failure_) {
    // Some rank has left or has another graph, so there are no tallies to ask for.
    phase_ = Phase::closing;
    broadcast(Outcome{.totals = totals_, .failure = own_failure_}, replies);
  } else if (opening_failed_) {
    close(replies);
  } else {
    phase_ = Phase::running;
    broadcast(Begin{}, replies);
    start_if_all_are_open(replies);
  }
}

void Coordinator::cancel(Letters& replies) {
  if (phase_ != Phase::closing && !std::exchange(cancelled_, true)) {
    broadcast(Cancel{}, replies);
  }
}

/// The other sources must go on until then: the ages before the failure may be zipped with theirs.
void Coordinator::cancel_if_failure_has_drained(Letters& replies) {
  const auto is_unfinished = [this](NodeId sink) { return unfinished_readers_.contains(sink); };
  for (const Failure& failure : verdict_.sure_failures()) {
    if (std::ranges::none_of(sinks_reached(graph_, structure_, failure.node), is_unfinished)) {
      cancel_group_of(failure, replies);
    }
  }
}

void Coordinator::cancel_group_of(const Failure& failure, Letters& replies) {
  const GroupId group = structure_.streams[failure.stream].group;
  const auto is_outside = [group](const StreamLinks& stream) { return stream.group != group; };
  if (std::ranges::none_of(structure_.streams, is_outside)) {
    cancel(replies);
    return;
  }
  if (unfinished_readers_.empty() || !failed_groups_.insert(group).second) {
    return;
  }
  broadcast(Cancel{group}, replies);
  if (!failure.is_echo) {
    notices_.push_back("the other groups go on after this: " + failure.message);
  }
}

/// Once every stream has been stopped, a valid graph drains, and its sinks finish.
void Coordinator::end_stall(const std::vector<Wait>& waits, Letters& replies) {
  if (own_failure_) {
    close(replies);
    return;
  }
  Failure stall = describe_stall(graph_, waits);
  own_failure_ = stall;
  stalls_ = waits;
  for (stall.stream = 0; stall.stream < structure_.streams.size(); ++stall.stream) {
    broadcast(Stop{stall}, replies);
  }
}

void Coordinator::close(Letters& replies) {
  if (std::exchange(phase_, Phase::closing) != Phase::closing) {
    broadcast(Close{}, replies);
  }
}

void Coordinator::broadcast(const Message& message, Letters& replies) const {
  for (Rank rank = 0; rank < ranks_; ++rank) {
    replies.push_back({rank, message});
  }
}

}  // namespace tagflow::detail
