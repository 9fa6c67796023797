// Two cameras on different ranks share a clock, and their pictures are put side by side. One of
// them gives nothing for a while, which neither holds the other up nor shifts the later pairs.

#include <tagflow/tagflow.hpp>

#include <chrono>
#include <cstdio>
#include <optional>
#include <string>
#include <utility>

namespace {

using namespace std::chrono_literals;
using Picture = std::string;

constexpr auto frame_time = 250ms;
constexpr int frames = 6;

/// Stands for a device that captures by itself, and whose `read` waits for the next picture.
class Camera {
 public:
  /// It loses the pictures from `first_lost` to `last_lost`.
  Camera(char mark, int first_lost, int last_lost)
      : mark_(mark), first_lost_(first_lost), last_lost_(last_lost) {}

  std::optional<Picture> operator()(tagflow::Firing& firing) {
    start_ = start_.value_or(std::chrono::steady_clock::now());
    const int frame = next_ == first_lost_ ? last_lost_ + 1 : next_;
    if (frame == frames) {
      return std::nullopt;
    }
    next_ = frame + 1;
    firing.sleep_until(*start_ + (frame * frame_time));
    return mark_ + std::to_string(frame);
  }

 private:
  char mark_;
  int first_lost_;
  int last_lost_;
  int next_ = 0;
  std::optional<std::chrono::steady_clock::time_point> start_;
};

/// The optional parameters ask for the slots in which a camera had nothing, too.
Picture stitch(const std::optional<Picture>& left, const std::optional<Picture>& right) {
  return left.value_or("--") + " " + right.value_or("--");
}

}  // namespace

int main(int argc, char** argv) {
  using namespace tagflow;
  return run_main(argc, argv, [](Runtime& runtime) {
    const Live timing{
        .deadline = 1s, .strictness = Strictness::firm, .clock = SharedClock{frame_time}};
    GraphBuilder graph;
    const auto add_camera = [&](const char* name, Rank rank, Camera camera) {
      return graph.add(on_rank(rank % runtime.ranks(), live(timing, source(name, camera))));
    };
    auto left = add_camera("left", 1, Camera('L', frames + 1, frames + 1));
    auto right = add_camera("right", 2, Camera('R', 2, 3));
    zip_with(stage("stitch", stitch), std::move(left), std::move(right)) |
        sink("show", [](const Picture& both) { std::puts(both.c_str()); });
    runtime.run(graph);
  });
}
