#pragma once

#include <tagflow/skeletons/filters/detail/filter_code.hpp>
#include <tagflow/skeletons/filters/detail/raw_items.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "filters/compiling/flow.hpp"

namespace tagflow::detail::filters {

using TapeId = std::size_t;
using ActorId = std::size_t;

struct Connection {
  TapeId tape = 0;
  Flow flow{};
};

/// A filter, or something that only forwards items: a round-robin splitter or joiner, or a delay.
struct Actor {
  std::string name;
  std::vector<Connection> inputs{};
  std::vector<Connection> outputs{};
  /// Null unless it is a filter.
  std::shared_ptr<const FilterCode> code{};
  /// What a delay gives first.
  RawItems first{};
};

/// The actors from `first` to `last`, inclusive.
struct ActorRange {
  ActorId first = 0;
  ActorId last = 0;
};

/// A flat graph of actors. A tape has one writer and any number of readers, which each get all of
/// its items, so a duplicating splitter or an identity needs no actor.
///
/// A tape's writer comes before its readers, except where a feedback loop's delay, which is the
/// loop's last actor, feeds the joiner, which is its first.
struct Network {
  std::vector<Actor> actors{};
  /// The type on each tape.
  std::vector<const ElementType*> tapes{};
  std::vector<TapeId> inputs{};
  std::vector<TapeId> outputs{};
  /// The split-joins that have a dynamic rate inside, whose branches keep no pace with each other.
  std::vector<ActorRange> unpaced{};
};

inline std::ranges::iota_view<ActorId, ActorId> ids_in(ActorRange range) {
  return std::views::iota(range.first, range.last + 1);
}

inline std::ranges::iota_view<ActorId, ActorId> actor_ids(const Network& network) {
  return std::views::iota(ActorId{0}, network.actors.size());
}

/// An identity alone gets an actor, so that its output is never its input's memory.
Network with_an_actor(const Network& network);

bool is_dynamic(const Actor& actor);
bool has_dynamic_rate(const Network& network, ActorRange range);
bool has_dynamic_rate(const Network& network);

/// By tape. An input has none.
using Writers = std::vector<std::optional<ActorId>>;

Writers find_writers(const Network& network);

/// Inner loops come before those around them.
std::vector<ActorRange> find_loops(const Network& network);

/// For messages: `the edge from "a" to "b"`.
std::string name_edge(const Network& network, TapeId tape, ActorId reader);

}  // namespace tagflow::detail::filters
