#include "filters/compiling/savability.hpp"

#include <fmt/core.h>
#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <stdexcept>

namespace tagflow::detail::filters {
namespace {

void check_state(const Actor& actor) {
  if (actor.code && actor.code->persistence == Persistence::unknown) {
    throw std::runtime_error(fmt::format(
        "the state of the filter \"{}\" cannot be saved in a checkpoint; its function needs the "
        "members checkpoint() and resume() with a sendable state, or stateless() around it if it "
        "has none",
        actor.name));
  }
}

/// A stateless segment keeps only what has come into it.
bool may_keep_items(const Segment& segment, TapeId tape) {
  return segment.kind == SegmentKind::serial ||
         std::ranges::count(segment.network.inputs, tape) > 0;
}

void check_waiting_items(const Segment& segment, const Actor& actor) {
  for (const Connection& input : actor.inputs) {
    const ElementType& type = *segment.network.tapes[input.tape];
    if (type.save == nullptr && may_keep_items(segment, input.tape)) {
      throw std::runtime_error(fmt::format(
          "the items that wait for \"{}\" cannot be saved in a checkpoint: {} is not sendable",
          actor.name, name_of(ValueType{.identity = type.identity})));
    }
  }
}

void check_messages(const Network& network, const Teleport& teleport) {
  const Actor& receiver = network.actors[teleport.receiver];
  if (receiver.code->handlers[teleport.handler].save == nullptr) {
    throw std::runtime_error(
        fmt::format(R"(the messages to "{}" that wait for "{}" cannot be saved in a checkpoint: )"
                    "their type is not sendable",
                    *teleport.portal, receiver.name));
  }
}

}  // namespace

void check_savable(const Segment& segment) {
  for (const Actor& actor : segment.network.actors) {
    check_state(actor);
    check_waiting_items(segment, actor);
  }
  for (const Teleport& teleport : segment.teleports) {
    check_messages(segment.network, teleport);
  }
}

}  // namespace tagflow::detail::filters
