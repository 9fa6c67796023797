#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <string>

#include "text/spelling.hpp"
#include "trace/model/traced_run.hpp"

namespace tagflow::trace {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8 become U+FFFD. A negative `indent` gives one line.
inline std::string json_text(const Json& json, int indent = 2) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

using detail::printable;
using detail::spell_bytes;
using detail::spell_each;
using detail::spell_share;
using detail::spell_table;
using detail::spell_time;
using detail::TableRows;

}  // namespace tagflow::trace
