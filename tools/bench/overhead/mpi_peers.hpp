#pragma once

// Hand-written programs for two ranks. Each is collective.

#include <tagflow/graph/buffer.hpp>

#include "bench/overhead/jobs.hpp"

namespace tagflow::bench {

/// Rank 0 keeps rank 1 supplied with items, works on the others itself, and returns the checksum.
Number farm_by_hand(const StreamJob& job);

/// A slice of `pattern` that starts at an offset of its own, so that no two in a row are alike.
inline Buffer large_value(const Buffer& pattern, Number number) {
  constexpr std::size_t step = 64;
  constexpr std::size_t kinds = 13;
  return pattern.slice(step * (number % kinds), pattern.size() - (step * kinds));
}

inline Number last_byte(const Buffer& value) {
  return value.view<std::uint8_t>().back();
}

/// Sends so many large values to rank 1, into one buffer. Returns the checksum of their last bytes.
Number send_by_hand(const Buffer& pattern, Number count);

}  // namespace tagflow::bench
