#include "model/blueprint.hpp"

#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <utility>

#include "model/names.hpp"
#include "model/numbers.hpp"
#include "model/refusal.hpp"
#include "model/signature.hpp"

namespace tagflow::opencl::detail {
namespace {

std::function<bool(std::size_t)> arrays_before(std::size_t end) {
  return [end](std::size_t array) { return array < end; };
}

decltype(auto) about_model(const FlowModel& model, const std::invocable auto& action) {
  return about<Error>("flow-model", model.name, action);
}

Expression parse_iterations(const FlowModel& model, const Variables& variables) {
  return {model.iterations, variables.lookup({.has_array = arrays_before(model.inputs.size())})};
}

}  // namespace

std::optional<double> initial_value(const Product& product, const Measures& measures) {
  const bool may_be_stale =
      measures.iterations == 0 || (product.swapped_input && measures.iterations > 1);
  return may_be_stale ? product.initial.value_or(0) : product.initial;
}

Blueprint::Blueprint(FlowModel model)
    : model_(std::move(model)),
      variables_(about_model(model_, [this] { return Variables(model_); })),
      iterations_(about_model(model_, [this] { return parse_iterations(model_, variables_); })) {
  about_model(model_, [this] {
    check_parts();
    for (const std::vector<OutputPort>* ports : {&model_.outputs, &model_.scratch}) {
      std::ranges::for_each(*ports, [this](const OutputPort& port) { add_product(port); });
    }
    for (const Swap& swap : model_.swaps) {
      add_swap(swap);
    }
    for (const Launch& launch : model_.launches.empty() ? std::vector{Launch()} : model_.launches) {
      add_launch(launch);
    }
  });
}

bool Blueprint::may_use_device() const noexcept {
  return model_.processor != Processor::cpu && !model_.source.empty();
}

bool Blueprint::may_use_cpu() const noexcept {
  return model_.processor != Processor::opencl && model_.cpu;
}

void Blueprint::check_parts() const {
  if (model_.name.empty()) {
    refuse("it needs a name");
  }
  if (model_.inputs.empty() || model_.outputs.empty()) {
    refuse("it needs at least one input and one output");
  }
  if (!may_use_device() && !may_use_cpu()) {
    refuse("it has no {}", model_.processor == Processor::cpu ? "CPU body" : "kernel source");
  }
  for (const Constant& constant : model_.constants) {
    if (constant.values.empty()) {
      refuse("constant \"{}\" has no value", constant.name);
    }
  }
}

void Blueprint::add_product(const OutputPort& port) {
  const VariableLookup lookup =
      variables_.lookup({.has_array = arrays_before(model_.inputs.size() + products_.size()),
                         .has_iterations = true});
  Extents size = about("the shape of", port.name, [&] { return Extents(port.shape, lookup); });
  repeated(port.initial.value_or(0), 1, port.type, port.name);
  products_.push_back({port.name, port.type, std::move(size), port.initial});
}

void Blueprint::add_swap(const Swap& swap) {
  const std::optional<std::size_t> output = find_named(products_, swap.output);
  const std::optional<std::size_t> input = find_named(model_.inputs, swap.input);
  if (!output) {
    refuse("a swap names the output \"{}\", but there are {}", swap.output, list_names(products_));
  }
  if (!input) {
    refuse("a swap names the input \"{}\", but there are {}", swap.input,
           list_names(model_.inputs));
  }
  Product& product = products_[*output];
  if (product.swapped_input || std::ranges::count(products_, input, &Product::swapped_input) > 0) {
    refuse(R"("{}" or "{}" is in two swaps)", swap.output, swap.input);
  }
  if (product.type != model_.inputs[*input].type) {
    refuse(R"("{}" holds {} and "{}" holds {}, so they cannot be swapped)", swap.output,
           to_string(product.type), swap.input, to_string(model_.inputs[*input].type));
  }
  product.swapped_input = input;
}

void Blueprint::add_launch(const Launch& launch) {
  const VariableLookup lookup = variables_.lookup(
      {.has_array = arrays_before(SIZE_MAX), .has_iterations = true, .has_iteration = true});
  about("the launch of", launch.kernel.empty() ? model_.name : launch.kernel, [&] {
    launches_.push_back({launch.kernel, {launch.work, lookup}, {launch.work_group, lookup}});
  });
}

Measures Blueprint::measure(std::span<const AnyArray> inputs, Age age) const {
  check_inputs(model_.inputs, inputs);
  Measures measures{.values = variables_.first_values()};
  VariableValues& values = measures.values;
  values[Variables::age] = static_cast<std::int64_t>(age);
  std::size_t array = 0;
  for (const AnyArray& input : inputs) {
    Variables::set_shape(array++, input.shape(), values);
  }
  measures.iterations = static_cast<std::int64_t>(iterations_.count(values));
  values[Variables::iterations] = measures.iterations;
  for (const Product& product : products_) {
    measures.shapes.push_back(shape_of(product, inputs, values));
    Variables::set_shape(array++, measures.shapes.back(), values);
  }
  return measures;
}

Shape Blueprint::shape_of(const Product& product, std::span<const AnyArray> inputs,
                          const VariableValues& values) const {
  const std::size_t input = product.swapped_input.value_or(0);
  if (product.size.dimensions() == 0) {
    return inputs[input].shape();
  }
  const Shape shape =
      about("the shape of", product.name, [&] { return product.size.shape(values); });
  if (product.swapped_input && shape != inputs[input].shape()) {
    refuse(R"("{}" is {} and "{}" is {}, so they cannot be swapped)", product.name,
           to_string(shape), model_.inputs[input].name, to_string(inputs[input].shape()));
  }
  return shape;
}

}  // namespace tagflow::opencl::detail
