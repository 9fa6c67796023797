#pragma once

// A parser that recursed would overflow its stack on a long row of brackets. The second spelling is
// for Debian's cereal, which uses the system's RapidJSON.
#define CEREAL_RAPIDJSON_PARSE_DEFAULT_FLAGS kParseIterativeFlag
#define RAPIDJSON_PARSE_DEFAULT_FLAGS kParseIterativeFlag

#include <cereal/archives/json.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>
#include <string>
#include <string_view>

// A record's members as those of one JSON object, through its free `serialize` function.

namespace tagflow::detail {

template <class Record>
std::string write_json_object(Record record, const cereal::JSONOutputArchive::Options& options) {
  std::ostringstream text;
  {
    cereal::JSONOutputArchive archive(text, options);
    serialize(archive, record);
  }
  return std::move(text).str();
}

/// Throws std::runtime_error if `text` is not JSON, or lacks a member.
template <class Record>
Record read_json_object(std::string_view text) {
  std::istringstream stream{std::string(text)};
  cereal::JSONInputArchive archive(stream);
  Record record;
  serialize(archive, record);
  return record;
}

}  // namespace tagflow::detail
