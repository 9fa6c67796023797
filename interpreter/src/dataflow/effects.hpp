#pragma once

#include <tagflow/graph/archive.hpp>

#include <optional>
#include <utility>
#include <vector>

#include "dataflow/instruction.hpp"
#include "protocol/messages.hpp"

namespace tagflow::detail {

struct AddressedParcel {
  Rank to = 0;
  Parcel parcel;
};

/// What an Execution asks of its driver after an event. The driver empties the first three
/// members, and passes the same object in again so that its memory is reused.
struct Effects {
  std::vector<Instruction> fireable;
  std::vector<AddressedParcel> parcels;
  /// Set when the run has ended on all ranks.
  std::optional<Outcome> outcome;

  // Scratch space, which is empty between events.
  std::vector<Letter> letters;
  std::vector<Value> outputs;
};

inline void add_fireable(std::optional<Instruction> instruction, Effects& effects) {
  if (instruction) {
    effects.fireable.push_back(std::move(*instruction));
  }
}

/// A kernel's one result; an empty Value if it gave none.
inline Value take_output(Effects& effects) {
  Value output = effects.outputs.empty() ? Value() : std::move(effects.outputs.front());
  effects.outputs.clear();
  return output;
}

}  // namespace tagflow::detail
