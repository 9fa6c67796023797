#include "trace/analysis/causes.hpp"

#include <algorithm>
#include <functional>
#include <queue>
#include <ranges>

namespace tagflow::trace {
namespace {

/// Merges the threads' firings, which are each in that order.
template <class Action>
void for_each_by_end(const TracedRun& run, Action action) {
  using Next = std::pair<Time, FiringId>;
  std::priority_queue<Next, std::vector<Next>, std::greater<>> heads;
  for (const Thread& thread : run.threads) {
    if (thread.first < thread.end) {
      heads.emplace(run.firings[thread.first].end, thread.first);
    }
  }
  while (!heads.empty()) {
    FiringId firing = heads.top().second;
    heads.pop();
    const FiringId end = run.threads[run.firings[firing].thread].end;
    do {
      action(firing++);
    } while (firing < end && (heads.empty() || run.firings[firing].end < heads.top().first));
    if (firing < end) {
      heads.emplace(run.firings[firing].end, firing);
    }
  }
}

std::vector<bool> nodes_fed_by_sources(const TracedRun& run) {
  std::vector<bool> is_fed(run.setup.nodes.size());
  for (NodeId source = 0; source < is_fed.size(); ++source) {
    if (is_source(run.setup.nodes[source])) {
      const std::vector<bool> is_reached = nodes_reached(run.structure, source);
      for (NodeId node = 0; node < is_fed.size(); ++node) {
        is_fed[node] = is_fed[node] || is_reached[node] || node == source;
      }
    }
  }
  return is_fed;
}

}  // namespace

Causes::Causes(const TracedRun& run)
    : run_(run), predecessors_(run.firings.size(), no_firing), is_fed_(nodes_fed_by_sources(run)) {
  link_serial_firings();
  for (std::uint32_t transfer = 0; transfer < run.transfers.size(); ++transfer) {
    for (const FiringId maker : run.transfers[transfer].makers) {
      transfers_.emplace_back(maker, transfer);
    }
  }
  std::ranges::sort(transfers_);
}

void Causes::link_serial_firings() {
  std::vector<FiringId> last_of_node(run_.setup.nodes.size(), no_firing);
  for_each_by_end(run_, [&](FiringId firing) {
    const NodeId node = run_.firings[firing].node;
    if (fires_in_order(run_.setup.nodes[node])) {
      predecessors_[firing] = std::exchange(last_of_node[node], firing);
    }
    const std::span<const Token> inputs = inputs_of(run_, firing);
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      if (is_state(firing, input) && inputs[input].maker != no_firing) {
        predecessors_[firing] = inputs[input].maker;
      }
    }
  });
}

bool Causes::is_state(FiringId firing, std::size_t input) const {
  const NodeRecord& node = run_.setup.nodes[run_.firings[firing].node];
  return node.folds ? input == 0 : input < node.inputs.size() && node.inputs[input].lags;
}

Causes::Arrival Causes::arrival_of(FiringId maker, FiringId consumer) const {
  Arrival arrival{.maker = maker, .time = run_.firings[maker].end};
  const Rank rank = rank_of(run_, consumer);
  if (rank_of(run_, maker) == rank) {
    return arrival;
  }
  // A scatter's parts go in several transfers. The last that came in time is taken to be the one.
  const Time fireable = run_.firings[consumer].fireable;
  const auto first = std::ranges::lower_bound(transfers_, std::pair(maker, 0U));
  const auto is_in_time = [&](const std::pair<FiringId, std::uint32_t>& entry) {
    return entry.first == maker && run_.transfers[entry.second].arrived <= fireable;
  };
  for (auto entry = std::partition_point(first, transfers_.end(), is_in_time); entry != first;) {
    const Transfer& transfer = run_.transfers[(--entry)->second];
    if (transfer.to == rank) {
      return {maker, std::max(arrival.time, transfer.arrived), &transfer};
    }
  }
  // The record of the transfer was lost, or it came just as the consumer began.
  arrival.time = std::max(arrival.time, fireable);
  return arrival;
}

bool Causes::is_fed(FiringId firing) const {
  return is_fed_[run_.firings[firing].node];
}

Causes::Arrival Causes::last_input(FiringId firing) const {
  return last_among_inputs(firing, false);
}

Causes::Arrival Causes::last_fed_input(FiringId firing) const {
  return last_among_inputs(firing, is_fed(firing));
}

Causes::Arrival Causes::last_among_inputs(FiringId firing, bool needs_fed) const {
  Arrival last;
  const std::span<const Token> inputs = inputs_of(run_, firing);
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    const FiringId maker = inputs[input].maker;
    if (maker == no_firing || is_state(firing, input) || (needs_fed && !is_fed(maker))) {
      continue;
    }
    const Arrival arrival = arrival_of(maker, firing);
    if (last.maker == no_firing || arrival.time > last.time) {
      last = arrival;
    }
  }
  return last;
}

}  // namespace tagflow::trace
