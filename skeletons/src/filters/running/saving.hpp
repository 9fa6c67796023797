#pragma once

// How the parts of a segment's state lie in a checkpoint. Later releases must read these.

#include <tagflow/graph/archive.hpp>

#include "filters/compiling/segment.hpp"
#include "filters/running/fault.hpp"
#include "filters/running/tape.hpp"

namespace tagflow::detail::filters {

void save_tape(ParcelWriter& writer, const Tape& tape);
void restore_tape(ParcelReader& reader, Tape& tape);

void save_fault(ParcelWriter& writer, const Fault& fault);
Fault load_fault(ParcelReader& reader);

/// A digest of the filters, their rates and their wiring, without which positions mean nothing.
void save_outline(ParcelWriter& writer, const Segment& segment);
/// Throws std::runtime_error if what was saved is another segment's.
void verify_outline(ParcelReader& reader, const Segment& segment);

}  // namespace tagflow::detail::filters
