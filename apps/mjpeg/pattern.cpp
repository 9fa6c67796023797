#include "mjpeg/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdlib>
#include <span>
#include <stdexcept>
#include <system_error>
#include <vector>

#include "mjpeg/jpeg_geometry.hpp"

namespace tagflow::mjpeg {
namespace {

/// Takes a number, and the text that must follow it, off the front of `text`.
template <class Number>
bool take(std::string_view& text, Number& number, std::string_view follower) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  if (error != std::errc() || !text.starts_with(follower)) {
    return false;
  }
  text.remove_prefix(follower.size());
  return true;
}

/// One plane of the picture at one moment. Shapes are placed in pixels, and drawn in samples.
struct Canvas {
  media::PlaneView<std::uint8_t> samples;
  media::VideoFormat format;
  int plane;
  int time;
};

/// Phases count this many steps to a cycle, and the whole picture repeats after as many frames.
constexpr int cycle = 1024;

/// Rises from 0 to `peak` and falls back in each cycle, like a thrown ball. Requires `phase >= 0`.
int arch(int phase, int peak) {
  const std::int64_t x = phase % cycle;
  return static_cast<int>(4 * x * (cycle - x) * peak / cycle / cycle);
}

/// Swings between `-peak` and `peak`, much like a sine.
int wave(int phase, int peak) {
  const int swing = arch(2 * phase, peak);
  return phase % cycle < cycle / 2 ? swing : -swing;
}

/// Goes from 0 to `peak` and back at a steady speed.
int zigzag(int phase, int peak) {
  return std::abs((phase % cycle) - (cycle / 2)) * peak / (cycle / 2);
}

int floor_top(const media::VideoFormat& format) {
  return format.height - (format.height / 6);
}

/// Two waves in each plane, one level and one slanted, each drifting at a speed of its own.
void draw_sky(const Canvas& canvas) {
  const int width = canvas.samples.width();
  const int height = canvas.samples.height();
  const int plane = canvas.plane;
  std::vector<std::uint8_t> slanted;
  slanted.reserve(static_cast<std::size_t>(width) + static_cast<std::size_t>(height));
  for (int i = 0; i < width + height; ++i) {
    const int phase = (i * cycle / width) + (canvas.time * (2 + plane)) + (plane * cycle / 3);
    slanted.push_back(static_cast<std::uint8_t>(128 + wave(phase, 28)));
  }
  for (int y = 0; y < height; ++y) {
    const int level_wave = wave((y * cycle / 2 / height) + (canvas.time * (3 - plane)), 20);
    const std::span<std::uint8_t> row = canvas.samples.row(y);
    std::ranges::transform(
        std::span(slanted).subspan(static_cast<std::size_t>(y), row.size()), row.begin(),
        [level_wave](std::uint8_t level) { return static_cast<std::uint8_t>(level + level_wave); });
  }
}

/// Dark and light squares that slide to the left. Luma only, so they take the colours of the sky.
void draw_floor(const Canvas& canvas) {
  const int top = floor_top(canvas.format);
  const int side = std::max(canvas.format.height / 18, 1);
  const int slide = canvas.time % 32 * side / 16;
  for (int y = top; y < canvas.format.height; ++y) {
    const std::span<std::uint8_t> row = canvas.samples.row(y);
    bool dark = (y - top) / side % 2 == 0;
    for (int left = -slide; left < canvas.format.width; left += side) {
      const int first = std::max(left, 0);
      const int last = std::clamp(left + side, 0, canvas.format.width);
      std::fill(row.begin() + first, row.begin() + last, dark ? 48 : 208);
      dark = !dark;
    }
  }
}

struct Ball {
  /// Y, Cb and Cr.
  std::array<int, 3> colour;
  /// Steps of phase in each frame.
  int rolling_speed;
  int bouncing_speed;
};

constexpr std::array<Ball, 3> balls{{
    {{96, 96, 216}, 3, 16},
    {{176, 48, 148}, 5, 20},
    {{104, 200, 72}, 7, 13},
}};

void draw_ball(const Canvas& canvas, const Ball& ball) {
  const media::VideoFormat& format = canvas.format;
  const int radius = std::min(format.width, format.height) / 10;
  const int lowest = floor_top(format) - radius;
  const int centre_x =
      radius + zigzag((canvas.time + 100) * ball.rolling_speed, format.width - (2 * radius));
  const int centre_y = lowest - arch((canvas.time + 20) * ball.bouncing_speed, lowest - radius);
  const int across = format.columns_per_sample(canvas.plane);
  const int down = format.rows_per_sample(canvas.plane);
  const int colour = ball.colour[static_cast<std::size_t>(canvas.plane)];

  for (int y = (centre_y - radius) / down; y * down < centre_y + radius; ++y) {
    const int dy = (y * down) - centre_y;
    int reach = radius;
    while (reach > 0 && (reach * reach) + (dy * dy) > radius * radius) {
      --reach;
    }
    // Lit from above.
    const int light = canvas.plane == 0 ? -48 * dy / std::max(radius, 1) : 0;
    const std::span<std::uint8_t> row = canvas.samples.row(y);
    std::fill(row.begin() + ((centre_x - reach) / across),
              row.begin() + ((centre_x + reach) / across), colour + light);
  }
}

}  // namespace

Pattern Pattern::parse(std::string_view text) {
  Pattern pattern{.format = {.range = media::ColourRange::full, .frame_rate = {30, 1}}};
  std::string_view rest = text;
  const bool well_formed = take(rest, pattern.format.width, "x") &&
                           take(rest, pattern.format.height, ":") &&
                           take(rest, pattern.length, "") && rest.empty();
  if (!well_formed) {
    throw std::runtime_error(
        fmt::format("\"{}\" is not a pattern: write WxH:FRAMES, such as 1280x720:300", text));
  }
  check_fits_jpeg(pattern.format);
  return pattern;
}

media::Frame draw_pattern(const media::VideoFormat& format, std::uint64_t frame_number) {
  check_fits_jpeg(format);  // That also keeps every product here within an int.
  media::Frame frame(format);
  const auto time = static_cast<int>(frame_number % cycle);
  for (int plane = 0; plane < format.plane_count(); ++plane) {
    const Canvas canvas{frame.edit_plane(plane), format, plane, time};
    draw_sky(canvas);
    if (plane == 0) {
      draw_floor(canvas);
    }
    for (const Ball& ball : balls) {
      draw_ball(canvas, ball);
    }
  }
  return frame;
}

}  // namespace tagflow::mjpeg
