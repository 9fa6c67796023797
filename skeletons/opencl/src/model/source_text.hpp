#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tagflow::opencl::detail {

/// Has the compiler's messages say that `source` begins at `line` of `origin`.
std::string located(std::string_view source, std::string_view origin, std::size_t line);

/// Whether it asks where a work-item is, but only ever in dimension 0.
bool has_one_dimension(std::string_view source);

}  // namespace tagflow::opencl::detail
