#pragma once

#include <string>

#include "dataflow/layout.hpp"
#include "protocol/messages.hpp"
#include "trace/records.hpp"

namespace tagflow::detail {

/// The graph and the cluster. What only a real process knows is left for the caller to add.
RunRecord record_run(const Layout& layout, TraceTime start);

EndRecord record_end(const Layout& layout, const Outcome& outcome, TraceTime end);

/// The table that the `stats` option asks for.
std::string spell_stats(const Layout& layout, const Totals& totals);

}  // namespace tagflow::detail
