#pragma once

#include <tagflow/skeletons/stream/step.hpp>

#include <cstdint>
#include <optional>
#include <ranges>
#include <type_traits>
#include <utility>

namespace tagflow {
namespace detail {

/// Walks a range that it holds. It may be copied or moved only until its first call.
template <std::ranges::input_range Range>
class RangeReader {
 public:
  using Item = std::ranges::range_value_t<Range>;

  explicit RangeReader(Range range) : range_(std::move(range)) {}

  RangeReader(const RangeReader& other)
    requires std::copy_constructible<Range>
      : range_(other.range_) {}

  RangeReader(RangeReader&& other) noexcept(std::is_nothrow_move_constructible_v<Range>)
      : range_(std::move(other.range_)) {}

  std::optional<std::uint64_t> length() {
    if constexpr (std::ranges::sized_range<Range>) {
      return static_cast<std::uint64_t>(std::ranges::size(range_));
    } else {
      return std::nullopt;
    }
  }

  std::optional<Item> operator()() {
    // It advances before an item and not after, since for a range of input that may mean waiting.
    if (position_) {
      ++*position_;
    } else {
      position_.emplace(std::ranges::begin(range_));
    }
    if (*position_ == std::ranges::end(range_)) {
      return std::nullopt;
    }
    if constexpr (std::ranges::view<Range> || std::ranges::borrowed_range<Range>) {
      return std::optional<Item>(std::in_place, **position_);
    } else {
      return std::optional<Item>(std::in_place, std::ranges::iter_move(*position_));
    }
  }

 private:
  Range range_;
  std::optional<std::ranges::iterator_t<Range>> position_;
};

}  // namespace detail

/// A source of the elements of rank 0's `range`, read one at a time.
///
/// A temporary container is kept, and its elements are moved out. A named container is referred to:
/// it must outlive the run, and its elements are copied.
template <std::ranges::input_range Range>
Skeleton auto from(Range&& range) {
  if constexpr (std::is_lvalue_reference_v<Range>) {
    using Bare = std::remove_cvref_t<Range>;
    constexpr bool is_cheap_copy = std::ranges::view<Bare> && std::copy_constructible<Bare>;
    using Kept = std::conditional_t<is_cheap_copy, Bare,
                                    std::ranges::ref_view<std::remove_reference_t<Range>>>;
    return source("from", detail::RangeReader<Kept>(range));
  } else {
    return source("from", detail::RangeReader<std::remove_cv_t<Range>>(std::forward<Range>(range)));
  }
}

}  // namespace tagflow
