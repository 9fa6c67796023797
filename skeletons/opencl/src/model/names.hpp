#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

namespace tagflow::opencl::detail {

/// The place of the element of `list` that has this `name`.
std::optional<std::size_t> find_named(const std::ranges::range auto& list, std::string_view name) {
  const auto found =
      std::ranges::find_if(list, [name](const auto& element) { return element.name == name; });
  return found != list.end() ? std::optional(static_cast<std::size_t>(found - list.begin()))
                             : std::nullopt;
}

/// The names of its elements, for a message.
std::string list_names(const std::ranges::range auto& list) {
  std::vector<std::string_view> names;
  names.reserve(list.size());
  for (const auto& element : list) {
    names.push_back(element.name);
  }
  return names.empty() ? "none" : fmt::format("\"{}\"", fmt::join(names, "\", \""));
}

}  // namespace tagflow::opencl::detail
