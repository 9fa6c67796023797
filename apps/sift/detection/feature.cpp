#include "sift/detection/feature.hpp"

#include <algorithm>
#include <tuple>

namespace tagflow::sift {
namespace {

/// Stands for a feature while they are sorted, since it is much smaller.
struct Ranking {
  float strength;
  const Feature* feature;
};

bool ranks_higher(const Ranking& left, const Ranking& right) {
  if (left.strength != right.strength) {
    return left.strength > right.strength;
  }
  const auto tie_break = [](const Feature& feature) {
    const Keypoint& point = feature.keypoint;
    return std::tie(point.y, point.x, point.sigma, point.orientation, feature.descriptor);
  };
  return tie_break(*left.feature) < tie_break(*right.feature);
}

}  // namespace

Features join_features(const std::vector<Features>& parts) {
  std::size_t total = 0;
  for (const Features& part : parts) {
    total += part.size();
  }
  Features joined;
  joined.reserve(total);
  for (const Features& part : parts) {
    joined.insert(joined.end(), part.begin(), part.end());
  }
  return joined;
}

Features keep_strongest(const Features& features, std::size_t most) {
  std::vector<Ranking> rankings;
  rankings.reserve(features.size());
  for (const Feature& feature : features) {
    rankings.push_back({feature.keypoint.strength, &feature});
  }
  std::ranges::sort(rankings, ranks_higher);
  if (most != 0 && most < rankings.size()) {
    rankings.resize(most);
  }
  Features strongest;
  strongest.reserve(rankings.size());
  for (const Ranking& ranking : rankings) {
    strongest.push_back(*ranking.feature);
  }
  return strongest;
}

}  // namespace tagflow::sift
