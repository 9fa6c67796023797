#pragma once

// Extents, offsets, steps and ranks that depend on params. Each function throws UsageError if the
// flags have led to a number that makes no sense.

#include <tagflow/graph/tag.hpp>

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace tagflow::detail::p2g {

[[noreturn]] void refuse_number(const std::string& number);

template <std::integral Number>
std::int64_t whole(Number param) {
  if (!std::in_range<std::int64_t>(param)) {
    refuse_number(std::to_string(param));
  }
  return static_cast<std::int64_t>(param);
}

/// `operation` is one of `+ - * / %`.
std::int64_t calculate(std::int64_t left, char operation, std::int64_t right);

/// An extent of the field or local `owner`. Unchecked, -1 would mean that it grows.
std::int64_t fixed_extent(std::int64_t extent, std::string_view owner);

Rank rank(std::int64_t number);

}  // namespace tagflow::detail::p2g
