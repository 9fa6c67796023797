#pragma once

#include <tagflow/graph/error.hpp>
#include <tagflow/skeletons/stream/step.hpp>

#include <cstdint>
#include <iterator>
#include <optional>
#include <ranges>
#include <type_traits>
#include <utility>

namespace tagflow {
namespace detail {

/// Whether to look at its elements beforehand is cheap, and does not use them up.
template <class Range>
concept Inspectable = std::ranges::forward_range<Range> &&
                      (!std::ranges::view<Range> || std::ranges::borrowed_range<Range>);

/// A digest of the first elements of `range`, as far as they can be serialised.
template <Inspectable Range>
std::uint64_t digest_of_elements(Range& range) {
  using Element = std::ranges::range_value_t<Range>;
  constexpr int elements_a_parcel = 1024;
  constexpr int most_parcels = 4096;
  std::uint64_t digest = 0;
  auto next = std::ranges::begin(range);
  for (int parcel = 0; parcel < most_parcels && next != std::ranges::end(range); ++parcel) {
    ParcelWriter writer;
    for (int count = 0; count < elements_a_parcel && next != std::ranges::end(range); ++count) {
      if constexpr (requires(const Element& path) { path.generic_string(); }) {
        writer((*next).generic_string());
      } else if constexpr (sendable<Element>) {
        writer(static_cast<const Element&>(*next));
      }
      ++next;
    }
    digest = digest_of(writer.finish(), digest);
  }
  return digest;
}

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

  std::pair<std::optional<std::uint64_t>, std::uint64_t> identity() {
    if constexpr (Inspectable<Range>) {
      return {length(), digest_of_elements(range_)};
    } else {
      return {length(), 0};
    }
  }

  std::uint64_t checkpoint() const { return given_; }
  void resume(std::uint64_t given) { given_ = given; }

  std::optional<Item> operator()() {
    // It advances before an item and not after, since for a range of input that may mean waiting.
    if (position_) {
      ++*position_;
    } else {
      position_.emplace(std::ranges::begin(range_));
      skip_given(*position_);
    }
    if (*position_ == std::ranges::end(range_)) {
      return std::nullopt;
    }
    ++given_;
    if constexpr (std::ranges::view<Range> || std::ranges::borrowed_range<Range>) {
      return std::optional<Item>(std::in_place, **position_);
    } else {
      return std::optional<Item>(std::in_place, std::ranges::iter_move(*position_));
    }
  }

 private:
  void skip_given(std::ranges::iterator_t<Range>& position) {
    const auto given = static_cast<std::ranges::range_difference_t<Range>>(given_);
    if (given_ > 0 && std::ranges::advance(position, given, std::ranges::end(range_)) != 0) {
      throw Error("the range has fewer items than it had given at the checkpoint");
    }
  }

  Range range_;
  std::uint64_t given_ = 0;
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
