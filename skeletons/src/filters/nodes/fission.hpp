#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>
#include <utility>

#include "filters/compiling/geometry.hpp"

namespace tagflow::detail::filters {

/// Decides, from measured time, into how many blocks the work of a stateless segment is cut. The
/// results never depend on that. Thread-safe once the run has begun.
class Fission {
 public:
  explicit Fission(std::shared_ptr<const Segment> segment)
      : segment_(std::move(segment)), geometry_(*segment_) {}

  const Segment& segment() const noexcept { return *segment_; }
  const Geometry& geometry() const noexcept { return geometry_; }

  void set_hands(std::size_t hands) noexcept { hands_ = hands; }

  /// The time for each of so many iterations, if they have begun at `start` and ended just now.
  static double seconds_since(std::chrono::steady_clock::time_point start, Count iterations);
  void learn(double seconds_an_iteration);

  /// Whether so many iterations are too few to be worth even one block.
  bool is_trifle(Count iterations) const;
  Count count_blocks(Count iterations) const;

 private:
  std::shared_ptr<const Segment> segment_;
  Geometry geometry_;
  std::size_t hands_ = 1;
  /// Zero until it has been measured. Until then the work is taken to be slow.
  std::atomic<double> seconds_an_iteration_ = 0;
};

}  // namespace tagflow::detail::filters
