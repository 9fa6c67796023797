#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <span>
#include <string>
#include <vector>

namespace tagflow {

/// An item's number in its stream, from 0: a frame, an iteration.
using Age = std::uint64_t;

/// A process's number among those that share a runtime, from 0.
using Rank = int;

/// A position within one context.
class Index {
 public:
  static constexpr std::size_t most_dimensions = 4;

  Index() = default;

  /// Throws std::length_error on more than `most_dimensions` coordinates.
  explicit Index(std::span<const std::int64_t> coordinates);
  Index(std::initializer_list<std::int64_t> coordinates) : Index(std::span(coordinates)) {}

  std::span<const std::int64_t> coordinates() const noexcept {
    return std::span(coordinates_).first(dimensions_);
  }

  auto operator<=>(const Index&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(coordinates_, dimensions_);
  }

 private:
  std::array<std::int64_t, most_dimensions> coordinates_{};
  std::uint8_t dimensions_ = 0;
};

/// Says which item, and which part of it, a token belongs to. It is the same in every run,
/// whatever the number of ranks and workers.
struct Tag {
  Age age = 0;
  /// The index in each enclosing context, outermost first.
  std::vector<Index> path{};

  auto operator<=>(const Tag&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(age, path);
  }
};

/// Spells a tag as `age 412 [3][17]`, and an index of several dimensions as `[3,4]`.
std::string to_string(const Tag& tag);
std::ostream& operator<<(std::ostream& stream, const Tag& tag);

}  // namespace tagflow
