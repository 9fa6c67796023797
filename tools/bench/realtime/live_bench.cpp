#include <tagflow/media.hpp>
#include <tagflow/tagflow.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bench/realtime/benches.hpp"
#include "vision/frame_skeletons.hpp"
#include "vision/stream_skeletons.hpp"

namespace tagflow::bench {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

constexpr auto live_deadline = 50ms;

double in_milliseconds(Seconds time) {
  return time / 1ms;
}

/// Decodes a file again and again, as part of each frame's latency.
class LoopedVideo {
 public:
  LoopedVideo(std::filesystem::path path, std::uint64_t frames)
      : path_(std::move(path)), reader_(path_), frames_left_(frames) {}

  std::optional<media::Frame> operator()() {
    if (frames_left_-- == 0) {
      return std::nullopt;
    }
    if (std::optional<media::Frame> frame = reader_.read()) {
      return frame;
    }
    reader_ = media::VideoReader(path_);
    return reader_.read();
  }

 private:
  std::filesystem::path path_;
  media::VideoReader reader_;
  std::uint64_t frames_left_;
};

/// The deadline is soft, so that late frames stay among the latencies.
Section measure_latency(Runtime& runtime, const std::string& name, const Skeleton auto& analysis,
                        const std::filesystem::path& video, const Setting& setting) {
  const auto open = [&] { return LoopedVideo(video, scaled(900, setting)); };
  const Live timing{.deadline = live_deadline, .period = 1s / 30.0};
  const LiveReport live_run =
      runtime.run(pipeline(live(timing, deferred(open)), analysis, [](const auto& /*found*/) {}))
          .live.front();
  return {"realtime",
          name + ", live at 30 frames/s on 2 ranks",
          {{"frames", static_cast<double>(live_run.produced), ""},
           {"dropped", static_cast<double>(live_run.dropped), ""},
           {"median latency", in_milliseconds(live_run.p50_latency), "ms"},
           {.name = "p99 latency",
            .value = in_milliseconds(live_run.p99_latency),
            .unit = "ms",
            .at_most = 50},
           {"longest latency", in_milliseconds(live_run.max_latency), "ms"}}};
}

/// On rank 0 only. A camera's frames cost nothing to make, and neither must those that are dropped.
std::vector<media::Frame> load_frames(const Runtime& runtime, const std::filesystem::path& video) {
  constexpr std::size_t most_frames = 60;
  std::vector<media::Frame> frames;
  if (runtime.rank() == 0) {
    LoopedVideo next(video, most_frames);
    while (std::optional<media::Frame> frame = next()) {
      frames.push_back(std::move(*frame));
    }
  }
  return frames;
}

/// Plays `frames` forwards and backwards for a `length` of time, and counts them in `produced`.
auto replay(const std::vector<media::Frame>& frames, Seconds length, std::uint64_t& produced) {
  using Wall = std::chrono::steady_clock;
  produced = 0;
  return [&frames, &produced, length, start = std::optional<Wall::time_point>()]() mutable {
    start = start.value_or(Wall::now());
    if (Wall::now() - *start >= length) {
      return std::optional<media::Frame>();
    }
    const std::size_t place = produced++ % (2 * frames.size());
    return std::optional(frames[std::min(place, (2 * frames.size()) - 1 - place)]);
  };
}

Figure median_of(Figure figure, std::vector<double> values) {
  std::ranges::sort(values);
  figure.value = values[values.size() / 2];
  figure.spread = {values.front(), values.back()};
  return figure;
}

/// Each round finds what the machine can carry, by a run that is not live, and then offers twice
/// that.
Section measure_overload(Runtime& runtime, const std::string& name, const Skeleton auto& analysis,
                         const std::filesystem::path& video, const Setting& setting) {
  const std::vector<media::Frame> frames = load_frames(runtime, video);
  const Seconds length(setting.seconds / 2);
  std::vector<double> capacities;
  std::vector<double> useful;
  std::vector<double> longest;
  double unaccounted = 0;
  for (int round = 0; round < setting.rounds; ++round) {
    std::uint64_t produced = 0;
    std::uint64_t received = 0;
    const auto receive = [&received](const auto& /*found*/) { ++received; };
    const Report steady =
        runtime.run(pipeline(replay(frames, length, produced), analysis, receive));
    const double capacity =
        call(runtime, std::identity(), static_cast<double>(steady.ages) / steady.elapsed.count());

    received = 0;
    const Live timing{live_deadline, Strictness::firm, Seconds(1 / (2 * capacity))};
    const Report flooded =
        runtime.run(pipeline(live(timing, replay(frames, length, produced)), analysis, receive));
    const LiveReport& stream = flooded.live.front();
    capacities.push_back(capacity);
    useful.push_back(100 * static_cast<double>(received - stream.late) / flooded.elapsed.count() /
                     capacity);
    longest.push_back(in_milliseconds(stream.max_latency));
    unaccounted +=
        std::abs(static_cast<double>(produced) - static_cast<double>(received + stream.dropped));
  }
  return {
      "realtime",
      name + ", at twice the capacity with a firm deadline of 50 ms",
      {median_of({.name = "capacity", .unit = "frames/s"}, capacities),
       median_of({.name = "in time, of the capacity", .unit = "%", .at_least = 85}, useful),
       median_of({.name = "longest latency", .unit = "ms"}, longest),
       {.name = "neither delivered nor dropped", .value = unaccounted, .unit = "", .at_most = 0}}};
}

}  // namespace

void bench_live(const Setting& setting, Sheet& sheet) {
  Runtime runtime({.workers = 1});
  const std::filesystem::path cars = setting.data / "video/cars_fixed_camera.mp4";
  const std::filesystem::path road = setting.data / "video/road_solid_white_right.mp4";
  const auto track = vision::track_objects({});
  const auto lanes = vision::follow_lane(vision::usual_road_top);
  const auto filter =
      farm(pipeline(media::to_grey,
                    vision::apply_operators(vision::parse_operators("median:5,gauss:4,sobel"), 0)));

  sheet.add(measure_latency(runtime, "track", track, cars, setting));
  sheet.add(measure_latency(runtime, "lanes", lanes, road, setting));
  sheet.add(measure_overload(runtime, "track", track, cars, setting));
  sheet.add(measure_overload(runtime, "lanes", lanes, road, setting));
  sheet.add(measure_overload(runtime, "filter at 1080p", filter,
                             setting.data / "video/street_1080p.264", setting));
}

}  // namespace tagflow::bench
