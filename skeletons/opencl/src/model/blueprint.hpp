#pragma once

#include <tagflow/skeletons/opencl/any_array.hpp>
#include <tagflow/skeletons/opencl/flow_model.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/variables.hpp"

namespace tagflow::opencl::detail {

/// An output or a scratch array.
struct Product {
  std::string name;
  ElementType type;
  Extents size;
  std::optional<double> initial;
  std::optional<std::size_t> swapped_input{};
};

struct LaunchPlan {
  /// Empty for the default.
  std::string kernel;
  Extents work;
  Extents group;
};

/// What follows from the shapes of one item's inputs.
struct Measures {
  VariableValues values;
  /// By product.
  std::vector<Shape> shapes{};
  std::int64_t iterations = 0;
};

/// What a product's elements must be set to before an item's first launch, if to anything. The two
/// arrays of a swap take turns, so what an iteration leaves unwritten would otherwise be another
/// item's.
std::optional<double> initial_value(const Product& product, const Measures& measures);

/// A flow-model that has been checked, as far as that can be done with no device.
class Blueprint {
 public:
  /// Throws Error.
  explicit Blueprint(FlowModel model);

  const FlowModel& model() const noexcept { return model_; }
  const Variables& variables() const noexcept { return variables_; }
  /// The outputs, and then the scratch arrays.
  const std::vector<Product>& products() const noexcept { return products_; }
  const std::vector<LaunchPlan>& launches() const noexcept { return launches_; }

  bool may_use_device() const noexcept;
  bool may_use_cpu() const noexcept;

  /// Throws std::runtime_error if the inputs do not fit the ports, or a formula fails.
  Measures measure(std::span<const AnyArray> inputs, Age age) const;

 private:
  void check_parts() const;
  void add_product(const OutputPort& port);
  void add_swap(const Swap& swap);
  void add_launch(const Launch& launch);
  Shape shape_of(const Product& product, std::span<const AnyArray> inputs,
                 const VariableValues& values) const;

  FlowModel model_;
  Variables variables_;
  Expression iterations_;
  std::vector<Product> products_;
  std::vector<LaunchPlan> launches_;
};

}  // namespace tagflow::opencl::detail
