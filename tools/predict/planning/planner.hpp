#pragma once

#include <string>

#include "plan/plan.hpp"
#include "predict/machine_file.hpp"
#include "trace/model/traced_run.hpp"
#include "trace/reports/text.hpp"

namespace tagflow::predict {

/// Throws Error, naming a node, if the run's graph is not a static one.
detail::Plan make_plan(const trace::TracedRun& run, const MachineProfile& profile, Size size);

/// What each rank does, and the latencies.
std::string plan_text(const detail::Plan& plan);
trace::Json plan_json(const detail::Plan& plan);

}  // namespace tagflow::predict
