#pragma once

#include "predict/machine_file.hpp"
#include "transport/transport.hpp"

namespace tagflow::predict {

/// Collective. Measures the job's ranks, the cores of rank 0's host, and the link from rank 0 to
/// the last rank. A job of one rank leaves the launch and the link at their defaults. It takes a
/// few seconds, and needs an idle machine.
MachineProfile calibrate(detail::Transport& transport);

}  // namespace tagflow::predict
