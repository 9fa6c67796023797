#pragma once

#include <tagflow/graph/graph.hpp>
#include <tagflow/skeletons/fields/detail/system.hpp>
#include <tagflow/skeletons/fields/field.hpp>
#include <tagflow/skeletons/fields/kernel_builder.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <utility>

namespace tagflow::fields {

/// Fields, and the kernels that fetch from them and store to them. It is a Program: hand it to
/// `Runtime::run` with std::move, or make it part of a pipeline (streams.hpp).
class FieldProgram {
 public:
  /// Throws Error if the options make no sense.
  template <Element T, std::size_t dimensions = 0>
    requires(dimensions <= detail::most_dimensions)
  Field<T, dimensions> field(std::string name, const FieldOptions& options = {}) {
    return Field<T, dimensions>(system_.add_array(
        {.name = std::move(name), .element_bytes = sizeof(T), .dimensions = dimensions}, options));
  }

  /// A field whose stores name no position. Duplicates are kept, and the elements are ordered by
  /// the age, the kernel and the index that added them. It can be fetched once all have been.
  template <Element T>
  Field<T, 1> set(std::string name, const FieldOptions& options = {}) {
    return Field<T, 1>(system_.add_array(
        {.name = std::move(name), .element_bytes = sizeof(T), .dimensions = 1, .is_set = true},
        options));
  }

  /// The program must stay where it is until that kernel has its body.
  KernelBuilder<> kernel(std::string name) {
    return {system_, {.shape = {.name = std::move(name)}}};
  }

  /// For the library's own use.
  detail::Outlet add_to(detail::Graph& graph, std::optional<detail::Outlet> input,
                        bool has_output) && {
    return std::move(system_).add_to(graph, input, has_output);
  }

  friend detail::Graph build_graph(FieldProgram program) {
    detail::Graph graph;
    std::move(program).add_to(graph, std::nullopt, false);
    return graph;
  }

 private:
  detail::SystemDraft system_;
};

}  // namespace tagflow::fields
