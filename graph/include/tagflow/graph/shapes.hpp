#pragma once

// What array nodes hold, and which parts of them sweep nodes read and write.

#include <tagflow/graph/box.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tagflow::detail {

inline constexpr std::size_t age_levels = 2;

/// An outer age, and an inner one that is nested in it. A level that is not used is at 0.
using Ages = std::array<std::int64_t, age_levels>;

/// When an age is an array's last.
enum class Ending : std::uint8_t {
  /// Never: no store is final.
  none,
  /// When all of its stores are final.
  all,
  /// When one of them is.
  one,
};

/// What a fetch gets where it reaches over an array's edge.
enum class Edge : std::uint8_t {
  /// Nothing: there is no such instance.
  none,
  /// What lies at the other edge.
  wrap,
  /// Zeros.
  pad,
  /// The nearest element.
  clamp,
};

/// What an array holds at one age is a generation.
struct ArrayShape {
  std::string name{};
  /// Its place among the arrays of its system.
  std::size_t number = 0;
  std::size_t element_bytes = 1;
  std::size_t dimensions = 0;
  /// `endless` where it grows.
  Point extents{1, 1, 1, 1};
  std::size_t levels = 0;
  Ending ending = Ending::none;
  /// Stores name no position. Elements get theirs when the generation is sealed, by their makers'
  /// tags.
  bool is_set = false;
};

struct AgeTerm {
  /// Whether `offset` counts from the instance's own age on this level, and not from 0.
  bool follows = false;
  std::int64_t offset = 0;

  bool operator==(const AgeTerm&) const = default;
};

/// Instance n reaches `width` positions from `pitch * n + offset` on.
struct Subscript {
  /// Which of the instance's indices is n. With none, n is 0.
  std::optional<std::size_t> variable{};
  Coordinate pitch = 1;
  Coordinate offset = 0;
  Coordinate width = 1;
};

/// A fetch or a store. It takes the whole of each dimension that has no subscript.
struct Access {
  std::shared_ptr<const ArrayShape> array{};
  std::array<AgeTerm, age_levels> ages{};
  std::vector<Subscript> subscripts{};
  Edge edge = Edge::none;
  /// For a store: an instance may leave it out.
  bool is_optional = false;
  /// Where it was written, as `life.p2g:14`; may be empty.
  std::string origin{};
};

enum class Ordering : std::uint8_t {
  /// Any number of instances fire at once.
  none,
  /// One at a time, by age and index.
  own,
  /// As that, and in turn with all others of its system that have this ordering.
  shared,
};

/// All the instances of a sweep node at one age are a sweep. They are numbered from 0 in each
/// dimension, and an index is its number times its step.
struct SweepShape {
  std::string name{};
  /// Its place among the sweep nodes of its system, as they were declared.
  std::size_t number = 0;
  /// By level: whether it has an instance for each age.
  std::array<bool, age_levels> is_aged{};
  std::size_t indices = 0;
  Point steps{1, 1, 1, 1};
  /// The dimensions nest as those of the arrays do. This lists them as a tag does.
  std::array<std::size_t, most_dimensions> tag_order{0, 1, 2, 3};
  /// One for each of the node's inputs from arrays, and each of its outputs to them.
  std::vector<Access> fetches{};
  std::vector<Access> stores{};
  Ordering ordering = Ordering::none;
  /// Its first input is a stream, whose item of each age it takes.
  bool takes_items = false;
  /// Its only output is a new stream, which gets an item from each sweep.
  bool gives_items = false;
};

/// The level on which it counts its own ages, if no fetch gives them: it is then a source.
std::optional<std::size_t> counted_level(const SweepShape& sweep);

/// Whether its instances need more than their inputs to fire. They are then all on one rank.
bool takes_turns(const SweepShape& sweep);

/// Whether the generation that `fetch` reads tells which sweep reads it.
bool is_lead(const SweepShape& sweep, const Access& fetch);

bool grows(const ArrayShape& array);

/// Whether a dimension that has no subscript grows.
bool is_open(const Access& access);

/// The generation that `access` names in the sweep at `ages`. It may lie before age 0.
Ages generation_of(const Access& access, const Ages& ages);

/// The reverse, for a lead fetch or any access that follows all the ages of its sweep.
Ages sweep_of(const Access& access, const Ages& generation);

/// Whether `access` names `generation` in any sweep.
bool may_name(const Access& access, const Ages& generation);

/// Whether final stores through `store` end the array. A source's own age is not the one that a
/// nested array ends on.
bool marks_array(const SweepShape& sweep, const Access& store);

/// Spells a generation, as `cells(4)`, or a position in it, as `cells(4)[8]`.
std::string spell(const ArrayShape& array, const Ages& ages);
std::string spell(const ArrayShape& array, const Ages& ages, const Point& position);

/// The tag of an instance. An inner age is the first part of its path.
Tag tag_of(const SweepShape& sweep, const Ages& ages, const Point& instance);

/// Throws Error, naming the node, unless it is clear which instances `sweep` has.
void check(const SweepShape& sweep);

}  // namespace tagflow::detail
