#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <vector>

#include "trace/reports/reports.hpp"

namespace tagflow::trace {
namespace {

/// The line that the run's own report has for one of its parts.
template <class Part>
std::string report_line(std::vector<Part> Report::* list, const Part& part) {
  Report report;
  (report.*list).push_back(part);
  return "  " + describe_timing(report);
}

template <class Thing, class Spell>
std::string ranking_line(const char* heading, const Ranking<Thing>& ranking, Spell spell) {
  std::vector<std::string> clauses;
  for (const auto& [thing, count] : ranking) {
    clauses.push_back(fmt::format("{} {}", count, printable(spell(thing))));
  }
  return clauses.empty() ? "" : fmt::format("    {}: {}\n", heading, fmt::join(clauses, ", "));
}

std::string stream_lines(const TracedRun& run, const StreamTiming& stream) {
  const NodeRecord& head = run.setup.nodes[stream.head];
  const auto mostly = [&run](const Delay& delay) { return "mostly " + spell_delay(run, delay); };
  const auto before = [&run](NodeId node) { return "before " + quoted_name(run, node); };
  return report_line(&Report::live, stream.report) +
         fmt::format("    deadline: {}, {}\n", spell_time(head.deadline),
                     name_of(head.strictness)) +
         ranking_line("late or expired", stream.delays, mostly) +
         ranking_line("expired", stream.expired_before, before);
}

std::string under_heading(const char* heading, const std::string& lines) {
  return lines.empty() ? "" : fmt::format("\n{}\n{}", heading, lines);
}

}  // namespace

std::string timing_text(const TracedRun& run, const Timing& timing) {
  std::string streams;
  for (const StreamTiming& stream : timing.streams) {
    streams += stream_lines(run, stream);
  }
  std::string races;
  for (const auto& [race, report] : timing.races) {
    races += report_line(&Report::deadlines, report);
    races += fmt::format("    budget: {}\n", spell_time(run.setup.nodes[race].budget));
  }
  std::string groups;
  for (const GroupReport& group : timing.groups) {
    groups += report_line(&Report::groups, group);
  }
  return under_heading("Live streams, with latencies from capture", streams) +
         under_heading("Deadlines with a fallback", races) + under_heading("Shares", groups);
}

}  // namespace tagflow::trace
