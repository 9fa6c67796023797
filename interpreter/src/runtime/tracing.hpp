#pragma once

#include <memory>
#include <optional>
#include <string>

#include "dataflow/recorder.hpp"
#include "runtime/settings.hpp"
#include "trace/trace_clock.hpp"
#include "trace/trace_file.hpp"
#include "transport/transport.hpp"

namespace tagflow::detail {

/// A runtime's part in the `trace` and `stats` options.
class Tracing {
 public:
  /// Collective, if there is a trace: the ranks set their clocks by rank 0's.
  Tracing(const Settings& settings, Transport& transport);
  Tracing(const Tracing&) = delete;
  Tracing& operator=(const Tracing&) = delete;
  ~Tracing();

  /// What a run that starts now is to record. On rank 0 it begins the run's part of the file, or if
  /// that cannot be opened, sets `refused`. One thread at a time.
  TraceSetting begin_run(const Layout& layout, std::optional<Failure>& refused);

 private:
  RunTrace write_beginning(const Layout& layout, const std::string& path);

  const Settings& settings_;
  std::unique_ptr<TraceClock> clock_;
  std::shared_ptr<TraceFile> file_;
};

/// On rank 0, prints the run's table, and returns when the file holds all of the run.
void end_traced_run(const TraceSetting& setting, const Layout& layout, const Outcome& outcome);

}  // namespace tagflow::detail
