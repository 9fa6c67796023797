#pragma once

// How the typed items of a stream become a flow-model's arrays, and the reverse.

#include <tagflow/graph/value_type.hpp>
#include <tagflow/skeletons/opencl/device_array.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace tagflow::opencl::detail {

using tagflow::detail::Value;
using tagflow::detail::ValueType;

using Arrays = std::vector<AnyArray>;

/// What the types tell of the arrays in an item: nothing, or their number and perhaps their types.
using Signature = std::optional<std::vector<std::optional<ElementType>>>;

/// For each type that stands for one array.
template <class Part>
struct ArrayPart;

template <DeviceElement T>
struct ArrayPart<DeviceArray<T>> {
  static constexpr std::optional<ElementType> type = element_type_of<T>;
  static AnyArray array(const DeviceArray<T>& part) { return part.untyped(); }
};

template <>
struct ArrayPart<AnyArray> {
  static constexpr std::optional<ElementType> type{};
  static AnyArray array(AnyArray part) { return part; }
};

template <DeviceElement T>
struct ArrayPart<std::vector<T>> {
  static constexpr std::optional<ElementType> type = element_type_of<T>;
  static AnyArray array(std::vector<T> part) { return DeviceArray<T>(std::move(part)).untyped(); }
};

template <class Part>
concept OneArray = requires { ArrayPart<Part>::type; };

/// For each type of item that a flow-model can take. `In` is const if others read the token too.
template <class Item>
struct ArraysOf;

template <OneArray Item>
struct ArraysOf<Item> {
  static Signature signature() { return std::vector{ArrayPart<Item>::type}; }

  template <class In>
  static Arrays arrays(Value& token) {
    if constexpr (std::is_const_v<In> && tagflow::detail::NumberVector<Item>) {
      const std::span elements(token.read<Item>());
      Buffer bytes = Buffer::adopt(std::as_bytes(elements), std::make_shared<Value>(token.share()));
      return {{element_type_of<typename Item::value_type>, {elements.size()}, std::move(bytes)}};
    } else {
      return {ArrayPart<Item>::array(token.take<In>())};
    }
  }
};

template <template <class...> class Template, OneArray... Parts>
  requires tagflow::detail::InstanceOf<Template<Parts...>, std::pair, std::tuple>
struct ArraysOf<Template<Parts...>> {
  static Signature signature() {
    return std::vector<std::optional<ElementType>>{ArrayPart<Parts>::type...};
  }

  /// No array may keep the whole token: as a state, it would keep every state before it.
  template <class In>
  static Arrays arrays(Value& token) {
    const auto list = []<class... Given>(Given&&... parts) {
      return Arrays{ArrayPart<Parts>::array(std::forward<Given>(parts))...};
    };
    return std::apply(list, token.take<In>());
  }
};

template <>
struct ArraysOf<Arrays> {
  static Signature signature() { return std::nullopt; }

  template <class In>
  static Arrays arrays(Value& token) {
    return token.take<In>();
  }
};

template <class Item>
concept HoldsArrays = requires { ArraysOf<std::remove_const_t<Item>>::signature(); };

/// The item that arrays of these elements make.
template <DeviceElement... Outs>
auto item_of(Arrays arrays) {
  if constexpr (sizeof...(Outs) == 0) {
    return arrays;
  } else if constexpr (sizeof...(Outs) == 1) {
    return (DeviceArray<Outs>(std::move(arrays.front())), ...);
  } else {
    const auto typed = [&arrays]<std::size_t... numbers>(std::index_sequence<numbers...>) {
      return std::tuple{DeviceArray<Outs>(std::move(arrays[numbers]))...};
    };
    return typed(std::index_sequence_for<Outs...>());
  }
}

template <DeviceElement... Outs>
using ItemOf = decltype(item_of<Outs...>({}));

/// Both ends of a flow-model or a meta-pipeline, with their types erased.
struct Boundary {
  const ValueType* taken = nullptr;
  bool moves = false;
  Signature inputs;
  Arrays (*unpack)(Value& token) = nullptr;

  const ValueType* given = nullptr;
  Signature outputs;
  Value (*pack)(Arrays arrays) = nullptr;
};

template <HoldsArrays In, DeviceElement... Outs>
Boundary boundary_of() {
  using Item = std::remove_const_t<In>;
  using Types = Signature::value_type;
  return {.taken = &tagflow::detail::value_type_of<Item>,
          .moves = !std::is_const_v<In>,
          .inputs = ArraysOf<Item>::signature(),
          .unpack = &ArraysOf<Item>::template arrays<In>,
          .given = &tagflow::detail::value_type_of<ItemOf<Outs...>>,
          .outputs = sizeof...(Outs) > 0 ? Signature(Types{element_type_of<Outs>...}) : Signature(),
          .pack = [](Arrays arrays) { return Value::of(item_of<Outs...>(std::move(arrays))); }};
}

}  // namespace tagflow::opencl::detail
