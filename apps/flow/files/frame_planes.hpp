#pragma once

// Between frames and arrays of bytes, in which all planes have the full size. A frame comes back
// from such an array unchanged.

#include <tagflow/media/frame.hpp>

#include <cstdint>

#include "flow/arrays.hpp"

namespace tagflow::flow_app {

/// With the range of `wanted`, and one plane if that is grey.
AnyArray planes_of(const media::Frame& frame, const media::VideoFormat& wanted);

/// `planes` is Y, or Y, Cb and Cr. They give the size, and `format` the rest.
media::Frame frame_of(const DeviceArray<std::uint8_t>& planes, media::VideoFormat format);

/// Levels of `std::uint16_t` are scaled down, and all others rounded and held to 0 and 255.
AnyArray in_bytes(const AnyArray& levels);

/// From red, green and blue, as JPEG does it.
AnyArray to_ycbcr(const DeviceArray<std::uint8_t>& planes);

}  // namespace tagflow::flow_app
