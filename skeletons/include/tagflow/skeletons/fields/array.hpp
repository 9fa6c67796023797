#pragma once

#include <tagflow/graph/buffer.hpp>
#include <tagflow/skeletons/fields/detail/raw_array.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

namespace tagflow {
namespace detail {
struct ArrayAccess;
}

namespace fields {

/// Elements are passed by value on a fiber's stack, which holds only a few of this size.
inline constexpr std::size_t most_element_bytes = std::size_t{256} * 1024;

/// What a field or an Array may hold: a number, an enum, or a plain struct of such. It is copied as
/// bytes, and one that nothing has set is all zeros.
template <class T>
concept Element = std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T> &&
                  !std::is_pointer_v<T> && !std::is_const_v<T> &&
                  alignof(T) <= alignof(std::max_align_t) && sizeof(T) <= most_element_bytes;

/// The elements that a kernel has fetched or will store, the last dimension fastest.
///
/// It is a value. One that a kernel is given reads the field in place, until it is changed, copied
/// or moved. Every position is checked, and one outside the extents throws std::out_of_range.
template <Element T, std::size_t dimension_count>
  requires(dimension_count >= 1 && dimension_count <= detail::most_dimensions)
class Array {
 public:
  using value_type = T;
  static constexpr std::size_t dimensions = dimension_count;

  /// Every extent is 0.
  Array() noexcept : raw_{.extents = no_extents()} {}

  /// Of zeros. Throws std::length_error on an extent that is negative, or 2^31 or more.
  template <std::integral... Extents>
    requires(sizeof...(Extents) == dimensions)
  explicit Array(Extents... extents)
      : raw_(detail::make_array(extents_of(extents...), sizeof(T))) {}

  /// Shares `elements`, which must have just the size for these extents. Storing it to a whole
  /// field then copies nothing.
  template <std::integral... Extents>
    requires(sizeof...(Extents) == dimensions)
  static Array adopt(const Buffer& elements, Extents... extents) {
    return Array(detail::adopt_array(elements, extents_of(extents...), sizeof(T)));
  }

  Array(const Array& other) : raw_(detail::copy_array(other.raw_, sizeof(T))) {}

  // NOLINTBEGIN(performance-noexcept-move-constructor): a view of a field must be copied.
  Array(Array&& other) : raw_(other.take()) {}

  Array& operator=(Array&& other) {
    replace(other.take());
    return *this;
  }
  // NOLINTEND(performance-noexcept-move-constructor)

  Array& operator=(const Array& other) {
    if (this != &other) {
      replace(detail::copy_array(other.raw_, sizeof(T)));
    }
    return *this;
  }

  ~Array() { release(); }

  std::int64_t extent(std::size_t dimension) const {
    if (dimension >= dimensions) [[unlikely]] {
      detail::refuse_dimension(dimension, dimensions);
    }
    return raw_.extents[dimension];
  }

  std::size_t size() const noexcept { return detail::element_count(raw_.extents, dimensions); }

  bool empty() const noexcept { return size() == 0; }

  template <std::integral... Indices>
    requires(sizeof...(Indices) == dimensions)
  bool contains(Indices... indices) const noexcept {
    return is_inside(Sides(), static_cast<std::int64_t>(indices)...);
  }

  /// Reads an element.
  template <std::integral... Indices>
    requires(sizeof...(Indices) == dimensions)
  const T& operator()(Indices... indices) const {
    return *locate(static_cast<std::int64_t>(indices)...);
  }

  /// An element, for writing.
  template <std::integral... Indices>
    requires(sizeof...(Indices) == dimensions)
  T& at(Indices... indices) {
    if (!raw_.is_writable) [[unlikely]] {
      raw_ = detail::compact_array(raw_, sizeof(T));
    }
    return *locate(static_cast<std::int64_t>(indices)...);
  }

  /// Writes an element, and first grows to have it.
  template <std::integral... Indices>
    requires(sizeof...(Indices) == dimensions)
  void put(T value, Indices... indices) {
    if (!contains(indices...)) {
      raw_ =
          detail::grow_array(raw_, {static_cast<std::int64_t>(indices)...}, dimensions, sizeof(T));
    }
    at(indices...) = value;
  }

  void push_back(T value)
    requires(dimensions == 1)
  {
    put(value, raw_.extents[0]);
  }

  /// Elements keep their positions, and new ones are zeros.
  template <std::integral... Extents>
    requires(sizeof...(Extents) == dimensions)
  void resize(Extents... extents) {
    raw_ = detail::resize_array(raw_, extents_of(extents...), sizeof(T));
  }

  /// Whether there are no gaps between the elements. There may be in a fetch with a range, and in
  /// an array of several dimensions that has grown; there are none in a copy.
  bool is_contiguous() const noexcept { return detail::is_compact(raw_, dimensions); }

  /// All the elements, until the array is next changed. It first closes any gaps.
  std::span<const T> view() {
    if (!is_contiguous()) {
      raw_ = detail::compact_array(raw_, sizeof(T));
    }
    return {reinterpret_cast<const T*>(raw_.first), size()};
  }

  /// A const array cannot close its gaps, so this throws std::logic_error if it has any.
  std::span<const T> view() const {
    if (!is_contiguous()) {
      detail::refuse_gaps();
    }
    return {reinterpret_cast<const T*>(raw_.first), size()};
  }

  /// All the elements, for writing, until the array is next resized.
  std::span<T> edit() {
    if (!raw_.is_writable || !is_contiguous()) {
      raw_ = detail::compact_array(raw_, sizeof(T));
    }
    return {reinterpret_cast<T*>(raw_.first), size()};
  }

  std::size_t byte_size() const noexcept { return sizeof(Array) + (size() * sizeof(T)); }

  template <class Archive>
  void save(Archive& archive) const {
    archive(raw_.extents[0], raw_.extents[1], raw_.extents[2], raw_.extents[3]);
    Array copy = *this;
    archive(detail::share_elements(copy.raw_, sizeof(T)));
  }

  template <class Archive>
  void load(Archive& archive) {
    detail::Point extents{};
    Buffer elements;
    archive(extents[0], extents[1], extents[2], extents[3], elements);
    replace(detail::adopt_array(elements, extents, sizeof(T)));
  }

 private:
  friend detail::ArrayAccess;
  using Sides = std::make_index_sequence<dimensions>;

  explicit Array(const detail::RawArray& raw) noexcept : raw_(raw) {}

  static constexpr detail::Point no_extents() {
    return {0, dimensions > 1 ? 0 : 1, dimensions > 2 ? 0 : 1, dimensions > 3 ? 0 : 1};
  }

  template <class... Extents>
  static detail::Point extents_of(Extents... extents) {
    detail::Point all{1, 1, 1, 1};
    std::size_t side = 0;
    ((all[side++] = static_cast<std::int64_t>(extents)), ...);
    return all;
  }

  template <std::size_t... sides, class... Indices>
  bool is_inside(std::index_sequence<sides...> /*sides*/, Indices... indices) const noexcept {
    return (
        (static_cast<std::uint64_t>(indices) < static_cast<std::uint64_t>(raw_.extents[sides])) &&
        ...);
  }

  template <std::size_t... sides, class... Indices>
  std::int64_t offset_of(std::index_sequence<sides...> /*sides*/, Indices... indices) const {
    return ((indices * raw_.strides[sides]) + ...);
  }

  template <class... Indices>
  T* locate(Indices... indices) const {
    if (!is_inside(Sides(), indices...)) [[unlikely]] {
      detail::refuse_position({indices...}, raw_.extents, dimensions);
    }
    return reinterpret_cast<T*>(raw_.first) + offset_of(Sides(), indices...);
  }

  detail::RawArray take() {
    return raw_.storage != nullptr ? std::exchange(raw_, {.extents = no_extents()})
                                   : detail::copy_array(raw_, sizeof(T));
  }

  void replace(const detail::RawArray& raw) noexcept {
    release();
    raw_ = raw;
  }

  void release() noexcept {
    if (raw_.storage != nullptr) {
      detail::release_array(raw_.storage);
    }
  }

  detail::RawArray raw_;
};

}  // namespace fields

/// The library's own way into an Array.
struct detail::ArrayAccess {
  template <class Typed>
  static Typed wrap(const RawArray& raw) noexcept {
    return Typed(raw);
  }

  template <class Typed>
  static RawArray& raw(Typed& array) noexcept {
    return array.raw_;
  }
};

}  // namespace tagflow
