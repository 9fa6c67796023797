#pragma once

#include <iosfwd>

#include "trace/analysis/summary.hpp"
#include "trace/model/traced_run.hpp"

namespace tagflow::trace {

/// Writes all that grows with a run's length, as script elements that page/model/run.js reads. Each
/// is one column of a table, in base64, and its numbers are as narrow as the largest allows.
void write_page_tables(const TracedRun& run, const Summary& summary, std::ostream& page);

}  // namespace tagflow::trace
