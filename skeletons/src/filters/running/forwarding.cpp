#include "filters/running/forwarding.hpp"

#include <algorithm>

namespace tagflow::detail::filters {
namespace {

struct Firings {
  Count first = 0;
  Count end = 0;
};

/// Calls `copy(branch position, trunk position, length, count)` for the runs of items that these
/// firings of a round-robin move on one branch: part of a turn, whole turns, and part of one.
template <class Copy>
void for_each_run(const Flow& branch, Firings firings, Copy copy) {
  const Count end = items_after(branch, firings.end);
  for (Count position = items_after(branch, firings.first); position < end;) {
    const Count into_turn = branch.weight == 1 ? 0 : position % branch.weight;
    const Count length = std::min(branch.weight - into_turn, end - position);
    const Count count = length == branch.weight ? (end - position) / length : 1;
    copy(position, firing_of(branch, position), length, count);
    position += length * count;
  }
}

void split(const Actor& actor, Firings firings, std::span<Tape> tapes) {
  const Tape& trunk = tapes[actor.inputs.front().tape];
  for (const auto& [tape, flow] : actor.outputs) {
    Tape& branch = tapes[tape];
    for_each_run(flow, firings, [&](Count /*position*/, Count from, Count length, Count count) {
      trunk.type().copy(trunk.at(from), branch.make_room(length * count).data(),
                        {length, count, flow.period, length});
      branch.extend(length * count);
    });
  }
}

void join(const Actor& actor, Firings firings, std::span<Tape> tapes) {
  Tape& trunk = tapes[actor.outputs.front().tape];
  std::byte* room = trunk.make_room(firings.end - firings.first).data();
  for (const auto& [tape, flow] : actor.inputs) {
    const Tape& branch = tapes[tape];
    for_each_run(flow, firings, [&](Count from, Count to, Count length, Count count) {
      trunk.type().copy(branch.at(from), room + ((to - firings.first) * trunk.type().size),
                        {length, count, length, flow.period});
    });
  }
  trunk.extend(firings.end - firings.first);
}

void delay(const Actor& actor, Firings firings, std::span<Tape> tapes) {
  const auto& [tape, flow] = actor.inputs.front();
  Tape& output = tapes[actor.outputs.front().tape];
  if (firings.first == 0) {
    output.append_copies(actor.first.data, actor.first.size);
  }
  const Count first = items_after(flow, firings.first);
  if (const Count end = items_after(flow, firings.end); end > first) {
    output.append_copies(tapes[tape].at(first), end - first);
  }
}

}  // namespace

Count forward(const Actor& actor, Count firings, std::span<Tape> tapes) {
  Count allowed = endless;
  for (const Connection& input : actor.inputs) {
    allowed = std::min(allowed, firings_within(input.flow, tapes[input.tape].end()));
  }
  if (allowed <= firings) {
    return firings;
  }
  if (actor.inputs.front().flow.initial) {
    delay(actor, {firings, allowed}, tapes);
  } else if (actor.inputs.size() > 1) {
    join(actor, {firings, allowed}, tapes);
  } else {
    split(actor, {firings, allowed}, tapes);
  }
  return allowed;
}

}  // namespace tagflow::detail::filters
