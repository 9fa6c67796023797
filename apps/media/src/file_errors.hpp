#pragma once

#include <tagflow/graph/error.hpp>

#include <concepts>
#include <filesystem>
#include <stdexcept>
#include <stop_token>

#include "file_descriptor.hpp"

namespace tagflow::media::detail {

using tagflow::detail::while_reading;
using tagflow::detail::while_writing;

/// As without `stop`, but throws CancelledError if the failure may be due to it.
auto while_reading(const std::filesystem::path& path, const std::stop_token& stop,
                   const std::invocable auto& action) {
  try {
    return while_reading(path, action);
  } catch (const std::runtime_error&) {
    if (stop.stop_requested()) {
      throw CancelledError();
    }
    throw;
  }
}

}  // namespace tagflow::media::detail
