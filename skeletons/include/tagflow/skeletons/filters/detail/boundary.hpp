#pragma once

// Where a filter graph meets the tokens of other skeletons.

#include <tagflow/graph/graph.hpp>
#include <tagflow/graph/value_type.hpp>
#include <tagflow/skeletons/filters/detail/description.hpp>
#include <tagflow/skeletons/filters/items.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <ranges>
#include <span>
#include <utility>

namespace tagflow::detail::filters {

/// For tokens that hold one item each.
struct ItemBoundary {
  Input input;
  const ValueType* output = nullptr;
  void (*take)(Value& token, std::byte* to) = nullptr;
  void (*give)(std::byte* item, Outputs& outputs) = nullptr;
};

struct Chunk {
  RawItems items;
  /// Where the outputs that follow from it should go, if they fit.
  std::span<std::byte> destination{};
};

/// For tokens that hold many.
struct ChunkBoundary {
  Input input;
  const ValueType* output = nullptr;
  Chunk (*read)(const Value& token) = nullptr;
  void (*give)(RawItems items, Outputs& outputs) = nullptr;
  /// Whether a chunk in which a filter fails gives nothing, in place of the items before that.
  bool fails_at_once = false;
};

// The compile step. These add the nodes of a filter graph to `graph`, and return the last.

Outlet add_filter_nodes(Graph& graph, const Network& network, const ItemBoundary& boundary);
Outlet add_filter_nodes(Graph& graph, const Network& network, const ChunkBoundary& boundary);

/// A module's input.
template <class T>
struct Order {
  Items<T> items;
  /// It is of no use on another rank.
  std::span<std::byte> destination{};

  std::size_t byte_size() const { return items.byte_size(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(items);
  }
};

template <class Token, class T>
concept ChunkOf =
    std::copy_constructible<T> &&
    (std::same_as<Token, Order<T>> || (std::ranges::contiguous_range<const Token> &&
                                       std::same_as<std::ranges::range_value_t<const Token>, T>));

template <class T, class Token>
Chunk read_chunk(const Value& token) {
  if constexpr (std::same_as<Token, Order<T>>) {
    const auto& order = token.read<Token>();
    return {order.items.raw(), order.destination};
  } else if constexpr (std::same_as<Token, Items<T>>) {
    return {token.read<Token>().raw()};
  } else {
    const auto owner = std::make_shared<const Value>(token.share());
    return {Items<T>::adopt(owner->read<Token>(), owner).raw()};
  }
}

template <class T>
void give_chunk(RawItems items, Outputs& outputs) {
  append(outputs, Items<T>(std::move(items)));
}

template <class T, class Token>
void take_item(Value& token, std::byte* to) {
  std::construct_at(reinterpret_cast<T*>(to), static_cast<T>(token.take<Token>()));
}

template <class T>
void give_item(std::byte* item, Outputs& outputs) {
  append(outputs, std::move(*reinterpret_cast<T*>(item)));
}

}  // namespace tagflow::detail::filters

template <class T>
struct tagflow::detail::SendableByDefault<tagflow::detail::filters::Order<T>> : AllSendable<T> {};
