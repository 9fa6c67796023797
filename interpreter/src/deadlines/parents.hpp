#pragma once

#include <cstddef>
#include <map>
#include <optional>

#include "deadlines/deadlines.hpp"

namespace tagflow::detail {

/// The ages that the head of a live stream has read from others. Each is reported as done only when
/// the items that it has led to are, so that a source learns how its ages fare to the very end.
/// Not thread-safe.
class Parents {
 public:
  Parents(NodeId head, const Layout& layout, Deadlines& deadlines)
      : head_(head), layout_(layout), deadlines_(deadlines) {}

  /// The head begins to read the age at `position`.
  void begin(const Position& position);
  /// Counts an item for that age, and returns it.
  Age add_child();
  /// It gives no more items, if any age is being read.
  void end(Effects& effects);

  void settle_child(Age parent, Reception reception, Clock::time_point finished, Effects& effects);

 private:
  struct Parent {
    Arrival arrival;
    std::size_t children = 0;
    /// Its children that are under way, and one more while it is read.
    std::size_t unsettled = 1;
  };

  NodeId head_;
  const Layout& layout_;
  Deadlines& deadlines_;
  std::map<Age, Parent> parents_;
  std::optional<Position> current_;
};

}  // namespace tagflow::detail
