#pragma once

#include <tagflow/skeletons/stream/step.hpp>

#include <cstddef>
#include <tuple>
#include <utility>

namespace tagflow {
namespace detail {

template <Skeleton... Parts>
class PipelineSkeleton : public SkeletonBase {
 public:
  static constexpr bool may_begin = true;

  explicit PipelineSkeleton(std::in_place_t /*tag*/, Parts... parts)
      : parts_(std::move(parts)...) {}

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    return lower_from<0, mode>(graph, input);
  }

 private:
  template <std::size_t first, Mode mode, class In>
  auto lower_from(Graph& graph, Wire<In> input) {
    if constexpr (first == sizeof...(Parts)) {
      return input;
    } else {
      const auto output = lower<mode>(std::move(std::get<first>(parts_)), graph, input);
      return lower_from<first + 1, mode>(graph, output);
    }
  }

  std::tuple<Parts...> parts_;
};

}  // namespace detail

/// Feeds each part's results to the next. The parts work on different ages at the same time.
template <class... Parts>
  requires(sizeof...(Parts) > 0)
Skeleton auto pipeline(Parts... parts) {
  return detail::PipelineSkeleton<detail::SkeletonOf<Parts>...>(
      std::in_place, detail::as_skeleton(std::move(parts))...);
}

}  // namespace tagflow
