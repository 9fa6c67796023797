#pragma once

#include <tagflow/interpreter/report.hpp>

#include "deadlines/latencies.hpp"
#include "trace/format.hpp"

namespace tagflow::detail {

// Each counts one incident, if it is of a kind that the report is about.
void count_fate(IncidentKind kind, LiveReport& report);
void count_result(IncidentKind kind, DeadlineReport& report);

LiveReport with_latencies(LiveReport report, const Latencies& latencies);

}  // namespace tagflow::detail
