#pragma once

#include <tagflow/graph/archive.hpp>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "dataflow/instruction.hpp"
#include "protocol/messages.hpp"

namespace tagflow::detail {

class Stopwatch;

struct AddressedParcel {
  Rank to = 0;
  Parcel parcel;
};

/// The tokens that have been taken out of one parcel, for the trace.
struct Unpacked {
  NodeId node = 0;
  Age age = 0;
  std::vector<Stamp> makers;
};

/// What an Execution asks of its driver after an event. The driver empties the first five members,
/// and passes the same object in again so that its memory is reused.
struct Effects {
  std::vector<Instruction> fireable;
  std::vector<AddressedParcel> parcels;
  /// The times, on the rank's own clock, at which to call `ring`.
  std::vector<Clock::time_point> alarms;
  /// Things to tell the user now.
  std::vector<std::string> notices;
  /// Set when the run has ended on all ranks.
  std::optional<Outcome> outcome;

  // Scratch space, which is empty between events.
  std::vector<Letter> letters;
  Unpacked unpacked;
  /// That of the instruction that is being fired, if it is timed.
  Stopwatch* stopwatch = nullptr;
};

inline void add_fireable(std::optional<Instruction> instruction, Effects& effects) {
  if (instruction) {
    effects.fireable.push_back(std::move(*instruction));
  }
}

}  // namespace tagflow::detail
