#pragma once

#include <tagflow/media/frame.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "sketch/rectangle.hpp"

namespace tagflow::vision {

/// What a fixed camera sees when nothing moves. All frames here are a Thumbnail's pixels.
class Background {
 public:
  Background() = default;
  explicit Background(const media::Frame& first);

  bool is_known() const noexcept { return !planes_[0].empty(); }

  /// Makes it as bright as most of `frame` is, so that a change of exposure is no motion.
  /// Returns false if that was a large step from black or white, which may have hidden scenery.
  bool match_exposure(const media::Frame& frame);

  /// Goes part of the way to `frame`, but not where `objects` are.
  void learn(const media::Frame& frame, std::span<const sketch::Rectangle> objects);

  /// Takes all of `area` from `frame`.
  void adopt(const media::Frame& frame, const sketch::Rectangle& area);

  /// As the camera would show it, in the format of `frame`.
  media::Frame picture_like(const media::Frame& frame) const;

  std::size_t byte_size() const noexcept { return 3 * planes_[0].size() * sizeof(float); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(planes_);
  }

 private:
  /// Y, Cb and Cr. Y goes past 255 where the camera is dazzled, and so can come back.
  std::array<std::vector<float>, 3> planes_;
};

}  // namespace tagflow::vision
