#include "model/signature.hpp"

#include "model/names.hpp"
#include "model/refusal.hpp"

namespace tagflow::opencl::detail {
namespace {

/// The words for one end of a flow-model.
struct Side {
  const char* port;
  const char* other_party;
};

constexpr Side input_side{"input", "the item has"};
constexpr Side output_side{"output", "flow<...> asks for"};

void check_types(const Side& side, const std::vector<InputPort>& ports, const Signature& types) {
  if (!types) {
    return;
  }
  if (types->size() != ports.size()) {
    refuse("it has {} {}{} ({}), but {} {} array{}", ports.size(), side.port,
           ports.size() == 1 ? "" : "s", list_names(ports), side.other_party, types->size(),
           types->size() == 1 ? "" : "s");
  }
  for (std::size_t number = 0; const InputPort& port : ports) {
    if (const ElementType type = (*types)[number++].value_or(port.type); type != port.type) {
      refuse("{} \"{}\" holds {}, but {} {}", side.port, port.name, to_string(port.type),
             side.other_party, to_string(type));
    }
  }
}

}  // namespace

void check_inputs(const std::vector<InputPort>& ports, std::span<const AnyArray> arrays) {
  Signature::value_type types;
  for (const AnyArray& array : arrays) {
    types.emplace_back(array.type());
  }
  check_types(input_side, ports, types);
}

void check_boundary(const Boundary& boundary, const std::vector<InputPort>& inputs,
                    const std::vector<InputPort>& outputs) {
  check_types(input_side, inputs, boundary.inputs);
  check_types(output_side, outputs, boundary.outputs);
}

}  // namespace tagflow::opencl::detail
