#pragma once

#include <tagflow/media/frame.hpp>
#include <tagflow/media/video_reader.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tagflow::testing {

inline constexpr std::array all_layouts{media::ChromaLayout::grey, media::ChromaLayout::yuv420,
                                        media::ChromaLayout::yuv422, media::ChromaLayout::yuv444};

inline media::Frame noise_frame(const media::VideoFormat& format, std::mt19937& random) {
  media::Frame frame(format);
  for (int index = 0; index < format.plane_count(); ++index) {
    const media::PlaneView plane = frame.edit_plane(index);
    for (int y = 0; y < plane.height(); ++y) {
      for (std::uint8_t& sample : plane.row(y)) {
        sample = static_cast<std::uint8_t>(random());
      }
    }
  }
  return frame;
}

inline std::vector<media::Frame> read_video(const std::filesystem::path& path,
                                            const media::ReadOptions& options = {}) {
  media::VideoReader reader(path, options);
  std::vector<media::Frame> frames;
  while (std::optional<media::Frame> frame = reader.read()) {
    frames.push_back(*frame);
  }
  return frames;
}

/// Every sample, frame after frame and plane after plane, with no padding.
inline std::string samples_of(const std::vector<media::Frame>& frames) {
  std::string samples;
  for (const media::Frame& frame : frames) {
    for (int index = 0; index < frame.format().plane_count(); ++index) {
      const media::PlaneView plane = frame.plane(index);
      for (int y = 0; y < plane.height(); ++y) {
        samples.append(plane.row(y).begin(), plane.row(y).end());
      }
    }
  }
  return samples;
}

/// The peak signal-to-noise ratio between two runs of samples, in decibels.
inline double psnr(std::string_view left, std::string_view right) {
  if (left.empty() || left.size() != right.size()) {
    throw std::invalid_argument("the pictures are empty, or differ in size");
  }
  double squared_error = 0;
  for (std::size_t i = 0; i < left.size(); ++i) {
    const int error = static_cast<std::uint8_t>(left[i]) - static_cast<std::uint8_t>(right[i]);
    squared_error += error * error;
  }
  return squared_error == 0
             ? std::numeric_limits<double>::infinity()
             : 10 * std::log10(255.0 * 255.0 * static_cast<double>(left.size()) / squared_error);
}

}  // namespace tagflow::testing
