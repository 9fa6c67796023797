#include "model/source_text.hpp"

#include <fmt/core.h>

#include <algorithm>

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

bool has_one_dimension(std::string_view source) {
  constexpr std::string_view ending = "_id";
  bool asks = false;
  for (std::size_t place = source.find("get_"); place != std::string_view::npos;
       place = source.find("get_", place + 1)) {
    const std::string_view rest = source.substr(place);
    const std::size_t bracket = std::min(rest.find_first_of("( \t\r\n"), rest.size());
    if (rest.substr(0, bracket).ends_with(ending)) {
      asks = true;
      if (!rest.substr(bracket).starts_with("(0)")) {
        return false;
      }
    }
  }
  return asks;
}

}  // namespace tagflow::opencl::detail
