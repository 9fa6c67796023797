#include "vision/lanes/search.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>

namespace tagflow::vision {
namespace {

constexpr int windows_a_side = 10;

/// By how much paint stands out from a road of that level.
int least_contrast(int ground) {
  return std::clamp(ground / 4, 16, 30);
}

int row_step(const RoadArea& road) {
  constexpr int most_rows = 100;
  return 1 + ((road.height - road.top - 1) / most_rows);
}

/// As shares of the width.
std::pair<double, double> columns_to_search(Side side, const std::optional<LaneLine>& expected,
                                            double near, double far) {
  if (!expected) {
    return side == Side::left ? std::pair(0.0, 0.6) : std::pair(0.4, 1.0);
  }
  const auto [least, most] = std::ranges::minmax({expected->x_at(near), expected->x_at(far)});
  return {least - search_reach_at(near), most + search_reach_at(near)};
}

/// Yellow paint may be no brighter than concrete, so its lack of blue counts too.
std::vector<int> paintedness(const media::Frame& rows, int y, int left, int right) {
  const media::VideoFormat& format = rows.format();
  const std::span luma = rows.plane(0).row(y);
  const int black = format.range == media::ColourRange::limited ? 16 : 0;
  std::vector<int> levels;
  for (int x = left; x < right; ++x) {
    levels.push_back(luma[static_cast<std::size_t>(std::clamp(x, 0, format.width - 1))] - black);
  }
  if (format.plane_count() > 1) {
    const std::span blue = rows.plane(1).row(y / format.rows_per_sample(1));
    for (int x = left; int& level : levels) {
      const int sample = std::clamp(x++, 0, format.width - 1) / format.columns_per_sample(1);
      level += std::max(128 - blue[static_cast<std::size_t>(sample)], 0);
    }
  }
  return levels;
}

void search_row(const SearchWindow& window, int y, std::vector<Mark>& marks) {
  const RoadArea& road = window.road;
  const double distance = road.distance_at(y);
  // A little more than a line is wide there.
  const int beside = 2 + static_cast<int>(road.width * std::lerp(0.035, 0.008, distance));
  const int left = window.box.left - beside;
  const std::vector levels =
      paintedness(window.rows, y - window.box.top, left, window.box.right + beside);
  const auto level_at = [&](int x) { return levels[static_cast<std::size_t>(x - left)]; };
  const auto is_paint = [&](int x) {
    const int ground = std::max(level_at(x - beside), level_at(x + beside));
    return level_at(x) - ground > least_contrast(ground);
  };
  for (int x = window.box.left; x < window.box.right; ++x) {
    const int first = x;
    while (x < window.box.right && is_paint(x)) {
      ++x;
    }
    // One that the window cuts has its middle elsewhere.
    const bool is_whole = first > window.box.left && x < window.box.right;
    if (is_whole && x - first > beside / 8) {
      marks.push_back({window.side, (first + x - 1) / 2.0 / road.width, distance});
    }
  }
}

}  // namespace

double search_reach_at(double distance) {
  return std::lerp(0.06, 0.025, distance);
}

int searched_rows(const RoadArea& road) {
  return (road.height - road.top) / row_step(road);
}

std::vector<SearchWindow> windows_for(Side side, const std::optional<LaneLine>& expected,
                                      const RoadArea& road, const media::Frame& frame) {
  // At even rows, where 4:2:0 can be cut.
  const auto top_of = [&road](int window) {
    const int top = road.top + (window * (road.height - road.top) / windows_a_side);
    return window == windows_a_side ? road.height : top - (top % 2);
  };
  const auto column_at = [&road](double share) {
    return static_cast<int>(std::lround(std::clamp(share, 0.0, 1.0) * road.width));
  };
  std::vector<SearchWindow> windows;
  for (int window = 0; window < windows_a_side; ++window) {
    const int top = top_of(window);
    const int bottom = top_of(window + 1);
    const auto [least, most] =
        columns_to_search(side, expected, road.distance_at(bottom - 1), road.distance_at(top));
    const sketch::Rectangle box{column_at(least), top, column_at(most), bottom};
    if (!box.is_empty()) {
      windows.push_back({side, box, road, frame.rows(top, box.height())});
    }
  }
  return windows;
}

std::vector<Mark> find_marks(const SearchWindow& window) {
  std::vector<Mark> marks;
  for (int y = std::max(window.box.top, window.road.top); y < window.box.bottom; ++y) {
    if (y % row_step(window.road) == 0) {
      search_row(window, y, marks);
    }
  }
  return marks;
}

}  // namespace tagflow::vision
