#include "vision/tracking/background.hpp"

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>

namespace tagflow::vision {
namespace {

constexpr float learning_rate = 0.1F;
constexpr float no_colour = 128;

/// A Thumbnail's rows have no padding, so a plane is one run of samples.
std::span<const std::uint8_t> samples_of(const media::Frame& frame, std::size_t plane) {
  const media::PlaneView view = frame.plane(static_cast<int>(plane));
  return {view.data(), view.stride() * static_cast<std::size_t>(view.height())};
}

/// The camera may have cut off what lies beyond these.
bool is_measurable(double level) {
  return level > 4 && level < 251;
}

/// A pixel's level in the background, and in the frame.
struct Change {
  double before;
  double now;
};

/// Takes a level in the background to `gain` times that, plus `offset`.
struct Exposure {
  double gain = 1;
  double offset = 0;
};

/// Objects may cover up to half of the picture without moving a median.
Exposure median_gain(std::span<Change> changes) {
  const auto gain_of = [](const Change& change) { return change.now / change.before; };
  const auto middle = changes.begin() + (std::ssize(changes) / 2);
  std::ranges::nth_element(changes, middle, {}, gain_of);
  return {.gain = gain_of(*middle)};
}

/// For a picture that is mostly cut off at black or white, where a gain cannot be told.
Exposure median_offset(std::span<const float> before, std::span<const std::uint8_t> now) {
  std::vector<float> offsets(now.size());
  std::ranges::transform(now, before, offsets.begin(), [](std::uint8_t seen, float level) {
    return static_cast<float>(seen) - std::clamp(level, 0.0F, 255.0F);
  });
  const auto middle = offsets.begin() + (std::ssize(offsets) / 2);
  std::ranges::nth_element(offsets, middle);
  return {.offset = *middle};
}

/// Fits a line to the changes that are near `rough`. If their levels are all alike, they say
/// nothing of its slope, which then stays.
Exposure refined(Exposure rough, std::span<const Change> changes) {
  constexpr double widest_miss = 15;
  constexpr double telling_variance = 25;
  double count = 0;
  double levels = 0;
  double squares = 0;
  double misses = 0;
  double products = 0;
  for (const auto& [before, now] : changes) {
    if (const double miss = now - (rough.gain * before) - rough.offset;
        std::abs(miss) < widest_miss) {
      count += 1;
      levels += before;
      squares += before * before;
      misses += miss;
      products += before * miss;
    }
  }
  if (count == 0) {
    return rough;
  }
  const double mean = levels / count;
  const double variance = (squares / count) - (mean * mean);
  const double slope = ((products - (mean * misses)) / count) / (variance + telling_variance);
  return {rough.gain + slope, rough.offset + (misses / count) - (slope * mean)};
}

Exposure estimate_exposure(std::span<const float> before, std::span<const std::uint8_t> now) {
  // Every so many pixels are plenty. A prime does not fall in step with the rows.
  constexpr std::size_t step = 13;
  std::vector<Change> changes;
  for (std::size_t i = 0; i < now.size(); i += step) {
    if (is_measurable(before[i]) && is_measurable(now[i])) {
      changes.push_back({before[i], static_cast<double>(now[i])});
    }
  }
  // What is left may be just the objects, as on a black or a white ground.
  if (2 * changes.size() * step <= now.size()) {
    return median_offset(before, now);
  }
  Exposure exposure = median_gain(changes);
  for (int round = 0; round < 3; ++round) {
    exposure = refined(exposure, changes);
  }
  return exposure;
}

/// Calls `visit` with the index of each pixel of `area` that lies in the frame.
void for_each_pixel(const media::Frame& frame, const sketch::Rectangle& area,
                    const std::invocable<std::size_t> auto& visit) {
  const int width = frame.format().width;
  const sketch::Rectangle inside = area.within({0, 0, width, frame.format().height});
  for (std::ptrdiff_t y = inside.top; y < inside.bottom; ++y) {
    for (int x = inside.left; x < inside.right; ++x) {
      visit(static_cast<std::size_t>((y * width) + x));
    }
  }
}

void move_towards(float& level, std::uint8_t sample, float share) {
  const bool is_dazzled = sample == 255 && level > 255;
  level += is_dazzled ? 0 : share * (static_cast<float>(sample) - level);
}

}  // namespace

Background::Background(const media::Frame& first) {
  for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
    const std::span samples = samples_of(first, plane);
    planes_[plane].assign(samples.begin(), samples.end());
  }
}

bool Background::match_exposure(const media::Frame& frame) {
  const bool was_blank =
      2 * std::ranges::count_if(planes_[0], is_measurable) <= std::ssize(planes_[0]);
  const Exposure exposure = estimate_exposure(planes_[0], samples_of(frame, 0));
  const auto gain = static_cast<float>(exposure.gain);
  const auto offset = static_cast<float>(exposure.offset);
  for (float& level : planes_[0]) {
    level = (gain * level) + offset;
  }
  for (std::vector<float>& colours : std::span(planes_).subspan(1)) {
    for (float& colour : colours) {
      colour = no_colour + (gain * (colour - no_colour));
    }
  }
  constexpr float large_step = 20;
  return !was_blank || std::abs(offset) < large_step;
}

void Background::learn(const media::Frame& frame, std::span<const sketch::Rectangle> objects) {
  std::vector<float> shares(planes_[0].size(), learning_rate);
  for (const sketch::Rectangle& object : objects) {
    for_each_pixel(frame, object, [&shares](std::size_t i) { shares[i] = 0; });
  }
  for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
    const std::span samples = samples_of(frame, plane);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      move_towards(planes_[plane][i], samples[i], shares[i]);
    }
  }
}

void Background::adopt(const media::Frame& frame, const sketch::Rectangle& area) {
  for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
    const std::span samples = samples_of(frame, plane);
    for_each_pixel(frame, area,
                   [&](std::size_t i) { move_towards(planes_[plane][i], samples[i], 1); });
  }
}

media::Frame Background::picture_like(const media::Frame& frame) const {
  media::Frame picture(frame.format());
  for (int plane = 0; const std::vector<float>& levels : planes_) {
    std::ranges::transform(levels, picture.edit_plane(plane++).data(), [](float level) {
      return static_cast<std::uint8_t>(std::clamp(level + 0.5F, 0.0F, 255.0F));
    });
  }
  return picture;
}

}  // namespace tagflow::vision
