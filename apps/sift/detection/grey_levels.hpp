#pragma once

#include <tagflow/media/video_format.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace tagflow::sift {

/// Gives the whole grey level, from 0 to 255, that a luma sample stands for.
template <class Level>
class GreyLevels {
 public:
  explicit GreyLevels(media::ColourRange range) {
    const bool is_full = range == media::ColourRange::full;
    const double black = is_full ? 0 : 16;
    const double white = is_full ? 255 : 235;
    for (std::size_t sample = 0; sample < levels_.size(); ++sample) {
      const double level = (static_cast<double>(sample) - black) * 255 / (white - black);
      levels_[sample] = static_cast<Level>(std::round(std::clamp(level, 0.0, 255.0)));
    }
  }

  Level operator()(std::uint8_t sample) const noexcept { return levels_[sample]; }

 private:
  std::array<Level, 256> levels_{};
};

}  // namespace tagflow::sift
