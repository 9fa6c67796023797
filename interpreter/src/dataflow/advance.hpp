#pragma once

#include <cstdint>
#include <optional>

namespace tagflow::detail {

/// How far the streams that start on a rank have come.
struct Advance {
  std::uint64_t done = 0;
  /// Known if every source has given its length.
  std::optional<std::uint64_t> total{};
};

}  // namespace tagflow::detail
