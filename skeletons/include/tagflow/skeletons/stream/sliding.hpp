#pragma once

#include <tagflow/graph/error.hpp>
#include <tagflow/skeletons/stream/detail/typed_kernel.hpp>
#include <tagflow/skeletons/stream/recent.hpp>
#include <tagflow/skeletons/stream/skeleton.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace tagflow {
namespace detail {

template <class T>
class Slider {
 public:
  explicit Slider(std::size_t length) : length_(length) {}

  void operator()(Inputs inputs, Outputs& outputs, Firing& /*firing*/) {
    const auto token = std::make_shared<const Value>(std::move(inputs.front()));
    items_.emplace_back(token, &token->read<T>());
    if (items_.size() < length_) {
      outputs.emplace_back(Gap::absent);
      return;
    }
    append(outputs, Recent<T>(items_));
    items_.erase(items_.begin());
  }

  std::size_t identity() const { return length_; }

  template <class Archive>
    requires sendable<Recent<T>>
  void serialize(Archive& archive) {
    archive(items_);
  }

 private:
  std::size_t length_;
  std::vector<std::shared_ptr<const T>> items_;
};

class SlidingSkeleton : public SkeletonBase {
 public:
  explicit SlidingSkeleton(std::size_t length) : length_(length) {}

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    constexpr bool fits = !mode.concurrent && mode.may_drop;
    static_assert(fits,
                  "tagflow: sliding holds state and skips the first ages, so it cannot be inside a "
                  "farm or another body");
    if constexpr (fits) {
      Node node = plain_node("sliding", NodeKind::serial, Slider<Bare<In>>(length_));
      node.light = true;
      return add_node<Recent<Bare<In>>>(graph, std::move(node), input);
    } else {
      return after_mistake;
    }
  }

 private:
  std::size_t length_;
};

}  // namespace detail

/// Gives, at each item's age, a `Recent<T>` of the last `length` items up to that one. Until there
/// are so many, the result is absent. Throws UsageError if `length` is below 1.
inline Skeleton auto sliding(int length) {
  if (length < 1) {
    throw UsageError("sliding needs a length of at least 1, not " + std::to_string(length));
  }
  return detail::SlidingSkeleton(static_cast<std::size_t>(length));
}

}  // namespace tagflow
