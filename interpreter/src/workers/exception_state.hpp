#pragma once

#include <exception>

namespace tagflow::detail {

/// If so, this fiber must not be suspended. The C++ runtime keeps exceptions in flight by thread,
/// so two fibers would mix theirs up.
inline bool is_handling_exception() {
  return std::uncaught_exceptions() > 0 || std::current_exception() != nullptr;
}

}  // namespace tagflow::detail
