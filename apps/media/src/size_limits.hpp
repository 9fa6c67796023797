#pragma once

#include <cstdint>
#include <string>

namespace tagflow::media::detail {

/// For a message.
std::string describe_size_limits();

/// Throws std::runtime_error if a header claims a size beyond `largest_side` or `most_pixels`.
void check_size_limits(std::int64_t width, std::int64_t height);

}  // namespace tagflow::media::detail
