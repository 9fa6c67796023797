#include "filters/compiling/segment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "filters/compiling/partition.hpp"

namespace tagflow::detail::filters {
namespace {

/// A name that is taken gets a number, so that a message means one actor.
Network with_unique_names(Network network) {
  std::map<std::string, int> uses;
  for (Actor& actor : network.actors) {
    if (const int use = ++uses[actor.name]; use > 1) {
      actor.name += fmt::format("#{}", use);
    }
  }
  return network;
}

std::string name_after_filters(const Network& network) {
  std::vector<std::string> names;
  for (const Actor& actor : network.actors) {
    if (actor.code) {
      names.push_back(actor.name);
    }
  }
  if (names.size() < 2) {
    return names.empty() ? network.actors.front().name : names.front();
  }
  return fmt::format("{} to {}", names.front(), names.back());
}

void reduce(Iteration& iteration) {
  const Count common = std::reduce(iteration.periods.begin(), iteration.periods.end(), Count{0},
                                   std::gcd<Count, Count>);
  for (Count& periods : iteration.periods) {
    periods /= common;
  }
  for (Count& items : iteration.items) {
    // Only a tape with a dynamic rate can come to less.
    items = std::max<Count>(items / common, 1);
  }
}

/// Copies each share out into a network of its own.
class Cutter {
 public:
  Cutter(const Network& whole, const Iteration& iteration)
      : whole_(whole),
        iteration_(iteration),
        open_(whole.inputs),
        readers_left_(whole.tapes.size()) {
    for (const Actor& actor : whole.actors) {
      for (const Connection& input : actor.inputs) {
        ++readers_left_[input.tape];
      }
    }
    ++readers_left_[whole.outputs.front()];
  }

  Segment cut(const Share& share) {
    segment_ = {.name = {}, .kind = share.kind};
    own_tapes_.clear();
    for (const ActorRange range : share.ranges) {
      const ActorId first = segment_.network.actors.size();
      segment_.rounds.push_back({first, first + range.last - range.first});
      for (const ActorId actor : ids_in(range)) {
        copy_actor(actor);
      }
    }
    connect_slots();
    reduce(segment_.iteration);
    segment_.name = name_after_filters(segment_.network);
    segment_.teleports = find_teleports(segment_.network);
    return std::move(segment_);
  }

 private:
  void copy_actor(ActorId original) {
    Actor actor = whole_.actors[original];
    for (Connection& input : actor.inputs) {
      --readers_left_[input.tape];
      input.tape = own_tape(input.tape);
    }
    for (Connection& output : actor.outputs) {
      output.tape = own_tape(output.tape);
    }
    segment_.network.actors.push_back(std::move(actor));
    segment_.iteration.periods.push_back(iteration_.periods[original]);
    segment_.firings_an_age.push_back(firings_in(iteration_, whole_, original));
  }

  TapeId own_tape(TapeId original) {
    const auto [entry, is_new] = own_tapes_.try_emplace(original, own_tapes_.size());
    if (is_new) {
      segment_.network.tapes.push_back(whole_.tapes[original]);
      segment_.iteration.items.push_back(iteration_.items[original]);
    }
    return entry->second;
  }

  void connect_slots() {
    std::vector<TapeId> still_open;
    for (std::size_t slot = 0; slot < open_.size(); ++slot) {
      if (const auto own = own_tapes_.extract(open_[slot])) {
        segment_.network.inputs.push_back(own.mapped());
        segment_.slots_read.push_back(slot);
      }
      if (readers_left_[open_[slot]] > 0) {
        segment_.slots_kept.push_back(slot);
        still_open.push_back(open_[slot]);
      }
    }
    for (const auto& [original, own] : own_tapes_) {
      if (readers_left_[original] > 0) {
        segment_.network.outputs.push_back(own);
        still_open.push_back(original);
      }
    }
    open_ = std::move(still_open);
  }

  const Network& whole_;
  const Iteration& iteration_;
  /// By slot.
  std::vector<TapeId> open_;
  std::vector<std::size_t> readers_left_;

  Segment segment_;
  /// By their numbers in the whole.
  std::map<TapeId, TapeId> own_tapes_;
};

}  // namespace

std::vector<Segment> compile(const Network& graph) {
  const Network whole = with_unique_names(with_an_actor(graph));
  const Iteration iteration = balance(whole);
  check_loops(whole, iteration);
  Cutter cutter(whole, iteration);
  std::vector<Segment> segments;
  for (const Share& share : partition(whole)) {
    segments.push_back(cutter.cut(share));
  }
  segments.back().is_last = true;
  return segments;
}

}  // namespace tagflow::detail::filters
