#include <fmt/core.h>
#include <tagflow/media/picture.hpp>
#include <tagflow/tagflow.hpp>

#include <cstddef>

#include "bench/race.hpp"
#include "bench/sift/benches.hpp"
#include "sift/detector.hpp"

namespace tagflow::bench {

void time_detection(const std::string& picture, const std::string& times) {
  const media::Frame frame = media::read_picture(picture);

  Runtime runtime;
  // One call after another, so that the workers never have more than one picture to share.
  const auto detect = [&] {
    return call(runtime, sift::detect_features({}, runtime.workers()), frame).size();
  };
  detect();
  std::size_t features = 0;
  const double seconds = time_of([&] {
    for (int time = std::stoi(times); time > 0; --time) {
      features += detect();
    }
  });
  fmt::print("{} {}\n", seconds, features);
}

}  // namespace tagflow::bench
