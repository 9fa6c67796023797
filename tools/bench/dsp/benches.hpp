#pragma once

#include "bench/setting.hpp"
#include "bench/sheet.hpp"

namespace tagflow::bench {

/// Each filter graph against its plain loop, and on two cores against one.
void bench_graphs(const Setting& setting, Sheet& sheet);

/// What one call of a small module costs.
void bench_module_calls(const Setting& setting, Sheet& sheet);

}  // namespace tagflow::bench
