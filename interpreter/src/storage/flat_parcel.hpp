#pragma once

#include <tagflow/graph/archive.hpp>

namespace tagflow::detail {

/// Copies a parcel into one piece: the number of its parts, their sizes, and the parts, the body
/// first. The numbers have 64 bits, and each part begins at a multiple of `Buffer::alignment`.
Buffer flatten(const Parcel& parcel);

/// The attachments share the bytes of `flat`. Throws std::out_of_range if it is not whole.
Parcel unflatten(const Buffer& flat);

}  // namespace tagflow::detail
