#include "trace/view/markup.hpp"

#include <boost/algorithm/string/replace.hpp>

namespace tagflow::trace {
namespace {

// The JSON library repairs UTF-8 as it writes a string.
std::string readable(std::string_view text) {
  return printable(Json::parse(json_text(text)).get<std::string>());
}

bool starts_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80U;
}

}  // namespace

std::string shortened(std::string_view text, std::size_t most) {
  std::string whole = readable(text);
  std::size_t characters = 0;
  std::size_t last_start = 0;
  for (std::size_t place = 0; place < whole.size(); ++place) {
    if (!starts_character(whole[place])) {
      continue;
    }
    if (++characters > most) {
      return whole.substr(0, last_start) + "…";
    }
    last_start = place;
  }
  return whole;
}

double width_in_ems(std::string_view text) {
  double width = 0;
  for (const char byte : text) {
    // The scripts with square characters all take three bytes or more.
    const bool is_wide = static_cast<unsigned char>(byte) >= 0xe0U || (byte >= 'A' && byte <= 'Z');
    if (starts_character(byte)) {
      width += is_wide ? 0.9 : 0.56;
    }
  }
  return width;
}

std::string xml_text(std::string_view text) {
  std::string content = readable(text);
  boost::replace_all(content, "&", "&amp;");
  boost::replace_all(content, "<", "&lt;");
  boost::replace_all(content, ">", "&gt;");
  // XML forbids these two, though they are valid UTF-8.
  boost::replace_all(content, "\xef\xbf\xbe", "?");
  boost::replace_all(content, "\xef\xbf\xbf", "?");
  return content;
}

std::string script_text(const Json& json) {
  // Without a `<`, nothing can end the element or start a comment.
  return boost::replace_all_copy(json_text(json, -1), "<", "\\u003c");
}

}  // namespace tagflow::trace
