#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <utility>

#include "trace/reports/reports.hpp"

namespace tagflow::trace {
namespace {

FiringId slowest_delivery(const TracedRun& run, const Causes& causes, Age age) {
  Passage slowest{.end = -1};
  for (const Passage& passage : find_passages(run, causes)) {
    if (passage.age == age && passage.end - passage.start > slowest.end - slowest.start) {
      slowest = passage;
    }
  }
  return slowest.last;
}

FiringId last_firing_of(const TracedRun& run, Age age) {
  // The loser of a race may end after the sink.
  const auto lateness = [&run](const Call& call) {
    return std::pair(is_sink(run.setup.nodes[call.node]), call.end);
  };
  FiringId last = no_firing;
  for (FiringId firing = 0; firing < run.firings.size(); ++firing) {
    const Call& call = run.firings[firing];
    if (has_tag(call) && call.age == age &&
        (last == no_firing || lateness(call) >= lateness(run.firings[last]))) {
      last = firing;
    }
  }
  return last;
}

bool was_never_begun(const Fate& fate) {
  const IncidentKind kind = fate.incident.kind;
  return is_fate(kind) && !is_delivery(kind) && kind != IncidentKind::expired;
}

/// For an age that no sink has got. None if all that went through the graph was its gap.
FiringId end_of_way(const TracedRun& run, Age age, const std::vector<Fate>& fates) {
  for (const Fate& fate : fates) {
    if (fate.miss.expired_before) {
      return fate.miss.last;
    }
  }
  const bool is_mere_gap = !fates.empty() && std::ranges::all_of(fates, was_never_begun);
  return is_mere_gap ? no_firing : last_firing_of(run, age);
}

std::string time_or_dash(Time time) {
  return time > 0 ? spell_time(time) : "-";
}

std::vector<std::string> step_row(const TracedRun& run, const PathStep& step) {
  const Call& call = run.firings[step.firing];
  return {run.setup.nodes[call.node].name,
          spell_tag(run, step.firing),
          std::string(call.outcome == CallOutcome::returned ? label_of(run, step.firing)
                                                            : name_of(call.outcome)),
          std::to_string(rank_of(run, step.firing)),
          std::to_string(run.threads[call.thread].number),
          time_or_dash(step.split.network),
          time_or_dash(step.split.order),
          time_or_dash(step.split.queue),
          time_or_dash(step.split.compute)};
}

std::string way_text(const TracedRun& run, const AgeJourney& journey) {
  TableRows rows{
      {"node", "tag", "label", "rank", "worker", "network", "order", "queue", "compute"}};
  for (const PathStep& step : journey.path.steps) {
    rows.push_back(step_row(run, step));
    for (const Note& note : notes_of(run, step.firing)) {
      if (note.kind == NoteKind::span) {
        rows.push_back(
            {"  " + note.text, "", "", "", "", "", "", "", spell_time(note.end - note.start)});
      }
    }
  }
  const Time length = total(journey.path.split);
  return fmt::format(
      "Age {} took {} from {} into the run{}\n  {}\n\n{}", journey.age, spell_time(length),
      spell_time(run.firings[journey.path.steps.back().firing].end - length),
      journey.has_reached_sink ? "" : ", and has no whole way from a source to a sink",
      spell_split(journey.path.split), spell_table(rows, 3));
}

}  // namespace

AgeJourney follow_age(const TracedRun& run, Age age) {
  const Causes causes(run);
  std::vector<Fate> fates = fates_of_age(run, causes, age);
  const FiringId delivery = slowest_delivery(run, causes, age);
  const FiringId last = delivery != no_firing ? delivery : end_of_way(run, age, fates);
  if (last == no_firing && fates.empty()) {
    throw Error(fmt::format("run {} has no firing of age {}", run.number, age));
  }
  AgeJourney journey{age, delivery != no_firing, find_journey(run, causes, last), std::move(fates)};
  journey.device_work = device_work_of_age(run, age, journey.path);
  return journey;
}

std::string journey_text(const TracedRun& run, const AgeJourney& journey) {
  std::string text;
  for (const Fate& fate : journey.fates) {
    text += printable(spell_fate(run, fate)) + '\n';
  }
  if (journey.path.steps.empty()) {
    return text;
  }
  return text + (text.empty() ? "" : "\n") + way_text(run, journey) +
         device_work_text(run, journey.device_work);
}

Json journey_json(const TracedRun& run, const AgeJourney& journey) {
  Json incidents = Json::array();
  for (const Fate& fate : journey.fates) {
    incidents.push_back(fate_json(run, fate));
  }
  Json steps = Json::array();
  for (const PathStep& step : journey.path.steps) {
    steps.push_back(firing_json(run, step.firing));
    steps.back()["split"] = split_json(step.split);
  }
  return {{"age", journey.age},     {"reached_sink", journey.has_reached_sink},
          {"incidents", incidents}, {"split", split_json(journey.path.split)},
          {"steps", steps},         {"device_work", device_work_json(run, journey.device_work)}};
}

}  // namespace tagflow::trace
