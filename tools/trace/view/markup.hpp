#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "trace/reports/text.hpp"

// The texts of a trace may hold any bytes. These keep them texts in the documents that show them.

namespace tagflow::trace {

/// Valid UTF-8 with no control characters. If it has over `most` characters, it ends in `…` there.
std::string shortened(std::string_view text, std::size_t most);

/// About how wide valid UTF-8 is in a sans-serif font, in multiples of the font's size.
double width_in_ems(std::string_view text);

/// The content of an XML element that shows `text`.
std::string xml_text(std::string_view text);

/// The content of an HTML script element that holds `json`.
std::string script_text(const Json& json);

}  // namespace tagflow::trace
