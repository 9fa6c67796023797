#pragma once

#include <cstdint>
#include <vector>

#include "dataflow/effects.hpp"
#include "dataflow/layout.hpp"
#include "dataflow/ledger.hpp"

namespace tagflow::detail {

/// Puts tokens into parcels and takes them out. A value that cannot be saved or loaded fails the
/// node that gave it, and becomes a discarded token. Thread-safe.
class Packer {
 public:
  Packer(std::uint64_t run, const Layout& layout, Ledger& ledger)
      : run_(run), layout_(layout), ledger_(ledger) {}

  Parcel pack(Message message) const;

  /// A message, and the token that `producer` gave at `position`.
  Parcel pack_output(const Message& message, Outlet producer, const Position& position,
                     Value& value, Effects& effects);
  Value unpack_output(ParcelReader& reader, Outlet producer, const Position& position,
                      Effects& effects);

  /// A message, and the inputs of an instruction. Throws if one of them cannot be saved.
  Parcel pack_inputs(Message message, NodeId node, Inputs inputs) const;
  std::vector<Value> unpack_inputs(ParcelReader& reader, NodeId node, const Position& position,
                                   Effects& effects);

 private:
  std::uint64_t run_;
  const Layout& layout_;
  Ledger& ledger_;
};

}  // namespace tagflow::detail
