#include "arrays/cutter.hpp"

#include <algorithm>
#include <utility>

namespace tagflow::detail {

/// Two such kernels could else overlap for ever. With no call under way, a sweep that has begun may
/// be waiting for this one.
bool Cutter::holds_back(const AgedNode& sweep) const {
  return is_saving_kernels_ || (wanted_from_ && batches_ > 0 && !begun_.contains(sweep));
}

void Cutter::begin_batch(const AgedNode& sweep) {
  begun_.insert(sweep);
  ++batches_;
}

void Cutter::consider(Age input_age, bool has_ended, Effects& effects) {
  std::erase_if(begun_, [this](const AgedNode& sweep) { return tracker_.is_closed(sweep); });
  const bool is_due =
      has_ended || (!has_ended_ && !draft_ && wanted_from_.value_or(no_horizon) <= input_age);
  has_ended_ = has_ended_ || has_ended;
  if (is_due && begun_.empty() && tracker_.is_sound()) {
    cut(input_age, effects);
  }
  if (draft_ && draft_->missing_replies == 0 && !is_saving_kernels_) {
    Draft draft = std::move(*draft_);
    draft_.reset();
    hand_in(std::move(draft), effects);
  }
  if (has_ended_ && !draft_ && !std::exchange(has_retired_, true)) {
    saver_.retire(plan_.links().first, std::nullopt, effects);
  }
}

void Cutter::add_kernels(std::optional<std::map<NodeId, KernelState>> states, Age output_age) {
  is_saving_kernels_ = false;
  if (draft_) {
    draft_->has_failed = !states;
    draft_->snapshot.kernels = std::move(states).value_or(std::map<NodeId, KernelState>());
    draft_->snapshot.output_age = output_age;
  }
}

void Cutter::add(const StoreReply& reply) {
  if (draft_ && reply.cut == cuts_) {
    std::ranges::copy(reply.stores, std::back_inserter(draft_->arrays.stores));
    --draft_->missing_replies;
  }
}

/// The last cut takes the place of one that is under way.
void Cutter::cut(Age input_age, Effects& effects) {
  const NodeId system = plan_.links().first;
  wanted_from_.reset();
  const Draft& draft = draft_.emplace(Draft{.snapshot = {.input_age = input_age},
                                            .arrays = tracker_.cut(),
                                            .missing_replies = plan_.layout().ranks(),
                                            .is_last = has_ended_});
  const StoreRequest request{system, ++cuts_, draft.arrays.closed, draft.arrays.generations};
  for (Rank rank = 0; rank < plan_.layout().ranks(); ++rank) {
    effects.letters.push_back({rank, request});
  }
  save_kernels(effects);
}

void Cutter::save_kernels(Effects& effects) {
  if (!std::exchange(is_saving_kernels_, true)) {
    effects.fireable.push_back(
        {.node = plan_.links().first, .step = Step::save, .urgency = Urgency::first});
  }
}

void Cutter::hand_in(Draft draft, Effects& effects) {
  draft.snapshot.arrays = std::move(draft.arrays);
  std::optional<Snapshot> snapshot;
  if (!draft.has_failed) {
    snapshot = std::move(draft.snapshot);
  }
  if (draft.is_last) {
    has_retired_ = true;
    saver_.retire(plan_.links().first, std::move(snapshot), effects);
  } else {
    saver_.answer(plan_.links().first, std::move(snapshot), effects);
  }
}

}  // namespace tagflow::detail
