#pragma once

#include "bench/setting.hpp"
#include "bench/sheet.hpp"

// Each is collective, and runs on two ranks.

namespace tagflow::bench {

/// The latency of tagflow-vision's live commands, and what they get done when overloaded.
void bench_live(const Setting& setting, Sheet& sheet);

/// What groups with shares get, also when one rank is slower.
void bench_shares(const Setting& setting, Sheet& sheet);

}  // namespace tagflow::bench
