#pragma once

#include <cstdint>
#include <vector>

#include "arrays/closures.hpp"
#include "protocol/checkpoint_messages.hpp"

namespace tagflow::detail {

/// What this rank's instances have stored, for as long as a checkpoint may need it. It shares the
/// elements with their readers. Not thread-safe.
class StoreLog {
 public:
  StoreLog(const SystemPlan& plan, const Closures& closures) : plan_(plan), closures_(closures) {}

  void add(SavedStore store);

  /// A request for each of these cuts is on its way, and may need what has been closed since.
  void expect(std::uint64_t cuts) { cuts_made_ = std::max(cuts_made_, cuts); }
  /// Forgets those generations that are unread.
  void forget(NodeId array, const AgeBox& ages);

  StoreReply answer(const StoreRequest& request);

 private:
  const SystemPlan& plan_;
  const Closures& closures_;
  /// By generation.
  AgedMap<std::vector<SavedStore>> stores_;
  std::uint64_t cuts_made_ = 0;
  std::uint64_t cuts_answered_ = 0;
};

}  // namespace tagflow::detail
