#pragma once

#include "trace/analysis/summary.hpp"
#include "trace/model/traced_run.hpp"
#include "trace/reports/text.hpp"
#include "trace/view/layout.hpp"

namespace tagflow::trace {

/// All that the page shows and that does not grow with the run's length.
Json page_facts(const TracedRun& run, const Summary& summary, const Layout& layout);

}  // namespace tagflow::trace
