#include "filters/running/saving.hpp"

#include <cstdint>
#include <stdexcept>
#include <vector>

namespace tagflow::detail::filters {
namespace {

void describe_connections(ParcelWriter& writer, const std::vector<Connection>& connections) {
  writer.write_count(connections.size());
  for (const auto& [tape, flow] : connections) {
    const Flow::Initial initial = flow.initial.value_or(Flow::Initial());
    writer(Count{tape}, flow.items, flow.window, flow.period, flow.offset, flow.weight,
           initial.items, initial.window);
  }
}

std::uint64_t digest_of_outline(const Segment& segment) {
  ParcelWriter writer;
  for (const Actor& actor : segment.network.actors) {
    // The names of the others are the library's, and may change.
    if (actor.code) {
      writer(actor.name);
    }
    describe_connections(writer, actor.inputs);
    describe_connections(writer, actor.outputs);
  }
  for (const ElementType* type : segment.network.tapes) {
    writer(Count{type->size});
  }
  for (const Teleport& teleport : segment.teleports) {
    writer(Count{teleport.sender}, Count{teleport.receiver}, teleport.latency);
  }
  return digest_of(writer.finish());
}

}  // namespace

void save_tape(ParcelWriter& writer, const Tape& tape) {
  writer(tape.begin());
  save_items(writer, {&tape.type(), tape.at(tape.begin()), tape.size()});
}

void restore_tape(ParcelReader& reader, Tape& tape) {
  Count begin = 0;
  reader(begin);
  tape.restart_at(begin);
  const RawItems items = load_items(reader, tape.type());
  tape.append_copies(items.data, items.size);
}

void save_fault(ParcelWriter& writer, const Fault& fault) {
  writer(fault != nullptr);
  if (fault) {
    writer(fault->node, fault->tag, fault->reason);
  }
}

Fault load_fault(ParcelReader& reader) {
  bool has_failed = false;
  reader(has_failed);
  if (!has_failed) {
    return nullptr;
  }
  Fault fault = std::make_shared<ErrorOrigin>();
  reader(fault->node, fault->tag, fault->reason);
  return fault;
}

void save_outline(ParcelWriter& writer, const Segment& segment) {
  writer(digest_of_outline(segment));
}

void verify_outline(ParcelReader& reader, const Segment& segment) {
  std::uint64_t saved = 0;
  reader(saved);
  if (saved != digest_of_outline(segment)) {
    throw std::runtime_error(
        "the checkpoint was made with other filters or rates; delete it to start afresh");
  }
}

}  // namespace tagflow::detail::filters
