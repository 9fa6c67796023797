#pragma once

#include <tagflow/skeletons/opencl/flow_model.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/expression.hpp"

namespace tagflow::opencl::detail {

/// Those of a flow-model's variables, for one item.
using VariableValues = std::vector<std::int64_t>;

/// The names that one flow-model's formulas and kernels may use, and the place of each one's value.
/// Arrays are numbered through its inputs, outputs and scratch.
class Variables {
 public:
  static constexpr std::size_t age = 0;
  static constexpr std::size_t iterations = 1;
  static constexpr std::size_t iteration = 2;

  /// Throws std::runtime_error on a name that is no identifier, or is used twice.
  explicit Variables(const FlowModel& model);

  /// Only the constants' are set.
  const VariableValues& first_values() const noexcept { return first_values_; }
  static void set_shape(std::size_t array, const Shape& shape, VariableValues& values);

  std::optional<std::size_t> find(std::string_view name) const;

  /// Which variables have their values by the time that a formula is worked out. The constants and
  /// the age always have.
  struct Scope {
    std::function<bool(std::size_t array)> has_array;
    bool has_iterations = false;
    bool has_iteration = false;
  };

  VariableLookup lookup(Scope scope) const;

 private:
  void claim(const std::string& name);
  void add(const std::string& name, std::int64_t value);
  void add_shape(const std::string& name, std::int64_t width);
  bool is_in(const Scope& scope, std::size_t place) const;

  std::size_t arrays_;
  /// A name that is no variable has no place.
  std::map<std::string, std::optional<std::size_t>, std::less<>> places_;
  VariableValues first_values_;
};

}  // namespace tagflow::opencl::detail
