#pragma once

#include <tagflow/graph/value.hpp>

#include <cstddef>
#include <iterator>
#include <span>
#include <utility>

#include "dataflow/position.hpp"

namespace tagflow::detail {

/// The tokens of consecutive items on one edge, from `position` on. A batch may be cut anywhere,
/// and is never joined to another, so its ages have one home.
struct Batch {
  Position position{};
  Values values{};
};

inline Values only(Value value) {
  Values values;
  values.push_back(std::move(value));
  return values;
}

inline Values moved_from(std::span<Value> values) {
  return {std::make_move_iterator(values.begin()), std::make_move_iterator(values.end())};
}

/// Removes all but the first `kept` values, and returns them.
inline Values split_off(Values& values, std::size_t kept) {
  Values rest = moved_from(std::span(values).subspan(kept));
  values.resize(kept);
  return rest;
}

inline Values shared_from(const Values& values) {
  Values handles;
  handles.reserve(values.size());
  for (const Value& value : values) {
    handles.push_back(value.share());
  }
  return handles;
}

}  // namespace tagflow::detail
