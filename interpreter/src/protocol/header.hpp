#pragma once

#include <tagflow/graph/archive.hpp>

#include <cstdint>

#include "protocol/messages.hpp"

namespace tagflow::detail {

/// What every parcel starts with. It has a checksum, so its numbers can be trusted.
struct Header {
  std::uint64_t run = 0;
  Message message;
  /// In a traced run, when its packing began.
  TraceTime left = 0;
  /// The same on the run's clock, if it has deadlines.
  Clock::time_point sent{};
};

void write_header(ParcelWriter& writer, const Header& header);

/// Throws cereal::Exception if it is damaged.
Header read_header(ParcelReader& reader);

/// A parcel that holds nothing else.
Parcel pack_header(const Header& header);

}  // namespace tagflow::detail
