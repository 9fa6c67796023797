#include "trace/analysis/misses.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <utility>

#include "trace/analysis/path.hpp"

namespace tagflow::trace {
namespace {

bool is_miss(const Incident& incident) {
  return incident.kind == IncidentKind::late || incident.kind == IncidentKind::expired;
}

/// What the trace has under one age, in any stream.
struct AgeEvents {
  std::vector<FiringId> firings;
  /// By end.
  std::vector<const Incident*> incidents;
};

std::map<Age, AgeEvents> events_of_missed_ages(const TracedRun& run) {
  std::map<Age, AgeEvents> ages;
  for (const Incident& incident : run.incidents) {
    if (is_miss(incident)) {
      ages.try_emplace(incident.age);
    }
  }
  for (const Incident& incident : run.incidents) {
    if (const auto age = ages.find(incident.age); age != ages.end()) {
      age->second.incidents.push_back(&incident);
    }
  }
  for (FiringId firing = 0; firing < run.firings.size() && !ages.empty(); ++firing) {
    const Call& call = run.firings[firing];
    if (const auto age = ages.find(call.age); age != ages.end() && has_tag(call)) {
      age->second.firings.push_back(firing);
    }
  }
  return ages;
}

/// Looks into one age that was late or has expired.
class Inquest {
 public:
  Inquest(const TracedRun& run, const Causes& causes, const Incident& fate, const AgeEvents& events)
      : run_(run),
        causes_(causes),
        fate_(fate),
        events_(events),
        stream_(run.structure.nodes[fate.node].output_stream) {}

  void explain(Miss& miss) {
    const Incident* skip = fate_.kind == IncidentKind::expired ? first_skip() : nullptr;
    miss.last = skip != nullptr ? skipped_firing(*skip) : last_reading();
    if (miss.last == no_firing) {
      return;
    }
    if (fate_.kind == IncidentKind::expired) {
      miss.expired_before = run_.firings[miss.last].node;
    }
    for (const PathStep& step : find_journey(run_, causes_, miss.last).steps) {
      add_step(step);
    }
    for (const auto& [delay, time] : times_) {
      if (time > miss.delayed) {
        miss.delay = delay;
        miss.delayed = time;
      }
    }
  }

 private:
  bool is_on_stream(NodeId node) const {
    return std::ranges::any_of(run_.setup.nodes[node].inputs, [this](const auto& input) {
      return run_.structure.nodes[input.producer.node].output_stream == stream_;
    });
  }

  const Incident* first_skip() const {
    const auto skip = std::ranges::find_if(events_.incidents, [this](const Incident* incident) {
      return incident->kind == IncidentKind::skipped && is_on_stream(incident->node);
    });
    return skip != events_.incidents.end() ? *skip : nullptr;
  }

  /// An incident names no firing, and takes its time from another reading of the clock.
  template <class Test>
  FiringId firing_that_ends_near(Time time, Test is_wanted_node) const {
    const auto distance = [&](FiringId firing) {
      return std::abs(run_.firings[firing].end - time);
    };
    FiringId nearest = no_firing;
    for (const FiringId firing : events_.firings) {
      if (is_wanted_node(run_.firings[firing].node) &&
          (nearest == no_firing || distance(firing) < distance(nearest))) {
        nearest = firing;
      }
    }
    return nearest;
  }

  FiringId skipped_firing(const Incident& skip) const {
    return firing_that_ends_near(skip.end, [&skip](NodeId node) { return node == skip.node; });
  }

  FiringId last_reading() const {
    return firing_that_ends_near(fate_.end, [this](NodeId node) {
      const std::vector<detail::Port>& readers = run_.structure.streams[stream_].readers;
      return std::ranges::count(readers, node, &detail::Port::node) > 0;
    });
  }

  void add_step(const PathStep& step) {
    const Call& call = run_.firings[step.firing];
    if (is_source(run_.setup.nodes[call.node])) {
      add_source(step.firing);
      return;
    }
    const Time held =
        std::clamp<Time>(held_until_ - (call.end - total(step.split)), 0, step.split.queue);
    times_[{Delay::Kind::race, race_}] += held;
    times_[{Delay::Kind::queue}] += step.split.queue - held;
    times_[{Delay::Kind::network}] += step.split.network;
    times_[{Delay::Kind::order, call.node}] += step.split.order;
    times_[{Delay::Kind::compute, call.node}] += step.split.compute;
    note_race(call);
  }

  /// A paced item counts from when its call was due, and any other from the end of that call.
  void add_source(FiringId firing) {
    const Call& call = run_.firings[firing];
    const Time captured = std::min(fate_.start, call.end);
    const Time start = std::max(call.start, captured);
    const FiringId before = causes_.predecessor(firing);
    const Time in_turn =
        before != no_firing ? std::clamp(run_.firings[before].end, captured, start) : captured;
    times_[{Delay::Kind::order, call.node}] += in_turn - captured;
    times_[{Delay::Kind::queue}] += start - in_turn;
    times_[{Delay::Kind::compute, call.node}] += call.end - start;
  }

  /// A fallback starts late and its result is kept back, which would both look like a queue.
  void note_race(const Call& call) {
    if (!is_race(run_.setup.nodes[call.node])) {
      return;
    }
    const auto result = std::ranges::find_if(events_.incidents, [&call](const Incident* incident) {
      return incident->kind == IncidentKind::best_late && incident->node == call.node &&
             incident->end >= call.end;
    });
    if (result != events_.incidents.end() && (*result)->end > held_until_) {
      race_ = call.node;
      held_until_ = (*result)->end;
    }
  }

  const TracedRun& run_;
  const Causes& causes_;
  const Incident& fate_;
  const AgeEvents& events_;
  detail::StreamId stream_;
  std::map<Delay, Time> times_;
  /// The last race on the journey so far whose best was late, and when it gave up on that.
  NodeId race_ = 0;
  Time held_until_ = 0;
};

}  // namespace

std::string_view name_of(Delay::Kind kind) {
  constexpr std::array names{"compute", "queue", "network", "order", "race"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string spell_delay(const TracedRun& run, const Delay& delay) {
  constexpr std::array phrases{"in ", "in the queue", "between ranks", "behind earlier ages at ",
                               "waiting for the best result of "};
  return phrases.at(static_cast<std::size_t>(delay.kind)) +
         (delay.node ? quoted_name(run, *delay.node) : "");
}

std::vector<Miss> explain_misses(const TracedRun& run, const Causes& causes) {
  const std::map<Age, AgeEvents> ages = events_of_missed_ages(run);
  std::vector<Miss> misses;
  for (std::size_t place = 0; place < run.incidents.size(); ++place) {
    if (const Incident& fate = run.incidents[place]; is_miss(fate)) {
      misses.push_back({.incident = place});
      Inquest(run, causes, fate, ages.at(fate.age)).explain(misses.back());
    }
  }
  return misses;
}

const Miss* find_miss(const std::vector<Miss>& misses, std::size_t incident) {
  const auto miss = std::ranges::lower_bound(misses, incident, {}, &Miss::incident);
  return miss != misses.end() && miss->incident == incident ? &*miss : nullptr;
}

}  // namespace tagflow::trace
