#include "dataflow/routing/router.hpp"

#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <set>
#include <utility>

#include "dataflow/matching/context.hpp"

namespace tagflow::detail {

Router::Router(const Layout& layout, Packer& packer, Matcher& matcher, Borrowing& borrowing,
               Races* races)
    : layout_(layout),
      packer_(packer),
      matcher_(matcher),
      borrowing_(borrowing),
      races_(races),
      audiences_(layout.graph().size()) {
  for (const NodeId node : layout.graph().ids()) {
    for (Outlet outlet{node}; outlet.output < layout.graph()[node].outputs.size();
         ++outlet.output) {
      audiences_[node].push_back(find_audience(outlet));
    }
  }
}

Router::Audience Router::find_audience(Outlet producer) const {
  const NodeLinks& links = layout_.links(producer.node);
  Audience audience{.returns_credit = layout_.is_exit(producer), .caller = links.caller};
  if (links.caller != no_node) {
    audience.recursive_scatter = layout_.links(links.caller).scope.value_or(Outlet()).node;
  }
  std::set<Rank> remote_ranks;
  for (const Port& port : layout_.consumers(producer)) {
    audience.targets.push_back(find_target(port));
    audience.at_home = audience.at_home || layout_.is_at_home(port.node);
    if (!audience.targets.back().is_at_home && !audience.targets.back().is_here) {
      remote_ranks.insert(layout_.rank_of(port.node));
    }
  }
  audience.remote_ranks.assign(remote_ranks.begin(), remote_ranks.end());
  return audience;
}

Router::Target Router::find_target(Port port) const {
  const NodeKind kind = layout_.graph()[port.node].kind;
  Target target{.port = port, .is_at_home = layout_.is_at_home(port.node)};
  target.is_here = !target.is_at_home && layout_.rank_of(port.node) == layout_.rank();
  if (kind == NodeKind::merge) {
    const bool is_race = layout_.plan(layout_.links(port.node).partner).action == Action::race;
    target.way = is_race ? Target::Way::end_of_race : Target::Way::through_merge;
  } else if (kind == NodeKind::retag || kind == NodeKind::recursion) {
    target.port = {layout_.links(port.node).partner};
    target.way = kind == NodeKind::retag ? Target::Way::next_round : Target::Way::straight;
  }
  return target;
}

void Router::emit(Outlet producer, Batch&& batch, Effects& effects) {
  const Context* context = batch.position.context;
  if (context == nullptr) {
    const Audience& own = audience_of(producer);
    if (own.returns_credit) {
      return_credit(producer, batch, effects);
    }
    send(producer, batch, effects);
    deliver(own, std::move(batch), effects);
  } else if (Borrowing::is_due(producer, *context)) {
    borrowing_.repay(std::move(batch), effects);
  } else {
    deliver(audience_in(*context, producer), std::move(batch), effects);
  }
}

void Router::deliver(const Audience& audience, Batch&& batch, Effects& effects) {
  // A context keeps all its tokens, wherever it has been opened.
  const bool is_in_context = batch.position.context != nullptr;
  const bool is_home = batch.position.home == layout_.rank();
  // Delivery runs one consumer behind the search, so that the last one gets the values themselves.
  const Target* previous = nullptr;
  for (const Target& target : audience.targets) {
    if (!is_in_context && !(target.is_at_home ? is_home : target.is_here)) {
      continue;
    }
    if (previous != nullptr) {
      steer(*previous, {batch.position, shared_from(batch.values)}, effects);
    }
    previous = &target;
  }
  if (previous != nullptr) {
    steer(*previous, std::move(batch), effects);
  }
}

void Router::steer(const Target& target, Batch&& batch, Effects& effects) {
  if (target.way == Target::Way::through_merge) {
    emit({target.port.node}, std::move(batch), effects);
    return;
  }
  if (target.way == Target::Way::end_of_race) {
    emit_all(races_->end_side(std::move(batch), effects), effects);
    return;
  }
  if (target.way == Target::Way::next_round) {
    ++batch.position.index;
  }
  matcher_.offer(target.port, std::move(batch), effects);
}

void Router::emit_all(NodeId node, Batch&& results, Effects& effects) {
  const std::size_t outputs = layout_.plan(node).outputs;
  if (outputs == 1) {
    emit({node}, std::move(results), effects);
    return;
  }
  for (Outlet outlet{node}; outlet.output < outputs; ++outlet.output) {
    Batch batch{.position = results.position};
    batch.values.reserve(results.values.size() / outputs);
    for (std::size_t slot = outlet.output; slot < results.values.size(); slot += outputs) {
      batch.values.push_back(std::move(results.values[slot]));
    }
    emit(outlet, std::move(batch), effects);
  }
}

void Router::begin_race(NodeId choice, const Position& position, Value item, Effects& effects) {
  emit_all(races_->begin(choice, position, std::move(item), effects), effects);
}

void Router::emit_all(Races::Moves moves, Effects& effects) {
  for (Races::Move& move : moves) {
    emit(move.outlet, std::move(move.batch), effects);
  }
}

void Router::emit_end(NodeId serial, Age ages, Effects& effects) const {
  for (const Port& next : layout_.links(serial).next_serials) {
    effects.letters.push_back({layout_.rank_of(next.node), EndToken{.port = next, .ages = ages}});
  }
}

void Router::receive(const TokenHeader& token, ParcelReader& reader, Effects& effects) {
  const Position position{.age = token.age, .home = token.home, .due = token.due};
  deliver(audience_of(token.producer),
          packer_.unpack_output(reader, token.producer, position, token.items, effects), effects);
}

void Router::send(Outlet producer, Batch& batch, Effects& effects) {
  const Audience& audience = audience_of(producer);
  const Position& position = batch.position;
  const bool also_to_home = audience.at_home && position.home != layout_.rank() &&
                            !std::ranges::binary_search(audience.remote_ranks, position.home);
  if (audience.remote_ranks.empty() && !also_to_home) {
    return;
  }
  const TokenHeader token{.producer = producer,
                          .age = position.age,
                          .items = batch.values.size(),
                          .home = position.home,
                          .due = position.due};
  Parcel parcel = packer_.pack_output(token, producer, batch, effects);
  const std::size_t copies = audience.remote_ranks.size() - (also_to_home ? 0 : 1);
  for (const Rank rank : std::span(audience.remote_ranks).first(copies)) {
    effects.parcels.push_back({rank, parcel});
  }
  const Rank last = also_to_home ? position.home : audience.remote_ranks.back();
  effects.parcels.push_back({last, std::move(parcel)});
}

void Router::return_credit(Outlet producer, const Batch& batch, Effects& effects) const {
  const Credit credit{.stream = layout_.links(producer.node).output_stream,
                      .age = batch.position.age,
                      .items = batch.values.size(),
                      .bytes = layout_.graph().type_of(producer).largest(batch.values)};
  effects.letters.push_back({layout_.rank_of_head(credit.stream), credit});
}

}  // namespace tagflow::detail
