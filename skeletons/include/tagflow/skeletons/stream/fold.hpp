#pragma once

#include <tagflow/skeletons/stream/step.hpp>

#include <concepts>
#include <functional>
#include <type_traits>
#include <utility>

namespace tagflow {
namespace detail {

template <class Total, class Combine>
class Folder {
 public:
  Folder(Total& total, Combine combine) : total_(&total), combine_(std::move(combine)) {}

  template <class Item>
    requires std::is_invocable_r_v<Total, Combine&, Total, Item>
  void operator()(Item&& item) {
    // Through a temporary, since `combine` may return a reference to the total itself.
    Total next = std::invoke(combine_, std::move(*total_), std::forward<Item>(item));
    *total_ = std::move(next);
  }

  const Total& checkpoint() const
    requires(persistence_of<Combine>() == Persistence::empty ||
             persistence_of<Combine>() == Persistence::stateless)
  {
    return *total_;
  }
  void resume(Total total) { *total_ = std::move(total); }

 private:
  Total* total_;
  Combine combine_;
};

}  // namespace detail

/// A sink that sets `total = combine(std::move(total), item)` for each item, in age order. `total`
/// must outlive the run. Only the one on the sink's rank is changed.
template <std::movable Total, class Combine>
Skeleton auto fold(Total& total, Combine combine) {
  return sink("fold", detail::Folder<Total, Combine>(total, std::move(combine)));
}

}  // namespace tagflow
