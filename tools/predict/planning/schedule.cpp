#include "predict/planning/schedule.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>
#include <tuple>
#include <utility>

namespace tagflow::predict {
namespace {

constexpr Rank undecided = -1;

/// A rank that is not busy looks for messages only now and then.
constexpr double usual_polling_seconds = 100e-6;

/// Tasks that the search may place, in all. It takes about a second.
constexpr std::size_t effort_limit = 30'000'000;

/// Places tasks one after another, each as early as its inputs and its rank's workers allow.
class Timeline {
 public:
  Timeline(const TaskGraph& graph, const Costs& costs, const std::vector<Rank>& ranks)
      : graph_(graph),
        costs_(costs),
        ranks_(ranks),
        free_at_(static_cast<std::size_t>(costs.size.ranks * costs.size.workers)),
        starts_(graph.tasks.size()),
        ends_(graph.tasks.size()) {}

  /// When it would start and end on `rank`.
  std::pair<double, double> try_on(Rank rank, TaskId task) {
    double start = first_free(rank);
    if (graph_.tasks[task].is_exclusive) {
      start = std::max(start, turns_end_[{graph_.tasks[task].node, rank}]);
    }
    double length = seconds_on(rank, graph_.tasks[task].seconds.median, costs_);
    for (const auto& [maker, bytes] : graph_.tasks[task].inputs) {
      if (ranks_[graph_.tasks[maker].unit] == rank) {
        start = std::max(start, ends_[maker]);
      } else {
        const double handling = handling_seconds(bytes.median, costs_);
        start = std::max(start, ends_[maker] + handling + wire_seconds(bytes.median, costs_) +
                                    usual_polling_seconds);
        length += handling;
      }
    }
    return {start, start + length};
  }

  void place(TaskId task) {
    const Rank rank = ranks_[graph_.tasks[task].unit];
    std::tie(starts_[task], ends_[task]) = try_on(rank, task);
    first_free(rank) = ends_[task];
    if (graph_.tasks[task].is_exclusive) {
      turns_end_[{graph_.tasks[task].node, rank}] = ends_[task];
    }
  }

  const std::vector<double>& starts() const noexcept { return starts_; }

  /// The latency, and for a tie the sum of the ends, which lets a search cross a plateau.
  std::pair<double, double> score() const {
    return {std::ranges::max(ends_), std::reduce(ends_.begin(), ends_.end())};
  }

 private:
  double& first_free(Rank rank) {
    const auto workers = free_at_.begin() + (std::ptrdiff_t{rank} * costs_.size.workers);
    return *std::min_element(workers, workers + costs_.size.workers);
  }

  const TaskGraph& graph_;
  const Costs& costs_;
  const std::vector<Rank>& ranks_;
  /// By rank and worker.
  std::vector<double> free_at_;
  /// When an exclusive node is free on a rank.
  std::map<std::pair<NodeId, Rank>, double> turns_end_;
  std::vector<double> starts_;
  std::vector<double> ends_;
};

/// Every maker comes before its consumers, since its way is no shorter, and its number is lower.
std::vector<TaskId> by_longest_way_ahead(const TaskGraph& graph) {
  std::vector<double> ways(graph.tasks.size());
  for (std::size_t task = graph.tasks.size(); task-- > 0;) {
    ways[task] += graph.tasks[task].seconds.median;
    for (const Task::Input& input : graph.tasks[task].inputs) {
      ways[input.maker] = std::max(ways[input.maker], ways[task]);
    }
  }
  std::vector<TaskId> order(graph.tasks.size());
  std::iota(order.begin(), order.end(), TaskId{0});
  std::ranges::sort(order, {}, [&ways](TaskId task) { return std::pair(-ways[task], task); });
  return order;
}

class Search {
 public:
  Search(const TaskGraph& graph, const Costs& costs)
      : graph_(graph), costs_(costs), order_(by_longest_way_ahead(graph)) {}

  Schedule run() && {
    start_with(undecided);
    place_greedily();
    improve();
    const std::vector<Rank> spread = ranks_;
    const Score spread_score = score_;
    // Where the wire costs more than the work, a greedy start is far from the best.
    start_with(0);
    improve();
    if (spread_score.first < score_.first) {
      ranks_ = spread;
    }
    const std::vector<double> starts = lay_out().starts();
    std::ranges::sort(order_, {}, [&starts](TaskId task) { return std::pair(starts[task], task); });
    return {std::move(ranks_), std::move(order_)};
  }

 private:
  using Score = std::pair<double, double>;

  void start_with(Rank rank) {
    ranks_.clear();
    for (const Unit& unit : graph_.units) {
      ranks_.push_back(unit.fixed_rank.value_or(rank));
    }
    effort_ = 0;
  }

  void place_greedily() {
    Timeline timeline(graph_, costs_, ranks_);
    for (const TaskId task : order_) {
      if (Rank& rank = ranks_[graph_.tasks[task].unit]; rank == undecided) {
        const auto end_on = [&](Rank other) { return timeline.try_on(other, task).second; };
        rank = std::ranges::min(std::views::iota(0, costs_.size.ranks), {}, end_on);
      }
      timeline.place(task);
    }
    std::ranges::replace(ranks_, undecided, 0);
  }

  Timeline lay_out() {
    Timeline timeline(graph_, costs_, ranks_);
    for (const TaskId task : order_) {
      timeline.place(task);
    }
    effort_ += (order_.size() + static_cast<std::size_t>(costs_.size.ranks)) *
               static_cast<std::size_t>(costs_.size.workers);
    return timeline;
  }

  void improve() {
    score_ = lay_out().score();
    for (Score before = {}; std::exchange(before, score_) != score_;) {
      for (std::size_t unit = 0; unit < ranks_.size() && effort_ < effort_limit; ++unit) {
        if (!graph_.units[unit].fixed_rank) {
          try_moves(unit);
          try_swaps(unit);
        }
      }
    }
  }

  void try_moves(std::size_t unit) {
    for (Rank rank = 0; rank < costs_.size.ranks; ++rank) {
      if (const Rank old = std::exchange(ranks_[unit], rank); old != rank && !is_better()) {
        ranks_[unit] = old;
      }
    }
  }

  void try_swaps(std::size_t unit) {
    for (std::size_t other = 0; other < unit; ++other) {
      if (!graph_.units[other].fixed_rank && ranks_[other] != ranks_[unit]) {
        std::swap(ranks_[unit], ranks_[other]);
        if (!is_better()) {
          std::swap(ranks_[unit], ranks_[other]);
        }
      }
    }
  }

  bool is_better() {
    const Score score = effort_ < effort_limit ? lay_out().score() : score_;
    return std::exchange(score_, std::min(score, score_)) > score;
  }

  const TaskGraph& graph_;
  const Costs& costs_;
  std::vector<TaskId> order_;
  std::vector<Rank> ranks_;
  Score score_;
  std::size_t effort_ = 0;
};

}  // namespace

double seconds_on(Rank rank, double traced_seconds, const Costs& costs) {
  const std::vector<double>& speeds = costs.profile.rank_speeds;
  return traced_seconds / (rank < std::ssize(speeds) ? speeds[static_cast<std::size_t>(rank)] : 1);
}

double handling_seconds(double bytes, const Costs& costs) {
  return costs.profile.processor_seconds_per_message +
         (bytes * costs.profile.processor_seconds_per_byte);
}

double wire_seconds(double bytes, const Costs& costs) {
  return costs.profile.latency_seconds + (bytes / costs.profile.bytes_per_second);
}

Schedule find_schedule(const TaskGraph& graph, const Costs& costs) {
  return Search(graph, costs).run();
}

}  // namespace tagflow::predict
