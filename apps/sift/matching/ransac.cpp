#include "sift/matching/ransac.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <random>
#include <span>
#include <tuple>

namespace tagflow::sift {
namespace {

constexpr double tolerance = 3;

/// Any four matches agree with some homography, and of hundreds a few more do by chance.
constexpr std::size_t least_support = 8;

constexpr int most_draws = 50'000;
constexpr int least_draws = 500;
constexpr double risk_of_a_miss = 0.001;
constexpr int most_polishes = 10;

using Draw = std::array<Match, 4>;

double squared_error(const Homography& homography, const Match& match) {
  const Point mapped = homography(match.from);
  const double across = mapped.x - match.to.x;
  const double down = mapped.y - match.to.y;
  return (across * across) + (down * down);
}

struct Hypothesis {
  Homography homography;
  /// The points of the second picture at which a match agrees.
  std::size_t support = 0;
  /// The same, each by Tukey's weight for its error. So one plane that fits closely beats a
  /// compromise between two.
  double score = 0;
};

/// `matches` are sorted by their second point. Each point counts once, or else a homography that
/// shrinks the whole picture onto a much matched point would win.
Hypothesis judge(const Homography& homography, std::span<const Match> matches) {
  Hypothesis hypothesis{.homography = homography};
  const Match* counted = nullptr;
  for (const Match& match : matches) {
    const double closeness = 1 - (squared_error(homography, match) / (tolerance * tolerance));
    if (closeness >= 0 && (counted == nullptr || counted->to != match.to)) {
      ++hypothesis.support;
      hypothesis.score += closeness * closeness * closeness;
      counted = &match;
    }
  }
  return hypothesis;
}

/// Twice a triangle's area, with the sign of its sense of rotation.
double turn_of(Point first, Point second, Point third) {
  return ((second.x - first.x) * (third.y - first.y)) -
         ((second.y - first.y) * (third.x - first.x));
}

/// Between two views of a plane, all triangles keep their sense, or all are mirrored.
bool could_be_views(const Draw& draw) {
  std::array<double, 4> senses{};
  for (std::size_t i = 0; i < draw.size(); ++i) {
    const Match& first = draw[i];
    const Match& second = draw[(i + 1) % draw.size()];
    const Match& third = draw[(i + 2) % draw.size()];
    senses[i] =
        turn_of(first.from, second.from, third.from) * turn_of(first.to, second.to, third.to);
  }
  const auto [least, most] = std::ranges::minmax(senses);
  return least > 0 || most < 0;
}

Hypothesis polished(Hypothesis best, std::span<const Match> matches) {
  for (int round = 0; round < most_polishes; ++round) {
    std::vector<Match> agreeing;
    std::ranges::copy_if(matches, std::back_inserter(agreeing),
                         [&best](const Match& match) { return agrees(best.homography, match); });
    const std::optional<Homography> refitted = fit_homography(agreeing);
    const Hypothesis next = refitted ? judge(*refitted, matches) : Hypothesis();
    if (next.score <= best.score) {
      break;
    }
    best = next;
  }
  return best;
}

/// After so many, a draw from the supporters alone has almost surely been among them.
int draws_needed(std::size_t support, std::size_t matches) {
  const double chance = std::pow(static_cast<double>(support) / static_cast<double>(matches), 4);
  const double draws = chance > 0 ? std::log(risk_of_a_miss) / std::log1p(-chance) : most_draws;
  return static_cast<int>(std::clamp<double>(draws, least_draws, most_draws));
}

}  // namespace

bool agrees(const Homography& homography, const Match& match) {
  return squared_error(homography, match) <= tolerance * tolerance;
}

std::optional<Homography> find_homography(std::vector<Match> matches, std::uint64_t seed) {
  if (matches.size() < least_support) {
    return std::nullopt;
  }
  std::ranges::sort(matches, {}, [](const Match& match) { return std::tie(match.to, match.from); });
  // The standard fixes what this engine gives, but not what its distributions make of that.
  std::mt19937_64 random(seed);
  Hypothesis best;
  double best_unpolished = 0;
  for (int number = 0; number < draws_needed(best.support, matches.size()); ++number) {
    Draw draw;
    std::ranges::generate(draw, [&] { return matches[random() % matches.size()]; });
    const std::optional homography = could_be_views(draw) ? fit_homography(draw) : std::nullopt;
    const Hypothesis drawn = homography ? judge(*homography, matches) : Hypothesis();
    if (drawn.score > best_unpolished) {
      best_unpolished = drawn.score;
      best = std::ranges::max(best, polished(drawn, matches), {}, &Hypothesis::score);
    }
  }
  return best.support >= least_support ? std::optional(best.homography) : std::nullopt;
}

}  // namespace tagflow::sift
