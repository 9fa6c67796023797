#include "vision/lanes/fitting.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

#include "vision/lanes/search.hpp"

namespace tagflow::vision {
namespace {

using Terms = LaneLine::Terms;

// All lengths are shares of the frame's width.

/// Between the lines that are tried, and how near one of them a mark must be.
constexpr double grid = 0.005;

/// The usual change of each term in a frame, and the usual error of a mark.
constexpr Terms usual_change{0.006, 0.003, 0.004};
constexpr double usual_error = 0.005;

struct Vote {
  LaneLine line;
  std::ptrdiff_t marks = 0;
};

/// The best line that starts at `nearest_x`. It must lean towards the middle.
Vote best_from(double nearest_x, std::span<const Mark> marks) {
  constexpr int steps = 40;
  Vote best;
  for (int step = -steps; step <= steps; ++step) {
    const double furthest_x = 0.5 + (step * grid);
    const LaneLine line = LaneLine::straight(nearest_x, furthest_x);
    const auto count = std::ranges::count_if(marks, [&line](const Mark& mark) {
      return std::abs(line.x_at(mark.distance) - mark.x) < grid;
    });
    const bool leans_inwards = (furthest_x - nearest_x) * (0.5 - nearest_x) > 0;
    if (leans_inwards && count > best.marks) {
      best = {line, count};
    }
  }
  return best;
}

/// Normal equations for the change of each term. The last column is their right-hand side.
class Equations {
 public:
  explicit Equations(double frames) {
    for (std::size_t term = 0; term < rows_.size(); ++term) {
      rows_[term][term] = 1 / (usual_change[term] * usual_change[term] * frames);
    }
  }

  void add(const Terms& terms, double miss, double weight) {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      for (std::size_t column = 0; column < terms.size(); ++column) {
        rows_[row][column] += weight * terms[row] * terms[column];
      }
      rows_[row].back() += weight * terms[row] * miss;
    }
  }

  /// By elimination, in which the prior keeps every pivot positive.
  LaneLine applied_to(LaneLine line) && {
    for (std::size_t pivot = 0; pivot < rows_.size(); ++pivot) {
      const Row used = rows_[pivot];
      for (Row& row : rows_) {
        const double factor = &row == &rows_[pivot] ? 0 : row[pivot] / used[pivot];
        std::ranges::transform(row, used, row.begin(), [factor](double own, double other) {
          return own - (factor * other);
        });
      }
    }
    for (std::size_t term = 0; term < rows_.size(); ++term) {
      line.factors[term] += rows_[term].back() / rows_[term][term];
    }
    return line;
  }

 private:
  using Row = std::array<double, 4>;

  std::array<Row, 3> rows_{};
};

/// Tukey's weight: 1 on the line, and 0 from `reach` on.
double closeness(const LaneLine& line, const Mark& mark, double reach) {
  const double miss = (mark.x - line.x_at(mark.distance)) / reach;
  const double nearness = std::max(1 - (miss * miss), 0.0);
  return nearness * nearness;
}

}  // namespace

std::optional<LaneLine> find_line(Side side, std::span<const Mark> marks, int searched_rows) {
  // From the middle outwards, to well beyond the frame.
  constexpr int steps = 80;
  const double outwards = side == Side::left ? -2 * grid : 2 * grid;
  std::vector<Vote> votes;
  for (int step = 1; step <= steps; ++step) {
    votes.push_back(best_from(0.5 + (step * outwards), marks));
  }
  const std::ptrdiff_t most = std::ranges::max(votes, {}, &Vote::marks).marks;
  const int fewest = std::max(searched_rows / 6, 5);
  const auto enough = std::max<std::ptrdiff_t>(most / 4, fewest);
  const auto first =
      std::ranges::find_if(votes, [enough](const Vote& vote) { return vote.marks >= enough; });
  if (first == votes.end()) {
    return std::nullopt;
  }
  // Lines that only graze the same marks come before the one that runs through them.
  const auto end = std::ranges::next(first, steps / 6, votes.end());
  return std::ranges::max_element(first, end, {}, &Vote::marks)->line;
}

std::optional<FollowedLine> follow_line(const LaneLine& expected, std::span<const Mark> marks,
                                        double frames) {
  constexpr double least_support = 3;
  LaneLine line = expected;
  double support = 0;
  // Each round trusts only the marks that are nearer to the last one's line.
  for (const double strictness : {1.0, 1.5, 2.0, 3.0}) {
    Equations equations(frames);
    support = 0;
    for (const Mark& mark : marks) {
      const double weight = closeness(line, mark, search_reach_at(mark.distance) / strictness);
      equations.add(LaneLine::terms_at(mark.distance), mark.x - expected.x_at(mark.distance),
                    weight / (usual_error * usual_error));
      support += weight;
    }
    line = std::move(equations).applied_to(expected);
  }
  return support >= least_support ? std::optional(FollowedLine{line, support}) : std::nullopt;
}

}  // namespace tagflow::vision
