#pragma once

#include <tagflow/graph/value.hpp>

#include <algorithm>
#include <optional>

#include "dataflow/effects.hpp"
#include "dataflow/layout.hpp"
#include "dataflow/matching/lane.hpp"

namespace tagflow::detail {

/// The items that wait for a system's sweep that takes them. Not thread-safe.
class Inlet {
 public:
  Inlet(const Layout& layout, NodeId node)
      : layout_(layout),
        node_(node),
        lane_(Lane::Order::by_age, layout.links(node).previous_serials.front(),
              layout.resumption().first_age(layout.stream_of({node}))),
        first_needed_(layout.resumption().first_needed(layout.graph()[node].system)) {}

  void offer(Batch&& batch, Effects& effects);
  void offer_end(Age ages, Effects& effects);

  /// Whether it is known what `take` will give.
  bool is_ready() const { return lane_.has_next() || lane_.is_exhausted(); }
  /// An item or a discarded token, or nothing at the stream's end.
  std::optional<Value> take(Effects& effects);

  /// The first age whose item is still to be taken.
  Age next_age() const { return std::max(lane_.taken(), first_needed_); }

  /// The system wants no more. Whatever still comes is dropped.
  void close(Effects& effects);

 private:
  void settle(Effects& effects);

  const Layout& layout_;
  NodeId node_;
  Lane lane_;
  Age first_needed_;
  std::uint64_t bytes_ = 0;
  Age reported_ = 0;
  bool is_closed_ = false;
  bool is_finished_ = false;
};

}  // namespace tagflow::detail
