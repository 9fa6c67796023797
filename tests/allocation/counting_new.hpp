#pragma once

#include <cstdint>

namespace tagflow::testing {

/// How often this thread has called operator new.
std::uint64_t allocations_of_this_thread();

}  // namespace tagflow::testing
