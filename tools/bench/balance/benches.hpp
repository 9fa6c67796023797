#pragma once

#include "bench/setting.hpp"
#include "bench/sheet.hpp"

namespace tagflow::bench {

/// Collective. How much of two ranks' capacity each kind of program uses, and what an idle rank
/// costs.
void bench_balance(const Setting& setting, Sheet& sheet);

/// How the protocol scales, in the simulator. Its figures do not depend on this machine.
void bench_scale(const Setting& setting, Sheet& sheet);

}  // namespace tagflow::bench
