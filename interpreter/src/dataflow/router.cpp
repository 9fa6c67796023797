#include "dataflow/router.hpp"

#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace tagflow::detail {

std::uint64_t token_bytes(const ValueType& type, const Value& value) {
  return value.has_value() ? type.byte_size(value) : 0;
}

Router::Router(std::uint64_t run, const Layout& layout, Matcher& matcher, Ledger& ledger)
    : run_(run), layout_(layout), matcher_(matcher), ledger_(ledger) {
  for (const NodeId node : layout.graph().ids()) {
    Audience& audience = audiences_.emplace_back();
    audience.returns_credit = layout.is_exit(node);
    std::set<Rank> remote_ranks;
    for (const Port& port : layout.links(node).consumers) {
      const std::optional<Rank> rank = layout.placement().ranks[port.node];
      audience.at_home = audience.at_home || !rank;
      if (rank && *rank != layout.rank()) {
        remote_ranks.insert(*rank);
      }
    }
    audience.remote_ranks.assign(remote_ranks.begin(), remote_ranks.end());
  }
}

void Router::emit(NodeId producer, const Position& position, Value value, Effects& effects) {
  if (audiences_[producer].returns_credit) {
    return_credit(producer, position.age, value, effects);
  }
  send(producer, position, value, effects);
  deliver(producer, position, std::move(value), effects);
}

void Router::emit_end(NodeId serial, Age ages, Effects& effects) const {
  for (const NodeId next : layout_.links(serial).next_serials) {
    effects.letters.push_back({layout_.rank_of(next), EndToken{.node = next, .ages = ages}});
  }
}

void Router::receive(const TokenHeader& token, ParcelReader& reader, Effects& effects) {
  const Position position{.age = token.age, .home = token.home};
  Value value;
  try {
    if (!token.discarded) {
      value = layout_.graph()[token.producer].output->load(reader);
    }
  } catch (...) {
    ledger_.fail(token.producer, Step::fire, position,
                 "its result could not be received: " + current_exception_message(), effects);
  }
  deliver(token.producer, position, std::move(value), effects);
}

void Router::send(NodeId producer, const Position& position, Value& value, Effects& effects) {
  const Audience& audience = audiences_[producer];
  const bool also_to_home = audience.at_home && position.home != layout_.rank() &&
                            !std::ranges::binary_search(audience.remote_ranks, position.home);
  if (audience.remote_ranks.empty() && !also_to_home) {
    return;
  }
  Parcel parcel;
  try {
    parcel = pack_token(producer, position, value);
  } catch (...) {
    ledger_.fail(producer, Step::fire, position,
                 "its result could not be sent: " + current_exception_message(), effects);
    value = Value();
    parcel = pack_token(producer, position, value);
  }
  const std::size_t copies = audience.remote_ranks.size() - (also_to_home ? 0 : 1);
  for (const Rank rank : std::span(audience.remote_ranks).first(copies)) {
    effects.parcels.push_back({rank, parcel});
  }
  const Rank last = also_to_home ? position.home : audience.remote_ranks.back();
  effects.parcels.push_back({last, std::move(parcel)});
}

Parcel Router::pack_token(NodeId producer, const Position& position, const Value& value) const {
  const TokenHeader token{.producer = producer,
                          .age = position.age,
                          .home = position.home,
                          .discarded = !value.has_value()};
  ParcelWriter writer;
  writer(Header{.run = run_, .message = token});
  if (value.has_value()) {
    layout_.graph()[producer].output->save(writer, value);
  }
  return writer.finish();
}

void Router::return_credit(NodeId producer, Age age, const Value& value, Effects& effects) const {
  const NodeId source = layout_.links(producer).source;
  const std::uint64_t bytes = token_bytes(*layout_.graph()[producer].output, value);
  effects.letters.push_back(
      {layout_.rank_of(source), Credit{.source = source, .age = age, .bytes = bytes}});
}

void Router::deliver(NodeId producer, const Position& position, Value value, Effects& effects) {
  // Delivery runs one consumer behind the search, so that the last one gets the value itself.
  const Port* previous = nullptr;
  for (const Port& port : layout_.links(producer).consumers) {
    if (layout_.rank_of(port.node, position.home) != layout_.rank()) {
      continue;
    }
    if (previous != nullptr) {
      matcher_.offer(*previous, position, value.share(), effects);
    }
    previous = &port;
  }
  if (previous != nullptr) {
    matcher_.offer(*previous, position, std::move(value), effects);
  }
}

}  // namespace tagflow::detail
