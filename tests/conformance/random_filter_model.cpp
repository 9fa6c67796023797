#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

#include "conformance/filter_model.hpp"

namespace tagflow::testing {
namespace {

/// So many items come out for so many that go in.
struct Gain {
  std::size_t out = 1;
  std::size_t in = 1;

  Gain operator*(Gain other) const {
    const std::size_t common = std::gcd(out * other.out, in * other.in);
    return {out * other.out / common, in * other.in / common};
  }
};

struct Drawn {
  FilterModel model;
  Gain gain;
};

/// The smallest whole numbers in the same proportion.
std::vector<std::size_t> whole_numbers(const std::vector<Gain>& fractions) {
  std::size_t denominator = 1;
  for (const Gain fraction : fractions) {
    denominator = std::lcm(denominator, fraction.in);
  }
  std::vector<std::size_t> numbers;
  numbers.reserve(fractions.size());
  for (const Gain fraction : fractions) {
    numbers.push_back(fraction.out * denominator / fraction.in);
  }
  return numbers;
}

class Drawer {
 public:
  explicit Drawer(std::uint64_t seed) : random_(seed) {
    // A third of the graphs run wholly in lanes, and another third have no state.
    kinds_ = 1 + (seed % 3) + (seed % 6 == 5 ? 1 : 0);
  }

  Drawn any(int depth) {
    while (true) {
      Drawn drawn = depth == 0 || up_to(5) == 0 ? filter() : compound(depth - 1);
      const bool has_small_weights =
          std::ranges::all_of(drawn.model.join, [](std::size_t weight) { return weight <= 12; });
      if (drawn.gain.out <= 6 && drawn.gain.in <= 6 && has_small_weights) {
        return drawn;
      }
    }
  }

  FilterModel loop() {
    kinds_ = std::min<std::size_t>(kinds_, 3);
    const Drawn body = any(1);
    FilterModel model{.kind = PartKind::loop, .split = weights_or_none(2), .join = weights(2)};
    // The way back must turn its share of the body's outputs into the joiner's weight.
    const Gain share =
        model.split.empty() ? Gain() : Gain{model.split[1], model.split[0] + model.split[1]};
    const Gain returning = Gain{model.join[0] + model.join[1], model.join[1]} * body.gain * share;
    const FilterModel way_back{.kind = PartKind::simd,
                               .regular = {returning.out, returning.in, returning.out + up_to(2)}};
    model.parts = {body.model, way_back};
    model.first = words(up_to(24));
    return model;
  }

 private:
  std::size_t up_to(std::size_t most) { return random_() % (most + 1); }

  Words words(std::size_t count) {
    Words drawn(count);
    std::ranges::generate(drawn, [this] { return static_cast<Word>(random_()); });
    return drawn;
  }

  std::vector<std::size_t> weights(std::size_t count) {
    std::vector<std::size_t> drawn(count);
    std::ranges::generate(drawn, [this] { return 1 + up_to(2); });
    return drawn;
  }

  std::vector<std::size_t> weights_or_none(std::size_t count) { return weights(up_to(1) * count); }

  FilterModel::Step step(std::size_t least) {
    const std::size_t pop = least + up_to(2);
    const std::size_t push = least + up_to(2);
    return {pop, push, pop + (up_to(1) * up_to(9))};
  }

  Drawn filter() {
    if (up_to(7) == 0) {
      return {{.kind = PartKind::delay, .first = words(up_to(6))}, {}};
    }
    FilterModel model{.kind = static_cast<PartKind>(up_to(kinds_ - 1)), .regular = step(1)};
    if (up_to(3) == 0) {
      model.initial = step(0);
    }
    return {model, Gain{model.regular.push, model.regular.pop} * Gain()};
  }

  Drawn compound(int depth) {
    Drawn whole;
    std::vector<Gain> gains(1 + up_to(2));
    for (Gain& gain : gains) {
      Drawn part = any(depth);
      whole.model.parts.push_back(std::move(part.model));
      whole.gain = whole.gain * part.gain;
      gain = part.gain;
    }
    if (up_to(1) == 0) {
      make_split_join(whole, gains);
    }
    return whole;
  }

  void make_split_join(Drawn& whole, std::vector<Gain> shares) {
    FilterModel& model = whole.model;
    model.kind = PartKind::split_join;
    model.split = weights_or_none(shares.size());
    const std::size_t round = std::reduce(model.split.begin(), model.split.end());
    for (std::size_t branch = 0; branch < model.split.size(); ++branch) {
      shares[branch] = shares[branch] * Gain{model.split[branch], round};
    }
    model.join = whole_numbers(shares);
    whole.gain = shares[0] * Gain{std::reduce(model.join.begin(), model.join.end()), model.join[0]};
  }

  std::mt19937_64 random_;
  /// How many of the kinds of filter it draws from.
  std::size_t kinds_;
};

}  // namespace

FilterModel random_model(std::uint64_t seed) {
  return Drawer(seed).any(3).model;
}

FilterModel random_loop_model(std::uint64_t seed) {
  return Drawer(seed).loop();
}

}  // namespace tagflow::testing
