#include <fmt/core.h>
#include <tagflow/media/picture.hpp>
#include <tagflow/tagflow.hpp>

#include <functional>
#include <vector>

#include "bench/race.hpp"
#include "bench/vision/benches.hpp"
#include "vision/frame_skeletons.hpp"

namespace tagflow::bench {
namespace {

Skeleton auto find_edges() {
  return vision::apply_operators(vision::parse_operators("gauss:2,sobel,threshold:40"), 0);
}

double time_repeatedly(const std::string& times, const std::function<void()>& action) {
  action();
  return time_of([&] {
    for (int time = std::stoi(times); time > 0; --time) {
      action();
    }
  });
}

}  // namespace

void time_chain(const std::string& picture, const std::string& times) {
  const media::Frame frame = media::read_picture(picture);
  Runtime runtime;
  media::Frame edges;
  const double seconds =
      time_repeatedly(times, [&] { edges = call(runtime, find_edges(), frame); });
  fmt::print("{} {}\n", seconds, vision::histogram_of(edges).back());
}

void time_chain_on_stream(const std::string& picture, const std::string& times) {
  const std::vector frames(std::stoul(times), media::read_picture(picture));
  Runtime runtime;
  media::Frame edges;
  const auto keep = [&edges](const media::Frame& result) { edges = result; };
  const double seconds =
      time_repeatedly("1", [&] { runtime.run(pipeline(from(frames), farm(find_edges()), keep)); });
  fmt::print("{} {}\n", seconds, vision::histogram_of(edges).back());
}

void time_labelling(const std::string& picture, const std::string& times) {
  const media::Frame grey = media::read_picture(picture);
  const vision::Levelled binary{
      vision::threshold(grey, vision::otsu_threshold(vision::histogram_of(grey))), 0};
  Runtime runtime;
  vision::Regions regions;
  const double seconds =
      time_repeatedly(times, [&] { regions = call(runtime, vision::label_components(0), binary); });
  fmt::print("{} {}\n", seconds, regions.size());
}

}  // namespace tagflow::bench
