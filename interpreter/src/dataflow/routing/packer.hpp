#pragma once

#include <cstdint>

#include "dataflow/effects.hpp"
#include "dataflow/layout.hpp"
#include "dataflow/ledger.hpp"
#include "deadlines/run_clock.hpp"
#include "protocol/header.hpp"
#include "trace/trace_clock.hpp"

namespace tagflow::detail {

/// Puts tokens into parcels and takes them out. A value that cannot be saved or loaded fails the
/// node that gave it, and becomes a discarded token, like the rest of its batch. Thread-safe.
class Packer {
 public:
  /// `clock` is null unless the run is traced. If it is, tokens take their makers along.
  /// `run_clock` is null unless it has deadlines.
  Packer(std::uint64_t run, const Layout& layout, Ledger& ledger, const TraceClock* clock,
         const RunClock* run_clock)
      : run_(run), layout_(layout), ledger_(ledger), clock_(clock), run_clock_(run_clock) {}

  Parcel pack(Message message) const;

  /// A message, and a batch that `producer` gave.
  Parcel pack_output(const Message& message, Outlet producer, Batch& batch, Effects& effects);
  Batch unpack_output(ParcelReader& reader, Outlet producer, const Position& position,
                      std::size_t items, Effects& effects);

  /// A message, and the inputs of an instruction. Throws if one of them cannot be saved.
  Parcel pack_inputs(Message message, const Instruction& instruction) const;
  /// Fills in the inputs of `instruction`.
  void unpack_inputs(ParcelReader& reader, Instruction& instruction, Effects& effects);

 private:
  Header header_for(Message message) const;
  void write_token(ParcelWriter& writer, const ValueType& type, const Value& value) const;
  Value read_token(ParcelReader& reader, const ValueType& type, Effects& effects) const;

  std::uint64_t run_;
  const Layout& layout_;
  Ledger& ledger_;
  const TraceClock* clock_;
  const RunClock* run_clock_;
};

}  // namespace tagflow::detail
