#pragma once

#include <tagflow/graph/tag.hpp>

#include <array>
#include <optional>
#include <vector>

#include "sketch/point.hpp"
#include "vision/lanes/search.hpp"

namespace tagflow::vision {

/// A little below the horizon of a camera that looks straight ahead, as a share of the height.
inline constexpr double usual_road_top = 0.62;

/// The lane that the car is in, in the frame's pixels.
struct Lane {
  /// Left and right. Each goes from the last row up to the top of the road, or is empty.
  std::array<std::vector<sketch::Point>, 2> lines;
  /// How far right of the lane's middle the camera is, in lane widths, if both lines are known.
  std::optional<double> offset;
  /// Where they were looked for.
  std::vector<sketch::Rectangle> windows;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(lines, offset, windows);
  }
};

/// What is carried from one frame to the next. For each, call `look_at` and then `conclude`.
class LaneFollower {
 public:
  /// The road begins at the share `road_top` of the frame's height.
  std::vector<SearchWindow> look_at(const media::Frame& frame, double road_top);

  /// Takes the marks that were found in those windows.
  Lane conclude(const std::vector<Mark>& marks, Age age);

  template <class Archive>
  void serialize(Archive& archive) {
    archive(road_, lines_, last_seen_, drift_, windows_);
  }

 private:
  /// What a frame has shown of one line. Both are zero if it has not been seen.
  struct Evidence {
    double support = 0;
    /// How far sideways of the prediction it was, for each frame since the last.
    double surprise = 0;
  };

  Evidence update(Side side, const std::vector<Mark>& marks, Age age);
  void share_bend(Evidence left, Evidence right);
  void notice_change_of_lane();
  void predict(double surprise);

  RoadArea road_;
  // By Side. The lines are where the next frame should have them.
  std::array<std::optional<LaneLine>, 2> lines_;
  std::array<Age, 2> last_seen_{};
  /// What the car's sideways motion adds to their first factor in a frame.
  double drift_ = 0;
  std::vector<sketch::Rectangle> windows_;
};

}  // namespace tagflow::vision
