#pragma once

#include <filesystem>

namespace tagflow::bench {

/// What every benchmark is given.
struct Setting {
  /// The folder of public videos and pictures.
  std::filesystem::path data = "../shared/data";
  /// An empty folder, which is removed afterwards.
  std::filesystem::path scratch;
  int rounds = 11;
  /// How long the fastest contender's runs should last.
  double seconds = 2.5;
};

}  // namespace tagflow::bench
