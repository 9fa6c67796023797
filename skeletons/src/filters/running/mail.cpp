#include "filters/running/mail.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <stdexcept>
#include <utility>

namespace tagflow::detail::filters {
namespace {

/// A sender that pushes nothing, or a receiver that cannot fire, lets them pile up.
constexpr std::size_t most_letters_waiting = 4'000'000;

/// Going downstream, only what comes from the sender limits the receiver.
TapeCounts counts_at_start(const Network& network, const Teleport& teleport) {
  TapeCounts items(network.tapes.size(), teleport.goes_upstream ? 0 : endless);
  items[network.actors[teleport.sender].outputs.front().tape] = 0;
  for (const ActorId actor : teleport.between) {
    for (const Connection& output : network.actors[actor].outputs) {
      items[output.tape] = 0;
    }
  }
  return items;
}

template <class Actors, class Step>
void repeat_until_still(const Network& network, Actors&& actors, Step step, TapeCounts& items) {
  for (bool has_moved = true; std::exchange(has_moved, false);) {
    for (const ActorId actor : actors) {
      has_moved = step(network.actors[actor], items) || has_moved;
    }
  }
}

}  // namespace

Mail::Mail(const Segment& segment) : network_(segment.network) {
  for (const Teleport& teleport : segment.teleports) {
    Route& route = routes_.emplace_back(&teleport, counts_at_start(network_, teleport));
    if (teleport.goes_upstream) {
      route.limit = due_upstream(route, 0);
    }
  }
}

void Mail::post(ActorId sender, const Message& message) {
  for (Route& route : routes_) {
    if (route.teleport->sender == sender && route.teleport->portal == message.portal) {
      const Count due = route.teleport->goes_upstream ? due_upstream(route, message.firing)
                                                      : due_downstream(route, message);
      route.letters.push_back({due, ++letters_posted_, message.content});
    }
    if (route.letters.size() > most_letters_waiting) {
      throw std::length_error(fmt::format(
          R"(over {} of its messages to "{}" wait for "{}" to fire)", most_letters_waiting,
          *route.teleport->portal, network_.actors[route.teleport->receiver].name));
    }
  }
}

void Mail::note_progress(ActorId sender, Count firings) {
  for (Route& route : routes_) {
    if (route.teleport->sender == sender && route.teleport->goes_upstream) {
      route.limit = due_upstream(route, firings);
    }
  }
}

Count Mail::deliver(ActorId receiver, Count firing, void* function) {
  if (awaited_by(receiver, firing)) {
    return firing;
  }
  while (Route* route = first_due(receiver, firing)) {
    handler_of(*route).call(function, route->letters.front().content.get());
    route->letters.pop_front();
  }
  Count stop = endless;
  for (const Route& route : routes_) {
    if (route.teleport->receiver == receiver) {
      stop = std::min(
          {stop, route.limit, route.letters.empty() ? endless : route.letters.front().due});
    }
  }
  return stop;
}

void Mail::save(ParcelWriter& writer) const {
  writer(letters_posted_);
  for (const Route& route : routes_) {
    // Without the counts, a resumed run would go through its loops from the stream's start again.
    for (const Count items : route.items) {
      writer(items);
    }
    writer(route.limit);
    writer.write_count(route.letters.size());
    for (const Letter& letter : route.letters) {
      writer(letter.due, letter.number);
      handler_of(route).save(writer, letter.content.get());
    }
  }
}

void Mail::restore(ParcelReader& reader) {
  reader(letters_posted_);
  for (Route& route : routes_) {
    for (Count& items : route.items) {
      reader(items);
    }
    reader(route.limit);
    route.letters.resize(reader.read_count());
    for (Letter& letter : route.letters) {
      reader(letter.due, letter.number);
      letter.content = handler_of(route).load(reader);
    }
  }
}

const Handler& Mail::handler_of(const Route& route) const {
  return network_.actors[route.teleport->receiver].code->handlers[route.teleport->handler];
}

/// When different senders have fired depends on how the input was cut, so that must not count.
Mail::Route* Mail::first_due(ActorId receiver, Count firing) {
  const auto order = [](const Route& route) {
    return std::pair(route.teleport->sender, route.letters.front().number);
  };
  Route* first = nullptr;
  for (Route& route : routes_) {
    const bool is_due = route.teleport->receiver == receiver && !route.letters.empty() &&
                        route.letters.front().due <= firing;
    if (is_due && (first == nullptr || order(route) < order(*first))) {
      first = &route;
    }
  }
  return first;
}

std::optional<ActorId> Mail::awaited_by(ActorId receiver, Count firing) const {
  const auto holding = std::ranges::find_if(routes_, [&](const Route& route) {
    return route.teleport->receiver == receiver && route.limit <= firing;
  });
  return holding == routes_.end() ? std::nullopt : std::optional(holding->teleport->sender);
}

Count Mail::due_upstream(Route& route, Count firing) const {
  const Teleport& teleport = *route.teleport;
  const Connection& input = network_.actors[teleport.sender].inputs.front();
  Count& needed = route.items[input.tape];
  needed = std::max(needed, window_after(input.flow, firing + teleport.latency + 1));
  repeat_until_still(network_, teleport.between | std::views::reverse, demand, route.items);
  return firings_needed(network_.actors[teleport.receiver], route.items);
}

Count Mail::due_downstream(Route& route, const Message& message) const {
  const Teleport& teleport = *route.teleport;
  const Connection& output = network_.actors[teleport.sender].outputs.front();
  route.items[output.tape] = is_dynamic(output.flow)
                                 ? message.position
                                 : items_after(output.flow, message.firing + teleport.latency);
  repeat_until_still(network_, teleport.between, supply, route.items);
  return firings_allowed(network_.actors[teleport.receiver], route.items);
}

}  // namespace tagflow::detail::filters
