#include "nodes/seed.hpp"

#include "arrays/host_arrays.hpp"
#include "model/numbers.hpp"
#include "model/refusal.hpp"

namespace tagflow::opencl::detail {
namespace {

/// Whether each element of `part` has the same number in `whole`, as for a short last block.
bool begins_with(const Shape& whole, const Shape& part) {
  const bool is_inside =
      part.width <= whole.width && part.height <= whole.height && part.depth <= whole.depth;
  const bool has_same_rows = part.width == whole.width || (part.height == 1 && part.depth == 1);
  const bool has_same_planes = part.height == whole.height || part.depth == 1;
  return element_count(part) == 0 || (is_inside && has_same_rows && has_same_planes);
}

}  // namespace

Seed::Seed(const Blueprint& blueprint, const std::vector<Feed>& feeds, std::size_t input)
    : blueprint_(blueprint),
      port_(blueprint.model().inputs[input]),
      values_(feeds[input].init_once->values),
      size_(feeds[input].init_once->shape,
            blueprint.variables().lookup({.has_array = [this, &feeds](std::size_t array) {
              follows_inputs_ = true;
              return array < feeds.size() && feeds[array].init_once == nullptr;
            }})) {
  for (std::size_t other = 0; other < feeds.size(); ++other) {
    if (feeds[other].init_once == nullptr) {
      plain_inputs_.push_back(other);
    }
  }
  if (values_.empty()) {
    refuse("it has no values");
  }
  to_elements(values_, port_.type, port_.name);
  if (size_.dimensions() == 0) {
    follows_inputs_ = values_.size() == 1 && !plain_inputs_.empty();
  }
}

void Seed::check_remembered(const AnyArray& remembered, const Arrays& inputs, Age age) const {
  about("init-once port", port_.name, [&] {
    if (follows_inputs_ && !begins_with(remembered.shape(), shape_for(inputs, age))) {
      refuse("this item needs {}, but the item before has left {}; keep the items' shapes the same",
             to_string(shape_for(inputs, age)), to_string(remembered.shape()));
    }
  });
}

AnyArray Seed::array(const Arrays& inputs, Age age) {
  return about("init-once port", port_.name, [&] {
    const Shape shape = shape_for(inputs, age);
    const std::scoped_lock lock(mutex_);
    if (!last_ || last_->shape() != shape) {
      last_.emplace(port_.type, shape, make_elements(shape));
    }
    return *last_;
  });
}

Shape Seed::shape_for(const Arrays& inputs, Age age) const {
  if (size_.dimensions() == 0) {
    return follows_inputs_ ? inputs[plain_inputs_.front()].shape() : Shape{values_.size()};
  }
  VariableValues values = blueprint_.variables().first_values();
  values[Variables::age] = static_cast<std::int64_t>(age);
  for (const std::size_t input : plain_inputs_) {
    Variables::set_shape(input, inputs[input].shape(), values);
  }
  return size_.shape(values);
}

Buffer Seed::make_elements(const Shape& shape) const {
  if (values_.size() == 1) {
    return filled_on_host(values_.front(), shape, port_.type, port_.name);
  }
  if (values_.size() != element_count(shape)) {
    refuse("its shape is {}, but it has {} values", to_string(shape), values_.size());
  }
  return to_elements(values_, port_.type, port_.name);
}

}  // namespace tagflow::opencl::detail
