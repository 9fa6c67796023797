#include <fmt/core.h>

#include "trace/reports/reports.hpp"

namespace tagflow::trace {
namespace {

std::string spell_overrun(const TracedRun& run, const Fate& fate) {
  const NodeRecord& head = run.setup.nodes[fate.incident.node];
  const Miss& miss = fate.miss;
  const std::string cause = miss.delay
                                ? fmt::format(", and it had spent {} {}", spell_time(miss.delayed),
                                              spell_delay(run, *miss.delay))
                                : "";
  return fmt::format(
      "its {} deadline of {} passed{}{}", name_of(head.strictness), spell_time(head.deadline),
      miss.expired_before ? " before " + quoted_name(run, *miss.expired_before) : "", cause);
}

}  // namespace

std::vector<Fate> fates_of_age(const TracedRun& run, const Causes& causes, Age age) {
  const std::vector<Miss> misses = explain_misses(run, causes);
  std::vector<Fate> fates;
  for (std::size_t place = 0; place < run.incidents.size(); ++place) {
    const Incident& incident = run.incidents[place];
    // Each part of an expired age may be skipped, and its Miss has the first.
    if (incident.age == age && incident.kind != IncidentKind::skipped) {
      const Miss* miss = find_miss(misses, place);
      fates.push_back({incident, miss != nullptr ? *miss : Miss()});
    }
  }
  return fates;
}

std::string spell_fate(const TracedRun& run, const Fate& fate) {
  const Incident& incident = fate.incident;
  const auto sentence = [&](fmt::format_string<std::string, Age, std::string, std::string> words,
                            std::string detail = "") {
    return fmt::format(words, quoted_name(run, incident.node), Age{incident.age},
                       spell_time(incident.end - incident.start), std::move(detail));
  };
  switch (incident.kind) {
    case IncidentKind::in_time:
      return sentence("{} delivered age {} in time, {} after its capture.");
    case IncidentKind::late:
      return sentence("{} delivered age {} late, {} after its capture: {}.",
                      spell_overrun(run, fate));
    case IncidentKind::no_credit:
      return sentence("{} dropped age {}: the window was full when it came.");
    case IncidentKind::no_time:
      return sentence(
          "{} dropped age {}: it could not have finished in time, so it was not begun.");
    case IncidentKind::no_slot:
      return sentence("{} dropped an item in slot {}, which was over or had one already.");
    case IncidentKind::expired:
      return sentence("{0} dropped age {1} on its way: {3}.", spell_overrun(run, fate));
    case IncidentKind::missed_slot:
      return sentence("{} missed slot {}: no item came in its {}.");
    case IncidentKind::skipped:
      return sentence("{} skipped age {}, {} after its deadline.");
    case IncidentKind::failed:
      return sentence("{} failed age {}, {} after its capture: its hard deadline had passed.");
    case IncidentKind::best:
      return sentence("{} gave its best result for age {}, after {}.");
    case IncidentKind::best_late:
      return sentence("{} gave its fallback for age {}, after {}: the best result was late.");
    case IncidentKind::best_untried:
      return sentence(
          "{} gave its fallback for age {}, after {}: there was no time to try the best.");
  }
  return {};
}

Json fate_json(const TracedRun& run, const Fate& fate) {
  const auto& [incident, miss] = fate;
  Json delay;
  if (miss.delay) {
    delay = delay_json(run, *miss.delay);
    delay["seconds"] = seconds(miss.delayed);
  }
  return {{"kind", name_of(incident.kind)},
          {"node", run.setup.nodes[incident.node].name},
          {"start_seconds", seconds(incident.start)},
          {"seconds", seconds(incident.end - incident.start)},
          {"delay", delay},
          {"expired_before",
           miss.expired_before ? Json(run.setup.nodes[*miss.expired_before].name) : Json()}};
}

}  // namespace tagflow::trace
