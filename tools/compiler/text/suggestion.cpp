#include "compiler/text/suggestion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace tagflow::compiler {
namespace {

/// The fewest insertions, deletions, replacements and swaps of neighbours that make one the other.
std::size_t slips_between(std::string_view one, std::string_view other) {
  std::vector<std::size_t> row(other.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= one.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= other.size(); ++j) {
      const std::size_t replaced = above[j - 1] + (one[i - 1] == other[j - 1] ? 0 : 1);
      row[j] = std::min({replaced, above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && one[i - 1] == other[j - 2] && one[i - 2] == other[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view written, const Words& candidates) {
  std::string_view best;
  std::size_t too_many_slips = written.size() < 6 ? 2 : 3;
  for (const std::string_view candidate : candidates) {
    const auto [shorter, longer] = std::minmax({written.size(), candidate.size()});
    if (longer - shorter >= too_many_slips) {
      continue;
    }
    const std::size_t slips = slips_between(written, candidate);
    if (slips > 0 && slips < too_many_slips) {
      best = candidate;
      too_many_slips = slips;
    }
  }
  return best.empty() ? "" : fmt::format("; did you mean \"{}\"?", best);
}

}  // namespace tagflow::compiler
