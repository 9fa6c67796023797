#pragma once

#include <ostream>
#include <string>

#include "trace/analysis/summary.hpp"
#include "trace/model/traced_run.hpp"
#include "trace/reports/text.hpp"

namespace tagflow::trace {

std::string summary_text(const TracedRun& run, const Summary& summary);
Json summary_json(const TracedRun& run, const Summary& summary);

/// The way of one age. Of several streams, it is the one whose age took longest. Throws Error if
/// the run has no such age.
struct AgeJourney {
  Age age = 0;
  /// If not, the path leads to the last firing of the age.
  bool has_reached_sink = false;
  Path path{};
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

/// Which firing it is, where and when.
Json firing_json(const TracedRun& run, FiringId firing);

}  // namespace tagflow::trace
