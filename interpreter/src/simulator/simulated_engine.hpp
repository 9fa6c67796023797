#pragma once

#include <memory>

#include "engine.hpp"
#include "simulator/machine.hpp"

namespace tagflow::detail {

/// Lets a Runtime run its programs in the simulator, with the caller as rank 0. Each run takes
/// place when it is waited for, has the machine to itself, and gets the next seed.
std::unique_ptr<Engine> make_simulated_engine(Machine machine);

}  // namespace tagflow::detail
