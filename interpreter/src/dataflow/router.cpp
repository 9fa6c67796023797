#include "dataflow/router.hpp"

#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <set>
#include <utility>

#include "dataflow/context.hpp"

namespace tagflow::detail {

Router::Router(const Layout& layout, Packer& packer, Matcher& matcher, Borrowing& borrowing)
    : layout_(layout),
      packer_(packer),
      matcher_(matcher),
      borrowing_(borrowing),
      audiences_(layout.graph().size()) {
  for (const NodeId node : layout.graph().ids()) {
    for (Outlet outlet{node}; outlet.output < layout.graph()[node].outputs.size();
         ++outlet.output) {
      audiences_[node].push_back(find_audience(outlet));
    }
  }
}

Router::Audience Router::find_audience(Outlet producer) const {
  Audience audience{.remote_ranks = {}, .returns_credit = layout_.is_exit(producer)};
  std::set<Rank> remote_ranks;
  for (const Port& port : layout_.consumers(producer)) {
    if (layout_.is_at_home(port.node)) {
      audience.at_home = true;
    } else if (layout_.rank_of(port.node) != layout_.rank()) {
      remote_ranks.insert(layout_.rank_of(port.node));
    }
  }
  audience.remote_ranks.assign(remote_ranks.begin(), remote_ranks.end());
  return audience;
}

void Router::emit(Outlet producer, const Position& position, Value value, Effects& effects) {
  if (Borrowing::is_due(producer, position)) {
    borrowing_.repay(position, std::move(value), effects);
    return;
  }
  if (position.context != nullptr) {
    deliver(after_return(producer, *position.context), position, std::move(value), effects);
    return;
  }
  if (audiences_[producer.node][producer.output].returns_credit) {
    return_credit(producer, position.age, value, effects);
  }
  send(producer, position, value, effects);
  deliver(producer, position, std::move(value), effects);
}

void Router::deliver(Outlet producer, const Position& position, Value value, Effects& effects) {
  // Delivery runs one consumer behind the search, so that the last one gets the value itself.
  const Port* previous = nullptr;
  for (const Port& port : layout_.consumers(producer)) {
    const bool is_here =
        position.context != nullptr || layout_.rank_of(port.node, position.home) == layout_.rank();
    if (!is_here) {
      continue;
    }
    if (previous != nullptr) {
      steer(*previous, position, value.share(), effects);
    }
    previous = &port;
  }
  if (previous != nullptr) {
    steer(*previous, position, std::move(value), effects);
  }
}

void Router::steer(Port port, Position position, Value value, Effects& effects) {
  const NodeKind kind = layout_.graph()[port.node].kind;
  if (kind == NodeKind::merge) {
    emit({port.node}, position, std::move(value), effects);
    return;
  }
  if (kind == NodeKind::retag) {
    ++position.index;
  }
  if (kind == NodeKind::retag || kind == NodeKind::recursion) {
    port = {layout_.links(port.node).partner};
  }
  matcher_.offer(port, position, std::move(value), effects);
}

/// A merge's token in a context that its own recursion opened is that recursion's result.
Outlet Router::after_return(Outlet producer, const Context& context) const {
  const NodeId caller = layout_.links(producer.node).caller;
  const bool returns = caller != no_node && layout_.links(caller).scope == Outlet{context.scatter};
  return returns ? Outlet{caller} : producer;
}

void Router::emit_all(NodeId node, const Position& position, std::optional<Gap> gap,
                      Effects& effects) {
  for (Outlet outlet{node}; outlet.output < audiences_[node].size(); ++outlet.output) {
    emit(outlet, position, gap ? Value(*gap) : std::move(effects.outputs[outlet.output]), effects);
  }
  effects.outputs.clear();
}

void Router::emit_end(NodeId serial, Age ages, Effects& effects) const {
  for (const Port& next : layout_.links(serial).next_serials) {
    effects.letters.push_back({layout_.rank_of(next.node), EndToken{.port = next, .ages = ages}});
  }
}

void Router::receive(const TokenHeader& token, ParcelReader& reader, Effects& effects) {
  const Position position{.age = token.age, .home = token.home};
  Value value = packer_.unpack_output(reader, token.producer, position, effects);
  deliver(token.producer, position, std::move(value), effects);
}

void Router::send(Outlet producer, const Position& position, Value& value, Effects& effects) {
  const Audience& audience = audiences_[producer.node][producer.output];
  const bool also_to_home = audience.at_home && position.home != layout_.rank() &&
                            !std::ranges::binary_search(audience.remote_ranks, position.home);
  if (audience.remote_ranks.empty() && !also_to_home) {
    return;
  }
  const TokenHeader token{.producer = producer, .age = position.age, .home = position.home};
  Parcel parcel = packer_.pack_output(token, producer, position, value, effects);
  const std::size_t copies = audience.remote_ranks.size() - (also_to_home ? 0 : 1);
  for (const Rank rank : std::span(audience.remote_ranks).first(copies)) {
    effects.parcels.push_back({rank, parcel});
  }
  const Rank last = also_to_home ? position.home : audience.remote_ranks.back();
  effects.parcels.push_back({last, std::move(parcel)});
}

void Router::return_credit(Outlet producer, Age age, const Value& value, Effects& effects) const {
  const Credit credit{.stream = layout_.links(producer.node).output_stream,
                      .age = age,
                      .bytes = token_bytes(layout_.graph().type_of(producer), value)};
  effects.letters.push_back({layout_.rank_of_head(credit.stream), credit});
}

}  // namespace tagflow::detail
