#pragma once

#include <tagflow/graph/archive.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace tagflow::detail {

// A parcel crosses the wire as a short envelope and then its bulk, piece by piece. The envelope
// holds the sizes, so that each piece can be received where it will stay, and a short body.

/// MPI counts bytes in an `int`.
inline constexpr std::size_t largest_piece = std::size_t{1} << 30;

std::vector<std::byte> make_envelope(const Parcel& parcel);
std::vector<std::span<const std::byte>> pieces_to_send(const Parcel& parcel);

/// Returns a parcel of the announced shape, whose pieces have yet to be filled. Throws
/// cereal::Exception, before it allocates, if the sizes are damaged.
Parcel open_envelope(std::vector<std::byte> envelope);
std::vector<std::span<std::byte>> pieces_to_receive(Parcel& parcel);

}  // namespace tagflow::detail
