#pragma once

#include <chrono>
#include <functional>

namespace tagflow::detail {

using Clock = std::chrono::steady_clock;

/// Tells the time, which in the simulator is not the wall's.
using TimeSource = std::function<Clock::time_point()>;

}  // namespace tagflow::detail
