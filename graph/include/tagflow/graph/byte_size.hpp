#pragma once

#include <tagflow/graph/buffer.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <ranges>
#include <tuple>
#include <type_traits>
#include <variant>

namespace tagflow {

/// Estimates the memory that a value holds, for the window's byte budget.
///
/// A type says so through a member `std::size_t byte_size() const`. One that you cannot change
/// specialises this class instead. Standard containers add up their contents.
template <class T>
struct ByteSize {
  static std::size_t of(const T& value);
};

template <class T>
std::size_t byte_size(const T& value) {
  return ByteSize<T>::of(value);
}

namespace detail {

template <class T>
concept ReportsByteSize = requires(const T& value) {
  { value.byte_size() } -> std::convertible_to<std::size_t>;
};

/// A range that owns its elements. A path or a JSON value is a range of itself, and is left out.
template <class T>
concept OwningRange = std::ranges::sized_range<const T> && !std::ranges::view<T> &&
                      !std::same_as<std::ranges::range_value_t<const T>, T>;

// Each overload of `contents_size` gives the bytes that a value holds outside itself.

template <class T>
std::size_t contents_size(const T& /*value*/) {
  return 0;
}

inline std::size_t contents_size(const Buffer& buffer) {
  return buffer.size();
}

template <OwningRange Range>
std::size_t contents_size(const Range& range) {
  using Element = std::ranges::range_value_t<const Range>;
  if constexpr (std::is_arithmetic_v<Element>) {
    return std::ranges::size(range) * sizeof(Element);
  } else {
    std::size_t total = 0;
    for (const auto& element : range) {
      total += tagflow::byte_size(element);
    }
    return total;
  }
}

template <class T>
std::size_t contents_size(const std::optional<T>& optional) {
  return optional ? tagflow::byte_size(*optional) : 0;
}

template <class T>
  requires requires(const std::unique_ptr<T>& pointer) { sizeof(*pointer); }
std::size_t contents_size(const std::unique_ptr<T>& pointer) {
  return pointer ? tagflow::byte_size(*pointer) : 0;
}

template <class T>
  requires requires(const std::shared_ptr<T>& pointer) { sizeof(*pointer); }
std::size_t contents_size(const std::shared_ptr<T>& pointer) {
  return pointer ? tagflow::byte_size(*pointer) : 0;
}

template <class First, class Second>
std::size_t contents_size(const std::pair<First, Second>& pair) {
  return tagflow::byte_size(pair.first) + tagflow::byte_size(pair.second);
}

template <class... Parts>
std::size_t contents_size(const std::tuple<Parts...>& tuple) {
  const auto add_up = [](const Parts&... parts) {
    return (std::size_t{0} + ... + tagflow::byte_size(parts));
  };
  return std::apply(add_up, tuple);
}

template <class... Choices>
std::size_t contents_size(const std::variant<Choices...>& variant) {
  return std::visit([](const auto& choice) { return tagflow::byte_size(choice); }, variant);
}

}  // namespace detail

template <class T>
std::size_t ByteSize<T>::of(const T& value) {
  if constexpr (detail::ReportsByteSize<T>) {
    return value.byte_size();
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    return sizeof(T);
  } else {
    return sizeof(T) + detail::contents_size(value);
  }
}

}  // namespace tagflow
