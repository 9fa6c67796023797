#include "model/variables.hpp"

#include <cmath>
#include <utility>

#include "model/refusal.hpp"

namespace tagflow::opencl::detail {
namespace {

constexpr std::size_t first_shape = 3;
constexpr std::size_t places_a_shape = 4;

bool is_one_whole_number(const Constant& constant) {
  const std::vector<double>& values = constant.values;
  return values.size() == 1 && values[0] == std::trunc(values[0]) && std::abs(values[0]) < 0x1p63;
}

}  // namespace

Variables::Variables(const FlowModel& model)
    : arrays_(model.inputs.size() + model.outputs.size() + model.scratch.size()) {
  for (const char* name : {"age", "iterations", "iteration"}) {
    add(name, 0);
  }
  const auto add_ports = [this](const auto& ports) {
    for (const auto& port : ports) {
      claim(port.name);
      add_shape(port.name, 0);
    }
  };
  add_ports(model.inputs);
  add_ports(model.outputs);
  add_ports(model.scratch);
  for (const Constant& constant : model.constants) {
    if (is_one_whole_number(constant)) {
      add(constant.name, static_cast<std::int64_t>(constant.values.front()));
    } else {
      claim(constant.name);
    }
    add_shape(constant.name, std::ssize(constant.values));
  }
}

void Variables::claim(const std::string& name) {
  if (!is_identifier(name)) {
    refuse("\"{}\" cannot be a kernel's parameter; use letters, digits and _", name);
  }
  if (!places_.emplace(name, std::nullopt).second) {
    refuse("the name \"{}\" has two meanings; choose another for the port or constant", name);
  }
}

void Variables::add(const std::string& name, std::int64_t value) {
  claim(name);
  places_[name] = first_values_.size();
  first_values_.push_back(value);
}

void Variables::add_shape(const std::string& name, std::int64_t width) {
  add(name + "_width", width);
  add(name + "_height", 1);
  add(name + "_depth", 1);
  add(name + "_size", width);
}

void Variables::set_shape(std::size_t array, const Shape& shape, VariableValues& values) {
  std::size_t place = first_shape + (array * places_a_shape);
  for (const std::size_t value : {shape.width, shape.height, shape.depth, element_count(shape)}) {
    values[place++] = static_cast<std::int64_t>(value);
  }
}

std::optional<std::size_t> Variables::find(std::string_view name) const {
  const auto found = places_.find(name);
  return found != places_.end() ? found->second : std::nullopt;
}

bool Variables::is_in(const Scope& scope, std::size_t place) const {
  if (place < first_shape) {
    return place == age || (place == iterations ? scope.has_iterations : scope.has_iteration);
  }
  const std::size_t array = (place - first_shape) / places_a_shape;
  return array >= arrays_ || scope.has_array(array);
}

VariableLookup Variables::lookup(Scope scope) const {
  return [this, scope = std::move(scope)](std::string_view name) {
    const std::optional<std::size_t> place = find(name);
    if (!place && places_.contains(name)) {
      refuse(R"(uses "{0}", which is not one whole number; its extent is "{0}_width")", name);
    }
    if (!place) {
      refuse(
          "uses \"{}\", which is no constant, nor a port's name with _width, _height, _depth or "
          "_size",
          name);
    }
    if (!is_in(scope, *place)) {
      refuse("uses \"{}\" before that has a value", name);
    }
    return *place;
  };
}

}  // namespace tagflow::opencl::detail
