#pragma once

#include "bench/setting.hpp"

namespace tagflow::bench {

/// Starts this program on two ranks, as `measure_balance`, and prints what that does.
void bench_balance(const Setting& setting);

/// How much of two ranks' capacity each kind of program uses, and what an idle rank costs.
void measure_balance(const Setting& setting);

/// How the protocol scales, in the simulator. Its figures do not depend on this machine.
void bench_scale(const Setting& setting);

}  // namespace tagflow::bench
