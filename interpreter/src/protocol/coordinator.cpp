#include "protocol/coordinator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tagflow::detail {

Coordinator::Coordinator(const Graph& graph, const Structure& structure, int ranks,
                         std::uint64_t fingerprint)
    : graph_(graph),
      structure_(structure),
      ranks_(ranks),
      fingerprint_(fingerprint),
      unanswered_(ranks),
      untallied_(ranks),
      verdict_(graph, structure),
      stall_detector_(ranks) {
  for (const NodeId node : graph.ids()) {
    if (is_reader(graph[node])) {
      unfinished_readers_.insert(node);
    }
  }
  for (const SystemLinks& system : structure.systems) {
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
  if (unfinished_readers_.empty()) {
    close(replies);
  } else {
    cancel_if_failure_has_drained(replies);
  }
}

void Coordinator::on(Rank /*sender*/, const Tally& tally, Letters& replies) {
  totals_.ages += tally.totals.ages;
  totals_.cancelled = totals_.cancelled || tally.totals.cancelled;
  std::ranges::copy(tally.totals.instructions, std::back_inserter(totals_.instructions));
  totals_.times.resize(tally.totals.times.size());
  for (std::size_t node = 0; node < totals_.times.size(); ++node) {
    totals_.times[node].kernel += tally.totals.times[node].kernel;
    totals_.times[node].dispatch += tally.totals.times[node].dispatch;
  }
  for (const Failure& failure : tally.failures) {
    verdict_.add(failure);
  }
  if (--untallied_ == 0) {
    const std::optional<Failure> failure = verdict_.failure();
    broadcast(Outcome{totals_, failure ? failure : own_failure_, stalls_}, replies);
  }
}

void Coordinator::tick(Clock::time_point now, Letters& replies) {
  if (const auto probe = phase_ == Phase::running ? stall_detector_.tick(now) : std::nullopt) {
    broadcast(*probe, replies);
  }
}

std::optional<std::string> Coordinator::overdue_failure(Clock::time_point now) {
  if (structure_.streams.size() == 1 || cancelled_) {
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
      cancel(replies);
    }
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
