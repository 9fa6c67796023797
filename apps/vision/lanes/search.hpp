#pragma once

#include <tagflow/media/frame.hpp>

#include <cstddef>
#include <optional>
#include <vector>

#include "sketch/rectangle.hpp"
#include "vision/lanes/road.hpp"

namespace tagflow::vision {

struct SearchWindow {
  Side side = Side::left;
  sketch::Rectangle box;
  RoadArea road;
  /// The frame's rows from the top of the box on.
  media::Frame rows;

  std::size_t byte_size() const noexcept { return rows.byte_size(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(side, box, road, rows);
  }
};

/// How far from where a line is expected it is looked for, as a share of the width.
double search_reach_at(double distance);

/// Windows along the `expected` line, or if there is none, over all that side of the road.
std::vector<SearchWindow> windows_for(Side side, const std::optional<LaneLine>& expected,
                                      const RoadArea& road, const media::Frame& frame);

/// The rows that are searched. In a large frame, that is not every one.
int searched_rows(const RoadArea& road);

/// Finds the stripes that are whiter or yellower than the road on both sides of them.
std::vector<Mark> find_marks(const SearchWindow& window);

}  // namespace tagflow::vision
