#include "groups/speedometer.hpp"

#include <algorithm>

namespace tagflow::detail {
namespace {

/// What the speeds so far weigh against new times, in seconds of those.
constexpr double weight_of_old_speeds = 0.01;
constexpr double fading = 0.99;

/// What a call takes at speed 1; zero unless several ranks have made some.
double cost_of_call(std::span<const CallTimes> by_rank, std::span<const double> speeds) {
  double work = 0;
  double calls = 0;
  int ranks_seen = 0;
  for (std::size_t rank = 0; rank < by_rank.size(); ++rank) {
    work += by_rank[rank].seconds * speeds[rank];
    calls += by_rank[rank].calls;
    ranks_seen += by_rank[rank].calls > 0 ? 1 : 0;
  }
  return ranks_seen > 1 ? work / calls : 0;
}

}  // namespace

void Speedometer::add(Rank rank, std::span<const CallTimes> calls) {
  for (std::size_t node = 0; node < calls.size(); ++node) {
    CallTimes& times = times_[(node * ranks_) + static_cast<std::size_t>(rank)];
    times = {.seconds = (fading * times.seconds) + calls[node].seconds,
             .calls = (fading * times.calls) + calls[node].calls};
  }
}

void Speedometer::refine(std::vector<double>& speeds) {
  std::vector<double> work(ranks_);
  std::vector<double> seconds(ranks_);
  for (std::size_t first = 0; first < times_.size(); first += ranks_) {
    const std::span by_rank = std::span(times_).subspan(first, ranks_);
    const double cost = cost_of_call(by_rank, speeds);
    for (std::size_t rank = 0; cost > 0 && rank < ranks_; ++rank) {
      work[rank] += cost * by_rank[rank].calls;
      seconds[rank] += by_rank[rank].seconds;
    }
  }
  for (std::size_t rank = 0; rank < ranks_; ++rank) {
    speeds[rank] = (work[rank] + (weight_of_old_speeds * speeds[rank])) /
                   (seconds[rank] + weight_of_old_speeds);
  }
  const double fastest = std::ranges::max(speeds);
  for (double& speed : speeds) {
    speed /= fastest;
  }
}

}  // namespace tagflow::detail
