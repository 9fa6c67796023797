#include "arrays/rank/store_log.hpp"

#include <algorithm>
#include <utility>

namespace tagflow::detail {

void StoreLog::add(SavedStore store) {
  const AgedNode generation =
      generation_of(plan_.sweep(store.sweep.node).stores[store.store], store.sweep.ages);
  const Marks marks = store.harvest.marks;
  if ((marks.ordinary || marks.final) && std::ranges::min(generation.ages) >= 0 &&
      !closures_.is_unread(generation)) {
    stores_[generation].push_back(std::move(store));
  }
}

void StoreLog::forget(NodeId array, const AgeBox& ages) {
  if (cuts_answered_ < cuts_made_) {
    return;
  }
  for (const AgedNode& generation : keys_in(stores_, array, ages)) {
    if (closures_.is_unread(generation)) {
      stores_.erase(generation);
    }
  }
}

StoreReply StoreLog::answer(const StoreRequest& request) {
  Closures at_cut(plan_);
  for (const Closed& closed : request.closed) {
    at_cut.add(closed.node, closed.ages);
  }
  StoreReply reply{.system = request.system, .cut = request.cut};
  for (const SavedGeneration& generation : request.generations) {
    if (const std::vector<SavedStore>* stores = find_in(stores_, generation.key)) {
      std::ranges::copy_if(*stores, std::back_inserter(reply.stores),
                           [&at_cut](const SavedStore& store) { return at_cut.has(store.sweep); });
    }
  }
  cuts_answered_ = std::max(cuts_answered_, request.cut);
  for (NodeId array = plan_.links().first; plan_.is_array(array); ++array) {
    forget(array, plan_.all_ages(array));
  }
  return reply;
}

}  // namespace tagflow::detail
