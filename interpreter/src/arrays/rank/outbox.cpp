#include "arrays/rank/outbox.hpp"

#include <tagflow/graph/reach.hpp>

#include <algorithm>

#include "arrays/coverage.hpp"

namespace tagflow::detail {

Stored Outbox::add(const StorePlan& store, const Ages& sweep, Harvest harvest,
                   std::uint64_t maker) {
  Stored stored{.twice = std::move(harvest.twice), .marks = harvest.marks};
  const AgedNode generation = generation_of(store, sweep);
  if (std::ranges::min(generation.ages) < 0 || !(stored.marks.ordinary || stored.marks.final)) {
    return stored;
  }
  Held& held = held_[generation];
  held.marks |= marks_left(plan_, store, harvest.marks);
  for (Piece& piece : harvest.pieces) {
    stored.patches.push_back(piece.patch);
    piece.maker = maker;
    held.pieces.push_back(std::move(piece));
  }
  for (Chunk& chunk : harvest.chunks) {
    const ChunkKey key{sweep, plan_.sweep(store.sweep).shape->number, chunk.first_instance};
    const std::size_t count = chunk.elements.size() / store.access->array->element_bytes;
    stored.chunks.push_back({key, {0, static_cast<Coordinate>(count)}});
    held.chunks.push_back({key, std::move(chunk.elements), maker});
  }
  reconsider(generation.node, box_of_ages(generation.ages));
  return stored;
}

void Outbox::on(const Admitted& admitted) {
  if (lines_.admit(admitted.generation, admitted.is_last)) {
    AgeBox line = box_of_ages(admitted.generation.ages);
    line[lines_.level_of(admitted.generation.node)] = {0, forever};
    reconsider(admitted.generation.node, line);
  }
}

void Outbox::reconsider(NodeId array, const AgeBox& ages) {
  PooledVector<AgedNode> waiting = keys_in(held_, array, ages);
  // By index, because a generation that goes may admit the next.
  for (std::size_t next = 0; next < waiting.size(); ++next) {
    const AgedNode generation = waiting[next];
    Held* held = find_in(held_, generation);
    const Admission admission = lines_.judge(generation);
    if (held == nullptr || admission == Admission::undecided) {
      continue;
    }
    const std::optional<AgedNode> successor = lines_.successor(generation, held->marks);
    if (admission == Admission::admitted && successor && lines_.admit(*successor, false)) {
      waiting.push_back(*successor);
    }
    if (admission == Admission::past_last || try_to_send(generation, *held)) {
      held_.erase(generation);
    }
  }
}

bool Outbox::try_to_send(const AgedNode& generation, Held& held) {
  const ArrayPlan& array = plan_.array(generation.node);
  const bool needs_measure =
      array.shape->is_set ||
      (plan_.layout().ranks() > 1 && std::ranges::any_of(array.readers, &FetchPlan::needs_extents));
  const Measure* measure = needs_measure ? holdings_.measure_of(generation) : nullptr;
  if (needs_measure && measure == nullptr) {
    return closures_.is_unread(generation);
  }
  if (measure != nullptr) {
    place(*measure, held);
  }
  send(generation, measure, held.pieces);
  return true;
}

/// Makes pieces of a set's chunks.
void Outbox::place(const Measure& measure, Held& held) {
  for (HeldChunk& chunk : held.chunks) {
    const Box frame{
        std::ranges::lower_bound(measure.chunks, chunk.key, {}, &ChunkPlace::key)->positions};
    held.pieces.push_back({{Region(frame), frame}, frame, std::move(chunk.elements), chunk.maker});
  }
}

void Outbox::send(const AgedNode& generation, const Measure* measure, PooledVector<Piece>& pieces) {
  const Layout& layout = plan_.layout();
  const ArrayPlan& array = plan_.array(generation.node);
  if (layout.ranks() == 1) {
    for (Piece& piece : pieces) {
      deliveries_.push_back({0, {generation, std::move(piece)}});
    }
    return;
  }
  std::vector<Region> wants(static_cast<std::size_t>(layout.ranks()));
  for (const FetchPlan* fetch : array.readers) {
    add_wants(*fetch, generation, measure, wants);
  }
  for (const Piece& piece : pieces) {
    for (Rank rank = 0; rank < layout.ranks(); ++rank) {
      Region part = piece.patch.claimed & wants[static_cast<std::size_t>(rank)];
      if (!part.empty()) {
        deliveries_.push_back(
            {rank,
             {generation, rank == layout.rank()
                              ? piece
                              : cut(piece, std::move(part), array.shape->element_bytes)}});
      }
    }
  }
}

/// Adds to the positions that each rank wants.
void Outbox::add_wants(const FetchPlan& fetch, const AgedNode& generation, const Measure* measure,
                       std::vector<Region>& wants) const {
  const Access& access = *fetch.access;
  const AgeBox readers = closures_.readers_of(fetch, generation);
  if (is_empty(readers)) {
    return;
  }
  const bool has_many_owners =
      length(readers[0]) > 1 && plan_.layout().placement().spreads[fetch.sweep] == Spread::by_age;
  const std::optional<Rank> owner =
      has_many_owners ? std::nullopt : shares_.owner_of({fetch.sweep, first_ages(readers)});
  const Point extents = extents_for(access, measure);
  for (Rank rank = owner.value_or(0); rank <= owner.value_or(plan_.layout().ranks() - 1); ++rank) {
    for (const Box& share : shares_.share_of(fetch.sweep, rank).boxes()) {
      wants[static_cast<std::size_t>(rank)] |=
          reach_of(access, allowed_by(access, extents, share), extents);
    }
  }
}

}  // namespace tagflow::detail
