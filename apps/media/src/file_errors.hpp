#pragma once

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <concepts>
#include <filesystem>
#include <stdexcept>
#include <stop_token>
#include <string>

#include "file_descriptor.hpp"

namespace tagflow::media::detail {

/// Calls `action`, and says which file any failure is about.
auto reading(const std::filesystem::path& path, const std::invocable auto& action) {
  try {
    return action();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot read {}: {}", input_name(path), error.what()));
  }
}

/// The same, but throws CancelledError if the failure may be due to `stop`.
auto reading(const std::filesystem::path& path, const std::stop_token& stop,
             const std::invocable auto& action) {
  try {
    return reading(path, action);
  } catch (const std::runtime_error&) {
    if (stop.stop_requested()) {
      throw CancelledError();
    }
    throw;
  }
}

void writing(const std::filesystem::path& path, const std::invocable auto& action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    const std::string name = tagflow::detail::output_name(path);
    throw std::runtime_error(fmt::format("cannot write {}: {}", name, error.what()));
  }
}

}  // namespace tagflow::media::detail
