#pragma once

#include <tagflow/interpreter/report.hpp>

#include "dataflow/layout.hpp"
#include "protocol/messages.hpp"

namespace tagflow::detail {

Report make_report(const Layout& layout, const Totals& totals, Clock::duration elapsed);

}  // namespace tagflow::detail
