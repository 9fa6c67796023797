#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "trace/analysis/summary.hpp"
#include "trace/model/traced_run.hpp"
#include "trace/reports/device_reports.hpp"
#include "trace/reports/text.hpp"

namespace tagflow::trace {

std::string summary_text(const TracedRun& run, const Summary& summary);
Json summary_json(const TracedRun& run, const Summary& summary);

/// The parts of those about live streams, races and groups. The text is empty if the run has none.
std::string timing_text(const TracedRun& run, const Timing& timing);
Json timing_json(const TracedRun& run, const Timing& timing);

/// What became of an age in one live stream or race.
struct Fate {
  Incident incident{};
  /// It says nothing unless the age was late or has expired.
  Miss miss{};
};

std::vector<Fate> fates_of_age(const TracedRun& run, const Causes& causes, Age age);
/// One sentence, which quotes names as they are.
std::string spell_fate(const TracedRun& run, const Fate& fate);
Json fate_json(const TracedRun& run, const Fate& fate);

/// The way of one age. Of several streams, it is the one whose age took longest. Throws Error if
/// the run has no such age.
struct AgeJourney {
  Age age = 0;
  /// If not, the path leads to where the age expired, or else to its last firing.
  bool has_reached_sink = false;
  /// It has no steps if the age was dropped at its source, or its slot was missed.
  Path path{};
  std::vector<Fate> fates{};
  std::vector<FoldedCommands> device_work{};
};

AgeJourney follow_age(const TracedRun& run, Age age);
std::string journey_text(const TracedRun& run, const AgeJourney& journey);
Json journey_json(const TracedRun& run, const AgeJourney& journey);

/// A run and what has been found about it.
struct Summarised {
  const TracedRun& run;
  const Summary& summary;
};

/// Nodes are matched by name.
std::string comparison_text(const Summarised& before, const Summarised& after);
Json comparison_json(const Summarised& before, const Summarised& after);

/// Chrome's trace events, which Perfetto reads.
void write_chrome_events(const TracedRun& run, std::ostream& stream);

// Shared by the reports.

/// "finished", "cancelled", "failed", "stalled" or "unfinished".
std::string_view state_of(const TracedRun& run);

std::uint64_t lost_events(const TracedRun& run);

/// As in `compute 8.00 ms (80%), queue ...`.
std::string spell_split(const TimeSplit& split);
Json split_json(const TimeSplit& split);

Json delay_json(const TracedRun& run, const Delay& delay);

/// Which firing it is, where and when.
Json firing_json(const TracedRun& run, FiringId firing);

}  // namespace tagflow::trace
