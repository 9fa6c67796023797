#include "dataflow/routing/packer.hpp"

#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <utility>
#include <vector>

#include "dataflow/routing/token_archive.hpp"
#include "protocol/header.hpp"

namespace tagflow::detail {
namespace {

/// A value that is made afresh is a discarded token.
void discard_from(std::size_t first, std::size_t size, Values& values) {
  values.resize(first);
  values.resize(size);
}

std::string describe_damage() {
  return "could not be received: " + current_exception_message();
}

}  // namespace

Parcel Packer::pack(Message message) const {
  return pack_header(header_for(std::move(message)));
}

Parcel Packer::pack_output(const Message& message, Outlet producer, Batch& batch,
                           Effects& effects) {
  const ValueType& type = layout_.graph().type_of(producer);
  std::size_t item = 0;
  // Each failure leaves fewer values to be saved.
  while (true) {
    try {
      ParcelWriter writer;
      write_header(writer, header_for(message));
      for (item = 0; item < batch.values.size(); ++item) {
        write_token(writer, type, batch.values[item]);
      }
      item = 0;
      return writer.finish();
    } catch (...) {
      ledger_.fail_token(producer.node, after(batch.position, item),
                         "its result could not be sent: " + current_exception_message(), effects);
      discard_from(item, batch.values.size(), batch.values);
    }
  }
}

Batch Packer::unpack_output(ParcelReader& reader, Outlet producer, const Position& position,
                            std::size_t items, Effects& effects) {
  const ValueType& type = layout_.graph().type_of(producer);
  effects.unpacked.node = producer.node;
  effects.unpacked.age = position.age;
  Batch batch{.position = position};
  batch.values.reserve(items);
  try {
    while (batch.values.size() < items) {
      batch.values.push_back(read_token(reader, type, effects));
    }
    reader.verify_end();
  } catch (...) {
    const std::size_t item = std::min(batch.values.size(), items - 1);
    ledger_.fail_token(producer.node, after(position, item), "its result " + describe_damage(),
                       effects);
    discard_from(item, items, batch.values);
  }
  return batch;
}

Parcel Packer::pack_inputs(Message message, const Instruction& instruction) const {
  const std::vector<Input>& ports = layout_.graph()[instruction.node].inputs;
  ParcelWriter writer;
  write_header(writer, header_for(std::move(message)));
  for (std::size_t slot = 0; slot < instruction.inputs.size(); ++slot) {
    write_token(writer, *ports[slot % ports.size()].type, instruction.inputs[slot]);
  }
  return writer.finish();
}

void Packer::unpack_inputs(ParcelReader& reader, Instruction& instruction, Effects& effects) {
  const std::vector<Input>& ports = layout_.graph()[instruction.node].inputs;
  const std::size_t slots = instruction.items * ports.size();
  effects.unpacked.node = instruction.node;
  effects.unpacked.age = instruction.position.age;
  Values& inputs = instruction.inputs;
  inputs.reserve(slots);
  try {
    while (inputs.size() < slots) {
      inputs.push_back(read_token(reader, *ports[inputs.size() % ports.size()].type, effects));
    }
    reader.verify_end();
  } catch (...) {
    const std::size_t item = std::min(inputs.size() / ports.size(), instruction.items - 1);
    ledger_.fail_token(instruction.node, after(instruction.position, item),
                       "its input " + describe_damage(), effects);
    discard_from(item * ports.size(), slots, inputs);
  }
}

Header Packer::header_for(Message message) const {
  return {run_, std::move(message), clock_ != nullptr ? clock_->now() : 0,
          run_clock_ != nullptr ? run_clock_->now() : Clock::time_point()};
}

void Packer::write_token(ParcelWriter& writer, const ValueType& type, const Value& value) const {
  if (clock_ != nullptr) {
    writer(value.maker());
  }
  write_token_to(writer, type, value);
}

Value Packer::read_token(ParcelReader& reader, const ValueType& type, Effects& effects) const {
  if (clock_ == nullptr) {
    return read_token_from(reader, type);
  }
  reader(effects.unpacked.makers.emplace_back());
  Value value = read_token_from(reader, type);
  value.set_maker(effects.unpacked.makers.back());
  return value;
}

}  // namespace tagflow::detail
