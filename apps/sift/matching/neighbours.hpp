#pragma once

#include <tagflow/graph/buffer.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sift/detection/feature.hpp"
#include "sift/matching/match.hpp"

namespace tagflow::sift {

/// The features of the second picture, laid out so that a vector holds a part of many of them.
/// Copies share their memory.
class Candidates {
 public:
  /// The descriptors that lie together, which fill four of the widest vectors.
  static constexpr std::size_t block_size = 64;

  Candidates() = default;
  explicit Candidates(const Features& features);

  std::span<const Point> points() const noexcept { return points_.view<Point>(); }

  /// For each block and each pair of a descriptor's values, that pair of each candidate.
  std::span<const std::int16_t> pairs() const noexcept { return pairs_.view<std::int16_t>(); }

  /// The descriptors' squared lengths.
  std::span<const std::int32_t> squares() const noexcept { return squares_.view<std::int32_t>(); }

  std::size_t byte_size() const noexcept {
    return points_.size() + pairs_.size() + squares_.size();
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(points_, pairs_, squares_);
  }

 private:
  Buffer points_;
  Buffer pairs_;
  Buffer squares_;
};

/// Some of the first picture's features, and what they may match.
struct Query {
  Features features;
  Candidates candidates;

  std::size_t byte_size() const {
    return (features.size() * sizeof(Feature)) + candidates.byte_size();
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(features, candidates);
  }
};

/// Divides the matching of two pictures into parts that can be done at once.
std::vector<Query> make_queries(const Features& first, const Features& second);

/// Compares each feature with every candidate. It matches the one whose descriptor is nearest, if
/// that distance is less than `ratio` times the next. So it takes two candidates to make a match.
std::vector<Match> answer(const Query& query, double ratio);

}  // namespace tagflow::sift
