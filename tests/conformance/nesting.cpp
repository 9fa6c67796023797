#include "conformance/nesting.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tagflow::testing {
namespace {

using Kind = Nesting::Kind;

/// What the enclosing skeletons allow.
struct Leave {
  bool state = true;
  bool gaps = true;
  bool new_ages = true;
};

bool is_allowed(Kind kind, Leave leave) {
  const bool needs_state =
      kind == Kind::running_mix || kind == Kind::sliding || kind == Kind::itermem;
  const bool needs_gaps =
      kind == Kind::filter || kind == Kind::fill_absent || kind == Kind::sliding;
  return (leave.state || !needs_state) && (leave.gaps || !needs_gaps) &&
         (leave.new_ages || kind != Kind::flat_map);
}

Leave leave_inside(Kind kind, Leave outside) {
  const bool is_transparent = kind == Kind::pipeline || kind == Kind::branch || kind == Kind::zip;
  return {.state = outside.state && (is_transparent || kind == Kind::itermem),
          .gaps = outside.gaps && (is_transparent || kind == Kind::farm),
          .new_ages = outside.new_ages && (kind == Kind::pipeline || kind == Kind::farm)};
}

Nesting draw(std::mt19937& random, Leave leave, std::size_t depth, bool goes_deepest) {
  const bool is_leaf = depth == deepest_nesting || (!goes_deepest && random() % 2 == 0);
  // Half of the inner nodes have two parts, or few leaves would be left any leave.
  const Kind first_inner = random() % 2 == 0 ? Kind::farm : Kind::pipeline;
  std::uniform_int_distribution kinds(static_cast<int>(is_leaf ? Kind::stage : first_inner),
                                      static_cast<int>(is_leaf ? Kind::sliding : Kind::zip));
  Nesting nesting{.salt = static_cast<std::uint32_t>(random()), .depth = depth};
  do {
    nesting.kind = static_cast<Kind>(kinds(random));
  } while (!is_allowed(nesting.kind, leave));

  const std::size_t parts =
      (nesting.kind >= Kind::farm ? 1U : 0U) + (nesting.kind >= Kind::pipeline ? 1U : 0U);
  const std::size_t deepest_part = random() % 2;
  for (std::size_t part = 0; part < parts; ++part) {
    nesting.parts.push_back(draw(random, leave_inside(nesting.kind, leave), depth + 1,
                                 goes_deepest && (parts == 1 || part == deepest_part)));
  }
  return nesting;
}

template <class Function>
Ages for_each_present(Ages ages, Function function) {
  for (std::optional<Datum>& item : ages) {
    item = item ? function(*item) : item;
  }
  return ages;
}

/// For a body, which gives one result for one item.
Datum apply_body(const Nesting& body, const Datum& item) {
  return by_plain_loops(body, {item}).front().value_or(Datum());
}

std::vector<Datum> apply_to_all(const Nesting& body, std::vector<Datum> items) {
  for (Datum& item : items) {
    item = apply_body(body, item);
  }
  return items;
}

Datum divide_and_conquer(const Nesting& farm, const Datum& problem) {
  if (problem.fuel[farm.depth] == 0) {
    return apply_body(farm.parts[0], problem);
  }
  std::vector<Datum> results = offspring(burn(problem, farm.depth), 1 + (problem.key % 2));
  for (Datum& result : results) {
    result = divide_and_conquer(farm, result);
  }
  return mix_all(results);
}

Datum loop(const Nesting& nesting, Datum item) {
  while (item.fuel[nesting.depth] > 0) {
    item = burn(apply_body(nesting.parts[0], item), nesting.depth);
  }
  return item;
}

Ages expand(const Ages& input) {
  Ages output;
  for (const std::optional<Datum>& item : input) {
    for (const Datum& child : item ? offspring(*item, item->key % 3) : std::vector<Datum>()) {
      output.emplace_back(child);
    }
  }
  return output;
}

Ages plain_branch(const Nesting& nesting, const Ages& input) {
  Ages output(input.size());
  for (const bool verdict : {true, false}) {
    std::vector<std::size_t> ages;
    Ages chosen;
    for (std::size_t age = 0; age < input.size(); ++age) {
      if (const std::optional<Datum>& item = input[age]; item && is_lucky(*item) == verdict) {
        ages.push_back(age);
        chosen.push_back(item);
      }
    }
    const Ages results = by_plain_loops(nesting.parts[verdict ? 0 : 1], chosen);
    for (std::size_t i = 0; i < ages.size(); ++i) {
      output[ages[i]] = results[i];
    }
  }
  return output;
}

/// The state of the serial nodes in an itermem's body must last from one item to the next. Here it
/// does so by applying the body to all the items so far, and keeping the last result.
Ages remember(const Nesting& body, const Ages& input) {
  Datum state;
  Ages so_far;
  return for_each_present(input, [&](const Datum& item) {
    so_far.emplace_back(mix(state, item));
    return state = by_plain_loops(body, so_far).back().value_or(Datum());
  });
}

Ages plain_zip(const Ages& left, Ages right) {
  for (std::size_t age = 0; age < left.size(); ++age) {
    const std::optional<Datum>& first = left[age];
    std::optional<Datum>& second = right[age];
    second = first && second ? std::optional(mix(*first, *second)) : std::nullopt;
  }
  return right;
}

}  // namespace

Datum scramble(Datum datum, std::uint32_t salt) {
  datum.key = ((datum.key ^ salt) * 2654435761U >> 7U) + salt;
  datum.sum = (datum.sum * 0.7F) + (static_cast<float>(datum.key % 1000) / 7);
  return datum;
}

Datum mix(const Datum& first, const Datum& second) {
  return {(first.key * 31) + second.key, (first.sum / 3) + second.sum, second.fuel};
}

Datum mix_all(const std::vector<Datum>& data) {
  return std::accumulate(data.begin(), data.end(), Datum(), mix);
}

std::vector<Datum> offspring(const Datum& datum, std::uint32_t count) {
  std::vector<Datum> children;
  while (children.size() < count) {
    children.push_back(scramble(datum, static_cast<std::uint32_t>(children.size())));
  }
  return children;
}

bool is_lucky(const Datum& datum) {
  return datum.key % 5 < 3;
}

Datum refuel(Datum datum, std::size_t depth) {
  datum.fuel[depth] = static_cast<std::uint8_t>(datum.key % 3);
  return datum;
}

Datum burn(Datum datum, std::size_t depth) {
  --datum.fuel[depth];
  return datum;
}

Nesting random_nesting(std::mt19937& random) {
  return draw(random, {}, 0, true);
}

Ages by_plain_loops(const Nesting& nesting, const Ages& input) {
  const std::vector<Nesting>& parts = nesting.parts;
  std::optional<Datum> state;
  switch (nesting.kind) {
    case Kind::stage:
      return for_each_present(input,
                              [&](const Datum& item) { return scramble(item, nesting.salt); });
    case Kind::running_mix:
      return for_each_present(
          input, [&](const Datum& item) { return state = mix(state.value_or(Datum()), item); });
    case Kind::filter:
      return for_each_present(input, [](const Datum& item) {
        return is_lucky(item) ? std::optional(item) : std::nullopt;
      });
    case Kind::fill_absent: {
      Ages output = input;
      std::ranges::replace(output, std::optional<Datum>(), Datum{.key = nesting.salt});
      return output;
    }
    case Kind::flat_map:
      return expand(input);
    case Kind::sliding:
      return for_each_present(input, [&](const Datum& item) {
        const std::optional<Datum> before = std::exchange(state, item);
        return before ? std::optional(mix(*before, item)) : std::nullopt;
      });
    case Kind::farm:
      return by_plain_loops(parts[0], input);
    case Kind::scm:
    case Kind::data_farm:
      return for_each_present(input, [&](const Datum& item) {
        return mix_all(apply_to_all(parts[0], offspring(item, 1 + (item.key % 3))));
      });
    case Kind::task_farm:
      return for_each_present(input, [&](const Datum& item) {
        return divide_and_conquer(nesting, refuel(item, nesting.depth));
      });
    case Kind::loop_while:
      return for_each_present(
          input, [&](const Datum& item) { return loop(nesting, refuel(item, nesting.depth)); });
    case Kind::itermem:
      return remember(parts[0], input);
    case Kind::pipeline:
      return by_plain_loops(parts[1], by_plain_loops(parts[0], input));
    case Kind::branch:
      return plain_branch(nesting, input);
    case Kind::zip:
      return plain_zip(by_plain_loops(parts[0], input), by_plain_loops(parts[1], input));
  }
  return {};
}

}  // namespace tagflow::testing
