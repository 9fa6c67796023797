#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tagflow::opencl::detail {

/// Has the compiler's messages say that `source` begins at `line` of `origin`.
std::string located(std::string_view source, std::string_view origin, std::size_t line);

}  // namespace tagflow::opencl::detail
