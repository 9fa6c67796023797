#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "flow/files/array_files.hpp"

namespace tagflow::flow_app {

/// The arrays for one entrance.
struct ArrayInput {
  std::function<std::optional<AnyArray>(Firing&)> next;
  /// It has one array, which goes with every item of the inputs that are not still.
  bool is_still = false;
};

ArrayInput still_input(const AnyArray& array);

/// Gives the same arrays, with elements of `type`.
ArrayInput converting(ArrayInput input, ElementType type);

/// Makes an item of an array from each input, until the first one ends. `facts` must outlive the
/// reader.
ItemReader in_step(std::vector<ArrayInput> inputs, InputFacts& facts);

/// Fails on an item whose arrays differ in shape, with a message that ends in `advice`.
ItemReader of_one_shape(ItemReader next, const char* advice);

}  // namespace tagflow::flow_app
