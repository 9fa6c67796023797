#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "bench/setting.hpp"
#include "bench/sheet.hpp"

namespace tagflow::bench {

using Benchmark = std::function<void(const Setting&, Sheet&)>;

/// Starts this program on two ranks, with `--on-ranks name`, and adds what it finds to `sheet`.
void start_on_ranks(const std::string& name, const Setting& setting, Sheet& sheet);

/// Collective. What that program then does.
void run_on_ranks(const Benchmark& benchmark, const Setting& setting);

/// Collective. Rank 0's `rounds_for`.
std::uint64_t agreed_rounds_for(double seconds);

/// Collective. The seconds until the slower rank is done.
double time_ranks(const std::function<void()>& action);

}  // namespace tagflow::bench
