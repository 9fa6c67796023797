#pragma once

#include <algorithm>
#include <cstdint>

namespace tagflow::mjpeg {

/// What the encoder spends its bytes on.
enum class Tuning : std::uint8_t {
  /// What the eye sees: the example tables of the JPEG standard.
  visual,
  /// The least squared error: a flat table with a dead zone. Without restart markers it also fits
  /// Huffman tables to each frame, which takes a second pass.
  psnr,
};

enum class RestartMarkers : std::uint8_t { none, every_mcu_row };

struct EncoderSettings {
  /// From 1 to 100, on libjpeg's scale.
  int quality = 85;
  Tuning tuning = Tuning::visual;
  RestartMarkers restart_markers = RestartMarkers::none;
};

/// For a frame that there is too little time for.
inline EncoderSettings cheaper_than(const EncoderSettings& settings) {
  return {.quality = std::max(1, settings.quality / 4)};
}

}  // namespace tagflow::mjpeg
