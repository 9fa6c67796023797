#include "model/source_text.hpp"

#include <fmt/core.h>

namespace tagflow::opencl::detail {

std::string located(std::string_view source, std::string_view origin, std::size_t line) {
  // A compiler skips it only at the very start.
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (source.starts_with(byte_order_mark)) {
    source.remove_prefix(byte_order_mark.size());
  }
  std::string escaped;
  for (const char letter : origin) {
    const auto code = static_cast<unsigned char>(letter);
    const bool is_plain =
        code >= ' ' && code < 0x7f && letter != '"' && letter != '\\' && letter != '?';
    escaped += is_plain ? std::string(1, letter) : fmt::format("\\{:03o}", code);
  }
  return fmt::format("#line {} \"{}\"\n{}\n", line, escaped, source);
}

}  // namespace tagflow::opencl::detail
