#pragma once

#include <tagflow/graph/archive.hpp>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "dataflow/instruction.hpp"
#include "protocol/messages.hpp"

namespace tagflow::detail {

struct AddressedParcel {
  Rank to = 0;
  Parcel parcel;
};

/// What an Execution asks of its driver after an event. The driver empties the first four members,
/// and passes the same object in again so that its memory is reused.
struct Effects {
  std::vector<Instruction> fireable;
  std::vector<AddressedParcel> parcels;
  /// Things to tell the user now.
  std::vector<std::string> notices;
  /// Set when the run has ended on all ranks.
  std::optional<Outcome> outcome;

  // Scratch space, which is empty between events.
  std::vector<Letter> letters;
  Outputs outputs;
};

inline void add_fireable(std::optional<Instruction> instruction, Effects& effects) {
  if (instruction) {
    effects.fireable.push_back(std::move(*instruction));
  }
}

/// A kernel's one result, or the gap that kept it from giving one.
inline Value take_output(std::optional<Gap> gap, Effects& effects) {
  Value output = gap ? Value(*gap) : std::move(effects.outputs.front());
  effects.outputs.clear();
  return output;
}

inline void clear(Inputs inputs) {
  for (Value& input : inputs) {
    input = Value();
  }
}

}  // namespace tagflow::detail
