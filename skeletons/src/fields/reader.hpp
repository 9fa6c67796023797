#pragma once

#include <tagflow/graph/sweep_task.hpp>
#include <tagflow/skeletons/fields/detail/row.hpp>

#include "fields/windows.hpp"

namespace tagflow::detail {

/// Finds the elements for one fetch of a task: in place if one piece has them all, and else in a
/// copy, into which the edge rule is worked.
class Reader {
 public:
  Reader(const Access& fetch, const Supply& supply) : fetch_(fetch), supply_(supply) {}

  /// Returns false if `instances` must be split first: their slices differ in their extents, or a
  /// copy would not fit in the cache.
  bool prepare(const Box& instances);

  /// For a row of the instances that have been prepared.
  FetchLane lane(const Point& first_instance, std::size_t side) const;

 private:
  bool close_window(Box& window, const Box& instances) const;
  const Piece* find_holder(const Box& window) const;
  Piece assemble(const Box& window, Buffer room) const;
  void read_from(const Piece& piece, const Box& window);

  const Access& fetch_;
  const Supply& supply_;
  Piece copy_;
  const std::byte* elements_ = nullptr;
  WindowOffsets offsets_;
  Point extents_{};
  Point strides_{};
};

}  // namespace tagflow::detail
