#pragma once

#include <tagflow/skeletons/stream/step.hpp>

#include <cstddef>
#include <tuple>
#include <utility>

namespace tagflow {
namespace detail {

/// A front end whose skeletons do better as one gives this a function `fuse(first, second)`.
template <class First, class Second>
struct Neighbours {};

template <class First, class Second>
concept Fusible = requires { &Neighbours<First, Second>::fuse; };

template <class... Parts>
concept NotEmpty = sizeof...(Parts) > 0;

template <Skeleton... Parts>
class PipelineSkeleton : public SkeletonBase {
 public:
  static constexpr bool may_begin = true;

  explicit PipelineSkeleton(std::in_place_t /*tag*/, Parts... parts)
      : parts_(std::move(parts)...) {}

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    return lower_before<1, mode>(std::move(std::get<0>(parts_)), graph, input);
  }

 private:
  template <std::size_t number>
  using PartAt = std::tuple_element_t<number, std::tuple<Parts...>>;

  /// Lowers `part`, and the parts from `next` on.
  template <std::size_t next, Mode mode, class Part, class In>
  auto lower_before(Part part, Graph& graph, Wire<In> input) {
    if constexpr (next == sizeof...(Parts)) {
      return lower<mode>(std::move(part), graph, input);
    } else if constexpr (Fusible<Part, PartAt<next>>) {
      return lower_before<next + 1, mode>(
          Neighbours<Part, PartAt<next>>::fuse(part, std::get<next>(parts_)), graph, input);
    } else {
      const auto output = lower<mode>(std::move(part), graph, input);
      return lower_before<next + 1, mode>(std::move(std::get<next>(parts_)), graph, output);
    }
  }

  std::tuple<Parts...> parts_;
};

}  // namespace detail

/// Feeds each part's results to the next. The parts work on different ages at the same time.
template <class... Parts>
  requires detail::NotEmpty<Parts...>
Skeleton auto pipeline(Parts... parts) {
  return detail::PipelineSkeleton<detail::SkeletonOf<Parts>...>(
      std::in_place, detail::as_skeleton(std::move(parts))...);
}

}  // namespace tagflow
