#pragma once

#include <tagflow/graph/error.hpp>

#include <memory>

namespace tagflow::detail::filters {

/// Why a tape will never get another item, or null.
using Fault = std::shared_ptr<ErrorOrigin>;

}  // namespace tagflow::detail::filters
