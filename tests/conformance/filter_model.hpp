#pragma once

// Random filter graphs, and a plain interpreter of them that moves one item at a time.

#include <tagflow/filters.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace tagflow::testing {

using Word = std::uint32_t;
using Words = std::vector<Word>;

enum class PartKind : std::uint8_t {
  simd,
  stateless,
  stateful,
  /// It drops some of what it would push.
  dynamic,
  delay,
  pipeline,
  split_join,
  /// Its parts are its body and its way back.
  loop,
};

struct FilterModel {
  struct Step {
    std::size_t pop = 1;
    std::size_t push = 1;
    std::size_t peek = 1;
  };

  PartKind kind = PartKind::pipeline;
  Step regular{};
  std::optional<Step> initial{};
  std::vector<FilterModel> parts{};
  /// Empty to duplicate.
  std::vector<std::size_t> split{};
  std::vector<std::size_t> join{};
  /// What a delay gives first, or a loop's initial tokens.
  Words first{};
};

/// Its rates balance, and it has no loop.
FilterModel random_model(std::uint64_t seed);
/// A feedback loop whose rates balance. It may be starved.
FilterModel random_loop_model(std::uint64_t seed);

filters::FilterGraph<Word, Word> graph_of(const FilterModel& model);

/// All that the `items` allow.
Words interpret(const FilterModel& model, const Words& items);

}  // namespace tagflow::testing
