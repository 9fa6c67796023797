#pragma once

#include <tagflow/graph/graph.hpp>
#include <tagflow/skeletons/fields/detail/declaration.hpp>
#include <tagflow/skeletons/fields/field.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tagflow::detail {

/// The fields and kernels of a FieldProgram, with their types erased.
class SystemDraft {
 public:
  using KernelMaker = std::function<std::unique_ptr<Kernel>(SweepProgram)>;

  /// `array` lacks what `options` say. Throws Error if those make no sense.
  WrittenAccess add_array(ArrayShape array, const fields::FieldOptions& options);

  /// Throws Error unless it is clear which instances the kernel has, and its fields are this
  /// system's.
  void add_sweep(KernelDeclaration kernel, const KernelMaker& make_kernel);

  /// Adds the nodes, and returns the output that gives items. Throws Error unless a kernel takes
  /// items just if there is an `input`, and one gives items just if it `has_output`.
  Outlet add_to(Graph& graph, std::optional<Outlet> input, bool has_output) &&;

 private:
  void check_ends(bool has_input, bool has_output) const;
  std::vector<std::size_t> sorted_sweeps() const;

  std::vector<std::shared_ptr<const ArrayShape>> arrays_;
  /// With no inputs from arrays yet.
  std::vector<Node> sweeps_;
};

}  // namespace tagflow::detail
