#pragma once

#include <cstdint>
#include <filesystem>

namespace tagflow::bench {

inline constexpr double usual_seconds = 2.5;

/// What every benchmark is given.
struct Setting {
  /// The folder of public videos and pictures.
  std::filesystem::path data = "../shared/data";
  /// An empty folder, which is removed afterwards.
  std::filesystem::path scratch;
  int rounds = 11;
  /// How long the fastest encoder's runs should last.
  double seconds = usual_seconds;
};

/// So many items by default, and more or fewer as `seconds` says.
inline std::uint64_t scaled(std::uint64_t items, const Setting& setting) {
  return 1 + static_cast<std::uint64_t>(static_cast<double>(items - 1) * setting.seconds /
                                        usual_seconds);
}

}  // namespace tagflow::bench
