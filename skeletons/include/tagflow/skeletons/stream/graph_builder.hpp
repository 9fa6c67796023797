#pragma once

#include <tagflow/skeletons/stream/stream.hpp>

#include <memory>
#include <type_traits>
#include <utility>

namespace tagflow {

/// Builds a program of any shape, with any number of sources and sinks, out of Stream handles.
/// Copies of a builder refer to one graph, which can be run once.
class GraphBuilder {
 public:
  /// Adds a source, or a pipeline that begins with one. Returns the Stream of its items, or nothing
  /// if it ends in a sink.
  template <class Beginning>
  auto add(Beginning beginning) {
    refuse_if_spent();
    const auto output = detail::lower<detail::whole_program>(
        detail::as_skeleton(std::move(beginning)), *graph_, detail::Wire<detail::BeforeSource>());
    return detail::stream_from<detail::whole_program>(graph_, output);
  }

  /// Makes a builder a Program.
  friend detail::Graph build_graph(const GraphBuilder& builder) {
    builder.refuse_if_spent();
    *builder.is_spent_ = true;
    return std::exchange(*builder.graph_, {});
  }

 private:
  void refuse_if_spent() const {
    if (*is_spent_) {
      throw Error("this graph has been run; use a new GraphBuilder for each run");
    }
  }

  std::shared_ptr<detail::Graph> graph_ = std::make_shared<detail::Graph>();
  std::shared_ptr<bool> is_spent_ = std::make_shared<bool>(false);
};

namespace detail {

template <class Build>
class BuiltSkeleton : public SkeletonBase {
 public:
  explicit BuiltSkeleton(Build build) : build_(std::move(build)) {}

  template <Mode mode, class In>
  auto add_to(Graph& graph, Wire<In> input) && {
    // The handles do not own this graph, and are of no use after the call.
    Stream<In, mode> stream({std::shared_ptr<Graph>(), &graph}, input);
    using Result = std::invoke_result_t<Build&, Stream<In, mode>>;
    if constexpr (StreamHandle<Result>) {
      return StreamAccess::wire(build_(std::move(stream)));
    } else if constexpr (std::is_void_v<Result> && !mode.concurrent && mode.may_drop) {
      build_(std::move(stream));
      return Wire<AfterSink>();
    } else {
      static_assert(StreamHandle<Result>, "tagflow: make_skeleton's function must return a Stream");
      return after_mistake;
    }
  }

 private:
  Build build_;
};

}  // namespace detail

/// A new skeleton, which nests like any other. Each time that it becomes part of a graph,
/// `build(auto input)` gets the Stream of its items, and returns that of its results; or nothing,
/// if all that it has attached ends in sinks.
template <class Build>
Skeleton auto make_skeleton(Build build) {
  return detail::BuiltSkeleton<Build>(std::move(build));
}

}  // namespace tagflow
