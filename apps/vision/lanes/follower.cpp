#include "vision/lanes/follower.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <utility>

#include "vision/lanes/fitting.hpp"

namespace tagflow::vision {
namespace {

constexpr Age most_frames_unseen = 12;
constexpr int points_a_line = 9;

/// A line that has just been found may bend as much as a known one would in so many frames.
constexpr double frames_of_freedom = 400;

std::vector<sketch::Point> points_of(const LaneLine& line, const RoadArea& road) {
  std::vector<sketch::Point> points;
  for (int point = 0; point < points_a_line; ++point) {
    const double y =
        std::round(std::lerp(road.height - 1, road.top, point / (points_a_line - 1.0)));
    points.push_back({road.width * line.x_at(road.distance_at(y)), y});
  }
  return points;
}

}  // namespace

std::vector<SearchWindow> LaneFollower::look_at(const media::Frame& frame, double road_top) {
  const int height = frame.format().height;
  road_ = {frame.format().width, height, std::min(static_cast<int>(road_top * height), height - 1)};
  std::vector<SearchWindow> windows = windows_for(Side::left, lines_[0], road_, frame);
  std::ranges::move(windows_for(Side::right, lines_[1], road_, frame), std::back_inserter(windows));
  windows_.clear();
  std::ranges::transform(windows, std::back_inserter(windows_), &SearchWindow::box);
  return windows;
}

Lane LaneFollower::conclude(const std::vector<Mark>& marks, Age age) {
  const Evidence on_left = update(Side::left, marks, age);
  const Evidence on_right = update(Side::right, marks, age);
  share_bend(on_left, on_right);
  notice_change_of_lane();
  Lane lane{.lines = {}, .offset = {}, .windows = std::move(windows_)};
  for (std::size_t side = 0; const std::optional<LaneLine>& line : lines_) {
    lane.lines[side++] = line ? points_of(*line, road_) : std::vector<sketch::Point>();
  }
  if (const auto& [left, right] = lines_; left && right && left->x_at(0) < right->x_at(0)) {
    lane.offset = ((0.5 - left->x_at(0)) / (right->x_at(0) - left->x_at(0))) - 0.5;
  }
  predict(on_left.surprise + on_right.surprise);
  return lane;
}

LaneFollower::Evidence LaneFollower::update(Side side, const std::vector<Mark>& marks, Age age) {
  std::optional<LaneLine>& line = lines_[static_cast<std::size_t>(side)];
  Age& last_seen = last_seen_[static_cast<std::size_t>(side)];
  std::vector<Mark> own;
  std::ranges::copy_if(marks, std::back_inserter(own),
                       [side](const Mark& mark) { return mark.side == side; });
  const double frames = line ? static_cast<double>(age - last_seen) : frames_of_freedom;
  const std::optional expected = line ? line : find_line(side, own, searched_rows(road_));
  const std::optional seen = expected ? follow_line(*expected, own, frames) : std::nullopt;
  if (!seen) {
    line = age - last_seen > most_frames_unseen ? std::nullopt : line;
    return {};
  }
  last_seen = age;
  const double surprise = line ? (seen->line.factors[0] - line->factors[0]) / frames : 0;
  line = seen->line;
  return {seen->support, surprise};
}

/// Both lines follow one road, and a few dashes say little about its bend.
void LaneFollower::share_bend(Evidence left, Evidence right) {
  auto& [left_line, right_line] = lines_;
  const double left_weight = left.support * left.support;
  const double both_weights = left_weight + (right.support * right.support);
  if (left_line && right_line && both_weights > 0) {
    const double bend =
        std::lerp(right_line->factors[2], left_line->factors[2], left_weight / both_weights);
    lines_ = {left_line->with_bend(bend), right_line->with_bend(bend)};
  }
}

void LaneFollower::predict(double surprise) {
  constexpr double gain = 0.15;
  constexpr double fading = 0.95;
  drift_ = (fading * drift_) + (gain * surprise);
  for (std::optional<LaneLine>& line : lines_) {
    if (line) {
      line->factors[0] += drift_;
    }
  }
}

/// A line that the car has crossed bounds the new lane on the other side.
void LaneFollower::notice_change_of_lane() {
  const auto& [left, right] = lines_;
  if (left && left->x_at(0) > 0.5) {
    lines_ = {std::nullopt, left};
    last_seen_[1] = last_seen_[0];
  } else if (right && right->x_at(0) < 0.5) {
    lines_ = {right, std::nullopt};
    last_seen_[0] = last_seen_[1];
  }
}

}  // namespace tagflow::vision
