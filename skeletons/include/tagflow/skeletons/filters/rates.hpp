#pragma once

#include <concepts>
#include <cstdint>
#include <optional>

namespace tagflow::filters {

/// A number of items, of any integer type, or `dynamic`.
class Rate {
 public:
  constexpr Rate() noexcept = default;

  template <std::integral Number>
  constexpr Rate(Number items) noexcept : items_(static_cast<std::int64_t>(items)) {}

  constexpr explicit Rate(std::nullopt_t none) noexcept : items_(none) {}

  /// None if it is dynamic.
  constexpr std::optional<std::int64_t> items() const noexcept { return items_; }

 private:
  std::optional<std::int64_t> items_ = 0;
};

/// A rate that each firing decides for itself.
inline constexpr Rate dynamic(std::nullopt);

/// What one firing of a filter does.
struct Rates {
  /// The items that it takes from its input.
  Rate pop{};
  /// The items that it adds to its output.
  Rate push{};
  /// The items that it looks at, those that it pops included. Left out, it is the same as `pop`.
  Rate peek{};
};

}  // namespace tagflow::filters
