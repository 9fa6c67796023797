#pragma once

#include <tagflow/graph/sweep_task.hpp>

#include <cstdint>
#include <optional>
#include <vector>

#include "arrays/system_plan.hpp"
#include "protocol/array_messages.hpp"

namespace tagflow::detail {

enum class Admission : std::uint8_t { admitted, undecided, past_last };

/// How far the ages of each array with an Ending are known to go, and where each source has ended.
/// A generation is seen only once it is admitted: when the age before it is known not to be the
/// last. With nested ages, each outer one has a line of its own. Not thread-safe.
class Lines {
 public:
  explicit Lines(const SystemPlan& plan) : plan_(plan) {}

  /// The level on which `node` may end.
  std::size_t level_of(NodeId node) const;

  /// A source that has not ended has all its ages admitted.
  Admission judge(const AgedNode& key) const;

  /// The newest that is admitted on the line of `key`.
  AgedNode frontier(AgedNode key) const;

  /// All before it are admitted too. Returns whether that is news.
  bool admit(const AgedNode& key, bool is_last);

  /// What an admitted generation with these marks shows to be admitted too, if anything.
  std::optional<AgedNode> successor(AgedNode generation, Marks marks) const;

  /// The newest on each line, which `admit` takes back.
  std::vector<Admitted> all() const;

  /// No sweep before that outer age will ask any more.
  void forget_before(std::int64_t oldest);

 private:
  struct Line {
    std::int64_t newest = 0;
    bool has_ended = false;
  };

  AgedNode line_of(AgedNode key) const;

  const SystemPlan& plan_;
  AgedMap<Line> lines_;
};

/// The marks that a store leaves on its array.
Marks marks_left(const SystemPlan& plan, const StorePlan& store, Marks made);

}  // namespace tagflow::detail
