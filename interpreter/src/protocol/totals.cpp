#include "protocol/totals.hpp"

#include <algorithm>
#include <iterator>

namespace tagflow::detail {

void add_up(Totals& sum, const Totals& part) {
  sum.ages += part.ages;
  sum.recovered += part.recovered;
  sum.cancelled = sum.cancelled || part.cancelled;
  std::ranges::copy(part.instructions, std::back_inserter(sum.instructions));
  sum.times.resize(part.times.size());
  for (std::size_t node = 0; node < sum.times.size(); ++node) {
    sum.times[node].kernel += part.times[node].kernel;
    sum.times[node].dispatch += part.times[node].dispatch;
  }
  for (const auto& [node, race] : part.races) {
    sum.races[node].best += race.best;
    sum.races[node].fallbacks += race.fallbacks;
    sum.races[node].untried += race.untried;
  }
}

}  // namespace tagflow::detail
