#pragma once

// Fetches and stores whose local has another type than their field.

#include <tagflow/skeletons/fields/array.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>

namespace tagflow::detail::p2g {

template <class T>
inline constexpr bool is_array = false;

template <class T, std::size_t dimensions>
inline constexpr bool is_array<fields::Array<T, dimensions>> = true;

/// A set, a string, or an array of one dimension.
template <class T>
concept Sequence =
    std::same_as<T, std::string> || std::same_as<T, fields::Array<typename T::value_type, 1>>;

/// Calls `use` with the elements of an array or a string as a span, or with one of `value` alone.
template <class Value, class Use>
void with_elements(const Value& value, Use use) {
  if constexpr (is_array<Value>) {
    value.is_contiguous() ? use(value.view()) : use(Value(value).view());
  } else if constexpr (std::same_as<Value, std::string>) {
    use(std::span(value));
  } else {
    static_assert(fields::Element<Value>, "tagflow: only plain values can be stored");
    use(std::span(&value, 1));
  }
}

template <class To, class From>
To convert(const From& value) {
  if constexpr (Sequence<To> && !std::same_as<To, From>) {
    static_assert(Sequence<From> || !is_array<From>, "tagflow: the dimensions differ");
    To sequence;
    with_elements(value, [&sequence](auto elements) {
      for (const auto& element : elements) {
        sequence.push_back(static_cast<typename To::value_type>(element));
      }
    });
    return sequence;
  } else {
    static_assert(!is_array<To> || std::same_as<To, From>, "tagflow: the arrays' types differ");
    return static_cast<To>(value);
  }
}

/// Adds `value` as it lies in memory.
template <class Value>
void append_bytes(fields::Array<std::uint8_t, 1>& bytes, const Value& value) {
  with_elements(value, [&bytes](auto elements) {
    const std::size_t earlier = bytes.size();
    bytes.resize(earlier + elements.size_bytes());
    std::ranges::copy(std::as_bytes(elements),
                      std::as_writable_bytes(bytes.edit()).subspan(earlier).begin());
  });
}

}  // namespace tagflow::detail::p2g
