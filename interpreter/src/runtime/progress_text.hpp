#pragma once

#include <chrono>
#include <string>

#include "dataflow/advance.hpp"

namespace tagflow::detail {

using Seconds = std::chrono::duration<double>;

/// As in `412/1000 (41%), 350/s, 0:02 left`, or `412, 350/s` when the total is not known.
std::string describe_progress(const Advance& advance, Seconds elapsed);

/// The same behind a bar, if there is a total. It fits in 80 columns.
std::string draw_progress(const Advance& advance, Seconds elapsed);

}  // namespace tagflow::detail
