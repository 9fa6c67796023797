#include "protocol/coordinator.hpp"

#include <fmt/core.h>

namespace tagflow::detail {

Coordinator::Coordinator(int ranks, int sinks, std::uint64_t fingerprint)
    : ranks_(ranks),
      fingerprint_(fingerprint),
      unanswered_(ranks),
      unfinished_sinks_(sinks),
      untallied_(ranks) {}

void Coordinator::on(Rank sender, const Ready& ready, std::vector<Letter>& replies) {
  if (ready.fingerprint != fingerprint_) {
    Failure mismatch = refusal(fmt::format(
        "rank {} started a different program from rank 0; all ranks must build the same graph",
        sender));
    mismatch.origin.rank = sender;
    keep_first(outcome_.failure, mismatch);
  }
  opening_failed_ = opening_failed_ || ready.failed;
  count_answer(replies);
}

void Coordinator::on(Rank sender, const Departure& /*departure*/, std::vector<Letter>& replies) {
  keep_first(outcome_.failure, rank_left(sender));
  count_answer(replies);
}

void Coordinator::on(Rank /*sender*/, const StopRequest& request, std::vector<Letter>& replies) {
  const bool is_news = !discard_from_ || request.discard_from < *discard_from_;
  if (is_news && untallied_ > 0) {
    discard_from_ = request.discard_from;
    broadcast(Stop{request.discard_from}, replies);
  }
}

void Coordinator::on(Rank /*sender*/, const SinkFinished& /*finished*/,
                     std::vector<Letter>& replies) {
  if (--unfinished_sinks_ == 0) {
    broadcast(Close{}, replies);
  }
}

void Coordinator::on(Rank /*sender*/, const Tally& tally, std::vector<Letter>& replies) {
  outcome_.ages += tally.ages;
  outcome_.cancelled = outcome_.cancelled || tally.cancelled;
  outcome_.instructions.insert(outcome_.instructions.end(), tally.instructions.begin(),
                               tally.instructions.end());
  if (tally.failure) {
    keep_first(outcome_.failure, *tally.failure);
  }
  if (--untallied_ == 0) {
    broadcast(outcome_, replies);
  }
}

void Coordinator::count_answer(std::vector<Letter>& replies) {
  if (--unanswered_ > 0) {
    return;
  }
  if (outcome_.failure) {
    // Some rank has left or has another graph, so there are no tallies to ask for.
    untallied_ = 0;
    broadcast(outcome_, replies);
  } else if (opening_failed_) {
    broadcast(Close{}, replies);
  } else {
    broadcast(Begin{}, replies);
  }
}

void Coordinator::broadcast(const Message& message, std::vector<Letter>& replies) const {
  for (Rank rank = 0; rank < ranks_; ++rank) {
    replies.push_back({rank, message});
  }
}

}  // namespace tagflow::detail
