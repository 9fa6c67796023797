#pragma once

// A random nesting of skeletons, as plain data, and the functions that its parts apply.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <vector>

namespace tagflow::testing {

inline constexpr std::size_t deepest_nesting = 4;

struct Datum {
  std::uint32_t key = 0;
  /// Rounding makes it depend on the order of every fold.
  float sum = 0;
  /// The rounds that the loop or recursion at each depth has left. Every other step keeps them.
  std::array<std::uint8_t, deepest_nesting + 1> fuel{};

  bool operator==(const Datum&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(key, sum, fuel);
  }
};

Datum scramble(Datum datum, std::uint32_t salt);
/// Neither commutative nor associative. The fuel is `second`'s.
Datum mix(const Datum& first, const Datum& second);
Datum mix_all(const std::vector<Datum>& data);
std::vector<Datum> offspring(const Datum& datum, std::uint32_t count);
bool is_lucky(const Datum& datum);
Datum refuel(Datum datum, std::size_t depth);
Datum burn(Datum datum, std::size_t depth);

struct Nesting {
  enum class Kind : std::uint8_t {
    // Without parts.
    stage,
    running_mix,
    filter,
    fill_absent,
    flat_map,
    sliding,
    // With one part.
    farm,
    scm,
    data_farm,
    task_farm,
    loop_while,
    itermem,
    // With two.
    pipeline,
    branch,
    zip,
  };

  Kind kind = Kind::stage;
  std::uint32_t salt = 0;
  std::size_t depth = 0;
  std::vector<Nesting> parts{};
};

/// One that may stand in a pipeline, and reaches `deepest_nesting`.
Nesting random_nesting(std::mt19937& random);

/// A stream by age, with nothing where an item is absent.
using Ages = std::vector<std::optional<Datum>>;

/// What `nesting` makes of a stream, by the definition of each skeleton as a plain loop.
Ages by_plain_loops(const Nesting& nesting, const Ages& input);

}  // namespace tagflow::testing
