#include "arrays/tracker/pace.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tagflow::detail {
namespace {

std::int64_t within_window(std::int64_t ages, const Cluster& cluster) {
  return static_cast<std::int64_t>(std::min(static_cast<std::size_t>(ages), cluster.window));
}

/// An age for each worker, one on each wire, and one for a source or a sink.
std::int64_t usual_window(const Cluster& cluster) {
  const std::vector<int>& workers = cluster.workers;
  return within_window(std::reduce(workers.begin(), workers.end()) + std::ssize(workers) + 1,
                       cluster);
}

}  // namespace

std::int64_t inner_window(const Cluster& cluster) {
  return within_window(4, cluster);
}

Pace::Pace(const SystemPlan& plan)
    : plan_(plan),
      usual_width_(usual_window(plan.layout().cluster())),
      is_nested_(std::ranges::any_of(
          plan.sweeps(), [&plan](NodeId node) { return plan.sweep(node).shape->is_aged[1]; })),
      bytes_(plan.size()) {}

void Pace::set_busy(const AgedNode& sweep, bool is_busy) {
  if (is_busy) {
    busy_.insert(sweep);
  } else {
    busy_.erase(sweep);
  }
}

void Pace::note_bytes(NodeId node, std::uint64_t bytes) {
  if (plan_.sweep(node).shape->is_aged[0]) {
    bytes_an_age_ += bytes - std::exchange(bytes_[plan_.place_of(node)], bytes);
  }
}

std::optional<Bounds> Pace::advance(std::int64_t oldest) {
  if (is_idle()) {
    return std::nullopt;
  }
  const std::int64_t outer = std::min(busy_.begin()->ages[0] + width(), end_);
  bounds_.inner = is_nested_ ? advance_inner(oldest) : PooledVector<Ages>();
  if (outer <= bounds_.outer && bounds_.inner.empty()) {
    return std::nullopt;
  }
  bounds_.outer = std::max(bounds_.outer, outer);
  bounds_.oldest = oldest;
  return bounds_;
}

/// It is 1 at first, so that the size of an age is known before there are many.
std::int64_t Pace::width() const {
  const Cluster& cluster = plan_.layout().cluster();
  const std::uint64_t ages_a_rank =
      cluster.window_bytes_a_rank / std::max<std::uint64_t>(bytes_an_age_, 1);
  const auto affordable =
      static_cast<std::int64_t>(std::min<std::uint64_t>(ages_a_rank, INT32_MAX)) *
      plan_.layout().ranks();
  return std::clamp<std::int64_t>(bytes_an_age_ == 0 && bounds_.outer <= 1 ? 1 : affordable, 1,
                                  usual_width_);
}

PooledVector<Ages> Pace::advance_inner(std::int64_t oldest) {
  inner_bounds_.erase(inner_bounds_.begin(),
                      inner_bounds_.lower_bound(oldest - plan_.longest_reach()));
  const std::int64_t width = inner_window(plan_.layout().cluster());
  PooledVector<Ages> moved;
  for (auto first = busy_.begin(); first != busy_.end();
       first = busy_.lower_bound({no_node, {first->ages[0] + 1, 0}})) {
    std::int64_t& bound = inner_bounds_.try_emplace(first->ages[0], width).first->second;
    if (first->ages[1] + width > bound) {
      bound = first->ages[1] + width;
      moved.push_back({first->ages[0], bound});
    }
  }
  return moved;
}

}  // namespace tagflow::detail
