#pragma once

#include <tagflow/graph/archive.hpp>
#include <tagflow/graph/byte_size.hpp>
#include <tagflow/graph/sendable.hpp>
#include <tagflow/graph/value.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <typeinfo>
#include <vector>

namespace tagflow::detail {

/// What the interpreter can do with the values on an edge. There is one for each C++ type.
struct ValueType {
  const std::type_info* identity = nullptr;
  /// The bytes that the largest of these tokens holds.
  std::size_t (*largest)(std::span<const Value>) = nullptr;
  /// Null unless the type is sendable, like `load`.
  void (*save)(ParcelWriter&, const Value&) = nullptr;
  Value (*load)(ParcelReader&) = nullptr;
};

inline bool is_sendable(const ValueType& type) {
  return type.save != nullptr;
}

/// The bytes that a token of this type holds.
inline std::size_t token_bytes(const ValueType& type, const Value& value) {
  return type.largest({&value, 1});
}

/// The type as C++ spells it.
std::string name_of(const ValueType& type);

template <class T>
concept NumberVector = InstanceOf<T, std::vector> && std::is_arithmetic_v<typename T::value_type> &&
                       !std::is_same_v<typename T::value_type, bool>;

template <class T>
std::size_t largest_value(std::span<const Value> values) {
  std::size_t largest = 0;
  for (const Value& value : values) {
    if (value.has_value()) {
      largest = std::max(largest, tagflow::byte_size(value.read<T>()));
    }
  }
  return largest;
}

template <class T>
void save_value(ParcelWriter& writer, const Value& value) {
  const T& object = value.read<T>();
  if constexpr (NumberVector<T>) {
    // Only a whole value can be lent out like this: a vector that a user's `save` hands to the
    // archive may be a temporary.
    const std::span<const std::byte> bytes = std::as_bytes(std::span(object));
    if (bytes.size() < smallest_attachment) {
      writer.write_short_buffer(bytes);
    } else {
      writer(Buffer::adopt(bytes, std::make_shared<Value>(value.share())));
    }
  } else {
    writer(object);
  }
}

template <class T>
Value load_value(ParcelReader& reader) {
  if constexpr (NumberVector<T>) {
    const Buffer bytes = reader.read_buffer();
    const auto numbers = bytes.view<typename T::value_type>();
    return Value::of(T(numbers.begin(), numbers.end()));
  } else {
    T object{};
    reader(object);
    return Value::of(std::move(object));
  }
}

template <class T>
constexpr ValueType describe_value_type() {
  ValueType type;
  type.identity = &typeid(T);
  type.largest = &largest_value<T>;
  if constexpr (sendable<T>) {
    type.save = &save_value<T>;
    type.load = &load_value<T>;
  }
  return type;
}

template <class T>
inline constexpr ValueType value_type_of = describe_value_type<T>();

}  // namespace tagflow::detail
