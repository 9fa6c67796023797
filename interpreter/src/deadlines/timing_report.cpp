#include "deadlines/timing_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "clock.hpp"
#include "text/spelling.hpp"

namespace tagflow {
namespace detail {
namespace {

std::uint64_t* counter_of_drops(IncidentKind kind, LiveReport::Drops& drops) {
  switch (kind) {
    case IncidentKind::no_credit:
      return &drops.no_credit;
    case IncidentKind::no_time:
      return &drops.no_time;
    case IncidentKind::no_slot:
      return &drops.no_slot;
    case IncidentKind::expired:
      return &drops.expired;
    default:
      return nullptr;
  }
}

std::string spell_latency(std::chrono::duration<double> time) {
  return spell_time(scaled(time, 1).count());
}

std::string spell_causes(const LiveReport::Drops& drops) {
  const std::array<std::pair<std::uint64_t, std::string_view>, 4> causes{{
      {drops.no_credit, "found the window full"},
      {drops.no_time, "could not have finished in time"},
      {drops.no_slot, "had no slot"},
      {drops.expired, "expired on the way"},
  }};
  std::vector<std::string> clauses;
  for (const auto& [count, cause] : causes) {
    if (count > 0) {
      clauses.push_back(fmt::format("{} {}", count, cause));
    }
  }
  return clauses.empty() ? "" : fmt::format(" ({})", fmt::join(clauses, ", "));
}

std::string describe_stream(const LiveReport& live) {
  std::string line = fmt::format("\"{}\": {} produced, {} delivered, {} of them late, {} dropped{}",
                                 printable(live.name), live.produced, live.delivered, live.late,
                                 live.dropped, spell_causes(live.drops));
  if (live.missed_slots > 0) {
    line += fmt::format("; {} slots missed", live.missed_slots);
  }
  if (live.delivered > 0) {
    line += fmt::format("; latency median {}, p99 {}, max {}", spell_latency(live.p50_latency),
                        spell_latency(live.p99_latency), spell_latency(live.max_latency));
  }
  return line + '\n';
}

std::string describe_race(const DeadlineReport& race) {
  const std::string causes = fmt::format(" ({} as the best was late, {} with no time to try it)",
                                         race.fallbacks - race.untried, race.untried);
  return fmt::format("\"{}\": {} best results, {} fallbacks{}\n", printable(race.name), race.best,
                     race.fallbacks, race.fallbacks > 0 ? causes : "");
}

std::string describe_group(const GroupReport& group) {
  return fmt::format("group \"{}\": required {:.1f}%, feasible {:.1f}%, obtained {:.1f}%\n",
                     printable(group.name), 100 * group.required, 100 * group.feasible,
                     100 * group.obtained);
}

}  // namespace

void count_fate(IncidentKind kind, LiveReport& report) {
  if (std::uint64_t* drops = counter_of_drops(kind, report.drops)) {
    ++*drops;
    ++report.dropped;
  }
  report.delivered += kind == IncidentKind::in_time || kind == IncidentKind::late ? 1 : 0;
  report.late += kind == IncidentKind::late ? 1 : 0;
  report.missed_slots += kind == IncidentKind::missed_slot ? 1 : 0;
}

void count_result(IncidentKind kind, DeadlineReport& report) {
  report.best += kind == IncidentKind::best ? 1 : 0;
  report.fallbacks += kind == IncidentKind::best_late || kind == IncidentKind::best_untried ? 1 : 0;
  report.untried += kind == IncidentKind::best_untried ? 1 : 0;
}

LiveReport with_latencies(LiveReport report, const Latencies& latencies) {
  report.p50_latency = latencies.quantile(0.5);
  report.p99_latency = latencies.quantile(0.99);
  report.max_latency = latencies.quantile(1);
  return report;
}

}  // namespace detail

std::string describe_timing(const Report& report) {
  std::string text;
  for (const LiveReport& live : report.live) {
    text += detail::describe_stream(live);
  }
  for (const DeadlineReport& race : report.deadlines) {
    text += detail::describe_race(race);
  }
  for (const GroupReport& group : report.groups) {
    text += detail::describe_group(group);
  }
  return text;
}

}  // namespace tagflow
