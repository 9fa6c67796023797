#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tagflow::detail {

/// FNV-1a. Unlike std::hash, it is the same under every standard library.
inline std::uint64_t hash(std::span<const std::byte> bytes, std::uint64_t earlier = 0) {
  std::uint64_t state = 0xcbf29ce484222325 ^ earlier;
  for (const std::byte byte : bytes) {
    state = (state ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3;
  }
  return state;
}

}  // namespace tagflow::detail
