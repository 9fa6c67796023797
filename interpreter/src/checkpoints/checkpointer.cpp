#include "checkpoints/checkpointer.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "checkpoints/outline.hpp"
#include "checkpoints/selection.hpp"

namespace tagflow::detail {

Checkpointer::Checkpointer(const Layout& layout)
    : layout_(layout),
      roster_(*layout.roster()),
      period_(layout.cluster().checkpoints->period),
      store_(*layout.cluster().checkpoints->store),
      kept_(layout.cluster().checkpoints->resumed) {
  for (const auto& [node, snapshot] : kept_) {
    if (snapshot.has_ended) {
      ended_.insert(node);
    }
  }
}

void Checkpointer::tick(Clock::time_point now, std::vector<Letter>& replies) {
  // The period counts from the end of a write, so that a slow disk cannot take all the time.
  if (!unanswered_.empty() || store_.is_busy()) {
    return;
  }
  next_round_ = next_round_.value_or(now + period_);
  if (now < *next_round_) {
    return;
  }
  next_round_.reset();
  is_any_node_at_work_ = false;
  for (const auto& [node, entry] : roster_.entries()) {
    unanswered_.insert(node);
    unasked_.insert(entry.party);
  }
  ask_parties_that_are_due(replies);
}

void Checkpointer::on(const Saved& saved, bool is_stopping, std::vector<Letter>& replies) {
  unanswered_.erase(saved.node);
  if (saved.snapshot) {
    const Node& node = layout_.graph()[saved.node];
    if (saved.is_last && !is_stopping &&
        (node.numbering == Numbering::zipped || is_in_system(node))) {
      ended_.insert(saved.node);
    }
    round_[saved.node] = *saved.snapshot;
    round_[saved.node].has_ended = ended_.contains(saved.node);
    is_any_node_at_work_ = is_any_node_at_work_ || !saved.is_last;
  }
  ask_parties_that_are_due(replies);
  // Otherwise the run is about to end, and then knows best what to keep.
  if (unanswered_.empty() && is_any_node_at_work_) {
    store_.keep(select());
  }
}

void Checkpointer::add_last(const Snapshots& snapshots) {
  for (const auto& [node, snapshot] : snapshots) {
    last_[node] = snapshot;
    last_[node].has_ended = ended_.contains(node);
  }
}

void Checkpointer::complete() {
  for (auto& [node, snapshot] : last_) {
    snapshot.has_ended = layout_.graph()[node].numbering == Numbering::zipped || snapshot.arrays;
  }
  store_.wait();
  store_.complete(select());
}

void Checkpointer::suspend() {
  store_.keep(select());
  store_.wait();
}

void Checkpointer::ask_parties_that_are_due(std::vector<Letter>& replies) {
  std::erase_if(unasked_, [&](std::size_t number) {
    const Roster::Party& party = roster_.parties()[number];
    SaveRequest request{.party = number};
    for (const NodeId producer : party.producers) {
      if (unanswered_.contains(producer)) {
        return false;
      }
      if (round_.contains(producer)) {
        request.age = std::max(request.age, round_[producer].output_age);
      }
    }
    const NodeId leader = party.leaders.front();
    const bool is_system = is_in_system(layout_.graph()[leader]);
    replies.push_back({is_system ? coordinator_rank : layout_.rank_of(leader), request});
    return true;
  });
}

SavedRun Checkpointer::select() {
  const std::array<const Snapshots*, 3> tiers{&kept_, &round_, &last_};
  kept_ = select_snapshots(roster_, tiers);
  round_.clear();
  return {outline_of(layout_.graph()), kept_};
}

}  // namespace tagflow::detail
