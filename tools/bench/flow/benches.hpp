#pragma once

#include "bench/setting.hpp"
#include "bench/sheet.hpp"

namespace tagflow::bench {

/// Flow-models against hand-written host programs; swap against copying; remap against none.
void bench_flow(const Setting& setting, Sheet& sheet);

}  // namespace tagflow::bench
