#include <tagflow/graph/tag.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ostream>
#include <stdexcept>

namespace tagflow {

Index::Index(std::span<const std::int64_t> coordinates)
    : dimensions_(static_cast<std::uint8_t>(coordinates.size())) {
  if (coordinates.size() > most_dimensions) {
    throw std::length_error(fmt::format("an index has at most {} dimensions", most_dimensions));
  }
  std::ranges::copy(coordinates, coordinates_.begin());
}

std::string to_string(const Tag& tag) {
  std::string text = fmt::format("age {}{}", tag.age, tag.path.empty() ? "" : " ");
  for (const Index& index : tag.path) {
    text += fmt::format("[{}]", fmt::join(index.coordinates(), ","));
  }
  return text;
}

std::ostream& operator<<(std::ostream& stream, const Tag& tag) {
  return stream << to_string(tag);
}

}  // namespace tagflow
