#pragma once

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/open_file.hpp>

#include <concepts>
#include <filesystem>
#include <stdexcept>

namespace tagflow::dsp {

/// Calls `action`, and says which file any failure is about.
auto reading(const std::filesystem::path& path, const std::invocable auto& action) {
  try {
    return action();
  } catch (const CancelledError&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("cannot read {}: {}", detail::input_name(path), error.what()));
  }
}

}  // namespace tagflow::dsp
