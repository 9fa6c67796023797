#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "arrays/system_plan.hpp"
#include "protocol/array_messages.hpp"

namespace tagflow::detail {

/// Inner ages that may be open at once, in each outer age.
std::int64_t inner_window(const Cluster& cluster);

/// A system's window. It reaches so far past the oldest sweep that is busy: that has instances to
/// fire, and waits for nothing but the window. What waits for inputs or for its turn holds no
/// credit, so a window of 1 always suffices. Not thread-safe.
class Pace {
 public:
  explicit Pace(const SystemPlan& plan);

  void set_busy(const AgedNode& sweep, bool is_busy);
  /// What a closed sweep of `node` has stored.
  void note_bytes(NodeId node, std::uint64_t bytes);

  /// No sweep from that outer age on will fire.
  void stop_at(std::int64_t age) { end_ = std::min(end_, age); }
  /// The same for all that are outside the window now.
  void freeze() { stop_at(bounds_.outer); }
  bool is_stopped() const noexcept { return end_ != forever; }

  bool has_busy() const noexcept { return !busy_.empty(); }
  /// Whether no instance can fire any more.
  bool is_idle() const { return busy_.empty() || busy_.begin()->ages[0] >= end_; }

  /// The window, if it has moved. No sweep is open before the age `oldest`.
  std::optional<Bounds> advance(std::int64_t oldest);

 private:
  std::int64_t width() const;
  PooledVector<Ages> advance_inner(std::int64_t oldest);

  const SystemPlan& plan_;
  std::int64_t usual_width_;
  bool is_nested_;
  SweepsByAge busy_;
  /// By node, and in all.
  std::vector<std::uint64_t> bytes_;
  std::uint64_t bytes_an_age_ = 0;
  Bounds bounds_;
  /// By outer age.
  std::map<std::int64_t, std::int64_t> inner_bounds_;
  std::int64_t end_ = forever;
};

}  // namespace tagflow::detail
