#include "runtime/tracing.hpp"

#include <cereal/types/vector.hpp>
#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "text/standard_streams.hpp"
#include "trace/process_facts.hpp"
#include "trace/run_records.hpp"
#include "transport/launcher.hpp"

namespace tagflow::detail {
namespace {

/// What to add to this rank's clock. No rank leaves an exchange before all have entered it, which
/// bounds the difference from both sides.
TraceTime distance_to_rank_0(const TraceClock& clock, Transport& transport) {
  constexpr std::size_t rounds = 16;
  std::vector<TraceTime> own;
  for (std::size_t round = 0; round <= rounds; ++round) {
    own.push_back(clock.now());
    exchange(transport, true);
  }
  const std::vector<TraceTime> leading =
      detail::exchange(transport, transport.rank() == 0 ? own : std::vector<TraceTime>()).front();
  TraceTime least = INT64_MIN;
  TraceTime most = INT64_MAX;
  for (std::size_t round = 0; round < rounds; ++round) {
    least = std::max(least, leading[round] - own[round + 1]);
    most = std::min(most, leading[round + 1] - own[round]);
  }
  return transport.rank() == 0 ? 0 : std::midpoint(least, most);
}

}  // namespace

Tracing::Tracing(const Settings& settings, Transport& transport) : settings_(settings) {
  if (settings.trace_file || settings.stats) {
    clock_ = std::make_unique<TraceClock>();
  }
  if (settings.trace_file && transport.ranks() > 1) {
    clock_->shift(distance_to_rank_0(*clock_, transport));
  }
}

Tracing::~Tracing() {
  if (file_) {
    file_->append(0, text_block(BlockKind::exit, to_json_text(ExitRecord{process_seconds()})));
    file_->flush();
  }
}

TraceSetting Tracing::begin_run(const Layout& layout, std::optional<Failure>& refused) {
  TraceSetting setting{.clock = clock_.get(),
                       .keeps_events = settings_.trace_file.has_value(),
                       .keeps_totals = settings_.stats};
  try {
    if (settings_.trace_file && layout.rank() == coordinator_rank) {
      setting.destination = write_beginning(layout, *settings_.trace_file);
    }
  } catch (const Error& error) {
    refused = refusal(error.what());
  }
  return setting;
}

RunTrace Tracing::write_beginning(const Layout& layout, const std::string& path) {
  if (!file_) {
    file_ = TraceFile::open(path, [](const std::string& text) { tell_user("warning: " + text); });
  }
  RunRecord record = record_run(layout, clock_->now());
  record.program = program_name();
  record.process_seconds = process_seconds();
  record.launched = find_launch().has_value();
  for (std::size_t rank = 0; rank < record.ranks.size(); ++rank) {
    record.ranks[rank].cores = settings_.cores[rank].numbers;
    record.ranks[rank].host_cores = settings_.cores[rank].online;
  }
  const std::uint32_t run = file_->next_run();
  file_->append(run, text_block(BlockKind::run, to_json_text(record)));
  if (run == 0) {
    // The very first kernel may kill the job, and a file without a run does not open.
    file_->flush();
  }
  return {file_, run};
}

void end_traced_run(const TraceSetting& setting, const Layout& layout, const Outcome& outcome) {
  if (const std::optional<RunTrace>& destination = setting.destination) {
    const EndRecord record = record_end(layout, outcome, setting.clock->now());
    destination->file->append(destination->run, text_block(BlockKind::end, to_json_text(record)));
    destination->file->flush();
  }
  if (layout.rank() == coordinator_rank && !outcome.totals.times.empty()) {
    write_to_standard_error(spell_stats(layout, outcome.totals));
  }
}

}  // namespace tagflow::detail
