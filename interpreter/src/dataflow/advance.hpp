#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace tagflow::detail {

/// What a source that has opened says of its items.
struct Prospect {
  std::optional<std::uint64_t> length{};
  /// Only for a live one.
  std::optional<std::chrono::duration<double>> period{};
};

/// How far the streams that start on a rank have come.
struct Advance {
  std::uint64_t done = 0;
  /// Known if every source has given its length.
  std::optional<std::uint64_t> total{};
};

}  // namespace tagflow::detail
