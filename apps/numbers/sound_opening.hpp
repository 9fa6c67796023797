#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "numbers/byte_input.hpp"
#include "numbers/sound_decoder.hpp"

// What to believe of a sound's header. Left to itself, libsndfile reads nothing after a length of
// 0, stops at a length that only stands for "unknown", and hides that a file is cut short.

namespace tagflow::numbers {

struct OpenSound {
  std::unique_ptr<SoundDecoder> decoder;
  /// How many frames there must be, if the header tells.
  std::optional<std::int64_t> promised_frames{};
  /// Where the samples start, if they simply go on to the end of the input.
  std::optional<std::int64_t> headerless_start{};
};

/// Throws std::runtime_error if it is no sound that can be read.
OpenSound open_sound(ByteInput& input);

/// Takes the whole input for one channel of little-endian floats.
OpenSound open_raw_floats(ByteInput& input);

}  // namespace tagflow::numbers
