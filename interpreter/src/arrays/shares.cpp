#include "arrays/shares.hpp"

#include <algorithm>
#include <numeric>

namespace tagflow::detail {
namespace {

/// Deals out the numbers of the outermost index from `dealt.begin` to `dealt.end`, in one block for
/// each rank.
void deal(Box dealt, const std::vector<int>& workers, std::vector<Region>& shares) {
  const Interval numbers = dealt[0];
  const int all_workers = std::reduce(workers.begin(), workers.end());
  int workers_so_far = 0;
  dealt[0].end = numbers.begin;
  for (std::size_t rank = 0; rank < workers.size(); ++rank) {
    workers_so_far += workers[rank];
    const Coordinate taken = ((length(numbers) * workers_so_far) + all_workers - 1) / all_workers;
    dealt[0] = {dealt[0].end, numbers.begin + taken};
    shares[rank] |= Region(dealt);
  }
}

/// Where the end is not known, the blocks are dealt in rounds that grow by a quarter. So the
/// borders are few, and the shares are near their sizes wherever the end comes.
std::vector<Region> shares_by_index(const Box& domain, const std::vector<int>& workers) {
  constexpr Coordinate beyond_any_extent = endless / 64;
  std::vector<Region> shares(workers.size());
  Box round = domain;
  if (domain[0].end < beyond_any_extent) {
    deal(round, workers, shares);
    return shares;
  }
  const Coordinate first_round = Coordinate{2} * std::reduce(workers.begin(), workers.end());
  for (Coordinate size = first_round; round[0].begin < domain[0].end; size += size / 4) {
    round[0].end = std::min(round[0].begin + size, domain[0].end);
    deal(round, workers, shares);
    round[0].begin = round[0].end;
  }
  return shares;
}

}  // namespace

Shares::Shares(const SystemPlan& plan) : plan_(plan), shares_(plan.size()) {
  const std::vector<int>& workers = plan.layout().cluster().workers;
  for (const NodeId node : plan.sweeps()) {
    const Box& domain = plan.sweep(node).domain;
    const bool is_by_index = plan.layout().placement().spreads[node] == Spread::by_index;
    shares_[plan.place_of(node)] =
        is_by_index ? shares_by_index(domain, workers) : std::vector{Region(domain)};
  }
  for (int round = 0; round < std::ranges::max(workers); ++round) {
    for (Rank rank = 0; rank < std::ssize(workers); ++rank) {
      if (round < workers[static_cast<std::size_t>(rank)]) {
        rotation_.push_back(rank);
      }
    }
  }
}

std::optional<Rank> Shares::owner_of(const AgedNode& sweep) const {
  switch (plan_.layout().placement().spreads[sweep.node]) {
    case Spread::by_index:
      return std::nullopt;
    case Spread::by_age:
      return rotation_[static_cast<std::size_t>(sweep.ages[0]) % rotation_.size()];
    default:
      return plan_.layout().rank_of(sweep.node);
  }
}

}  // namespace tagflow::detail
