#include "filters/compiling/partition.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <ranges>

namespace tagflow::detail::filters {
namespace {

/// Actors that cannot be parted.
struct Unit {
  ActorRange range;
  /// None if it only forwards items, and so can be in any segment.
  std::optional<SegmentKind> kind;
};

std::optional<SegmentKind> kind_of(const Network& network, const Actor& actor) {
  // Blocks share their inputs, which takes copies.
  const bool can_share = network.tapes[actor.inputs.front().tape]->is_copyable &&
                         network.tapes[actor.outputs.front().tape]->is_copyable;
  if (!can_share || is_dynamic(actor) || (actor.code && actor.code->copy != nullptr)) {
    return SegmentKind::serial;
  }
  if (!actor.code) {
    return std::nullopt;
  }
  return actor.code->fire_wide_lanes != nullptr ? SegmentKind::simd : SegmentKind::stateless;
}

/// Whatever lies on a way between two actors is numbered between them, so ranges will do.
std::vector<Unit> find_units(const Network& network) {
  std::vector<ActorRange> knots = find_loops(network);
  std::ranges::copy(network.unpaced, std::back_inserter(knots));
  std::ranges::copy(find_teleport_ranges(network), std::back_inserter(knots));
  std::vector<ActorId> reach(network.actors.size());
  for (const ActorRange knot : knots) {
    reach[knot.first] = std::max(reach[knot.first], knot.last);
  }
  std::vector<Unit> units;
  for (const ActorId actor : actor_ids(network)) {
    if (units.empty() || units.back().range.last < actor) {
      units.push_back({{actor, actor}, kind_of(network, network.actors[actor])});
    }
    if (Unit& unit = units.back(); reach[actor] > unit.range.last) {
      unit = {{unit.range.first, reach[actor]}, SegmentKind::serial};
    }
  }
  return units;
}

class Partitioner {
 public:
  explicit Partitioner(const Network& network)
      : network_(network),
        writers_(find_writers(network)),
        waiting_(find_units(network)),
        is_placed_(network.actors.size()) {}

  std::vector<Share> run() && {
    std::vector<Share> shares;
    while (!waiting_.empty()) {
      shares.push_back(take_share());
      std::erase_if(waiting_,
                    [this](const Unit& unit) -> bool { return is_placed_[unit.range.first]; });
    }
    return shares;
  }

 private:
  Share take_share() {
    const auto leader =
        std::ranges::find_if(waiting_, [](const Unit& unit) { return unit.kind.has_value(); });
    Share share{leader == waiting_.end() ? SegmentKind::stateless
                                         : leader->kind.value_or(SegmentKind::stateless)};
    for (const Unit& unit : waiting_) {
      if (fits(unit, share.kind) && is_fed(unit.range)) {
        share.ranges.push_back(unit.range);
        place(unit.range, true);
      }
    }
    leave_idle_splitters(share);
    return share;
  }

  bool fits(const Unit& unit, SegmentKind kind) const {
    const TapeId tape = network_.actors[unit.range.first].inputs.front().tape;
    return unit.kind ? unit.kind == kind
                     : kind != SegmentKind::simd || network_.tapes[tape]->in_lanes != nullptr;
  }

  bool is_fed(ActorRange range) const {
    const auto is_there = [&](const Connection& input) {
      const std::optional<ActorId> writer = writers_[input.tape];
      return !writer || *writer >= range.first || is_placed_[*writer];
    };
    return std::ranges::all_of(ids_in(range), [&](ActorId actor) {
      return std::ranges::all_of(network_.actors[actor].inputs, is_there);
    });
  }

  void place(ActorRange range, bool is_placed) {
    for (const ActorId actor : ids_in(range)) {
      is_placed_[actor] = is_placed;
    }
  }

  /// A splitter does better with its branches, so that one tape lies between the segments.
  void leave_idle_splitters(Share& share) {
    std::vector<bool> has_reader(network_.actors.size());
    for (const ActorRange range : share.ranges | std::views::reverse) {
      const Actor& first = network_.actors[range.first];
      const bool is_free = range.first == range.last && !kind_of(network_, first);
      if (is_free && first.outputs.size() > 1 && !has_reader[range.first]) {
        place(range, false);
      } else {
        note_writers(range, has_reader);
      }
    }
    std::erase_if(share.ranges, [this](ActorRange range) { return !is_placed_[range.first]; });
  }

  void note_writers(ActorRange readers, std::vector<bool>& has_reader) const {
    for (const ActorId reader : ids_in(readers)) {
      for (const Connection& input : network_.actors[reader].inputs) {
        if (const std::optional<ActorId> writer = writers_[input.tape]) {
          has_reader[*writer] = true;
        }
      }
    }
  }

  const Network& network_;
  Writers writers_;
  std::vector<Unit> waiting_;
  std::vector<bool> is_placed_;
};

}  // namespace

std::vector<Share> partition(const Network& network) {
  return Partitioner(network).run();
}

}  // namespace tagflow::detail::filters
