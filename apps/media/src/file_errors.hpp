#pragma once

#include <fmt/core.h>

#include <concepts>
#include <filesystem>
#include <stdexcept>
#include <string>

#include "file_descriptor.hpp"

namespace tagflow::media::detail {

inline std::string input_name(const std::filesystem::path& path) {
  return is_standard_stream(path) ? "standard input" : '"' + path.string() + '"';
}

/// Calls `action`, and says which file any failure is about.
auto reading(const std::filesystem::path& path, const std::invocable auto& action) {
  try {
    return action();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot read {}: {}", input_name(path), error.what()));
  }
}

void writing(const std::filesystem::path& path, const std::invocable auto& action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    const std::string name =
        is_standard_stream(path) ? "standard output" : '"' + path.string() + '"';
    throw std::runtime_error(fmt::format("cannot write {}: {}", name, error.what()));
  }
}

}  // namespace tagflow::media::detail
