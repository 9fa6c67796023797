#include "dataflow/packer.hpp"

#include <tagflow/graph/value_type.hpp>

#include <utility>

#include "protocol/header.hpp"

namespace tagflow::detail {
namespace {

void write_token(ParcelWriter& writer, const ValueType& type, const Value& value) {
  writer(value.has_value(), value.gap());
  if (value.has_value()) {
    type.save(writer, value);
  }
}

Value read_token(ParcelReader& reader, const ValueType& type) {
  std::uint8_t has_value = 0;
  Gap gap = Gap::discarded;
  reader(has_value, gap);
  return has_value != 0 ? type.load(reader) : Value(gap);
}

std::string describe_damage() {
  return "could not be received: " + current_exception_message();
}

}  // namespace

Parcel Packer::pack(Message message) const {
  return pack_header({.run = run_, .message = std::move(message)});
}

Parcel Packer::pack_output(const Message& message, Outlet producer, const Position& position,
                           Value& value, Effects& effects) {
  const auto write = [&] {
    ParcelWriter writer;
    write_header(writer, {.run = run_, .message = message});
    write_token(writer, layout_.graph().type_of(producer), value);
    return writer.finish();
  };
  try {
    return write();
  } catch (...) {
    ledger_.fail_token(producer.node, position,
                       "its result could not be sent: " + current_exception_message(), effects);
    value = Value(Gap::discarded);
    return write();
  }
}

Value Packer::unpack_output(ParcelReader& reader, Outlet producer, const Position& position,
                            Effects& effects) {
  try {
    Value value = read_token(reader, layout_.graph().type_of(producer));
    reader.verify_end();
    return value;
  } catch (...) {
    ledger_.fail_token(producer.node, position, "its result " + describe_damage(), effects);
    return Value(Gap::discarded);
  }
}

Parcel Packer::pack_inputs(Message message, NodeId node, Inputs inputs) const {
  ParcelWriter writer;
  write_header(writer, {.run = run_, .message = std::move(message)});
  for (Port port{node}; port.input < inputs.size(); ++port.input) {
    write_token(writer, *layout_.graph()[port].type, inputs[port.input]);
  }
  return writer.finish();
}

std::vector<Value> Packer::unpack_inputs(ParcelReader& reader, NodeId node,
                                         const Position& position, Effects& effects) {
  std::vector<Value> inputs(layout_.graph()[node].inputs.size());
  try {
    for (Port port{node}; port.input < inputs.size(); ++port.input) {
      inputs[port.input] = read_token(reader, *layout_.graph()[port].type);
    }
    reader.verify_end();
  } catch (...) {
    ledger_.fail_token(node, position, "its input " + describe_damage(), effects);
    clear(inputs);
  }
  return inputs;
}

}  // namespace tagflow::detail
