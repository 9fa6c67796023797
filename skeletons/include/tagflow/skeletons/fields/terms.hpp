#pragma once

// What may stand between a field's brackets: `(a - 1)`, `[2 * x + 1]`, `[range<3>(x - 1)]`.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace tagflow::fields {

/// A kernel that uses one has an instance for each of its values.
struct AgeVariable {
  /// 0 for the outer age, and 1 for one that is nested in it.
  std::size_t level = 0;
};

struct IndexVariable {
  /// From 0 to 3. A tag lists a kernel's indices in this order.
  std::size_t number = 0;
};

namespace variables {

inline constexpr AgeVariable a{0};
inline constexpr AgeVariable b{1};
inline constexpr IndexVariable x{0};
inline constexpr IndexVariable y{1};
inline constexpr IndexVariable z{2};
inline constexpr IndexVariable w{3};

}  // namespace variables

/// A fixed age, or a variable plus an offset.
class AgeTerm {
 public:
  constexpr AgeTerm(AgeVariable variable, std::int64_t offset = 0)
      : variable_(variable), offset_(offset) {}
  template <std::integral Number>
  constexpr AgeTerm(Number age) : offset_(static_cast<std::int64_t>(age)) {}

  constexpr std::optional<AgeVariable> variable() const noexcept { return variable_; }
  constexpr std::int64_t offset() const noexcept { return offset_; }

 private:
  std::optional<AgeVariable> variable_;
  std::int64_t offset_;
};

constexpr AgeTerm operator+(AgeVariable variable, std::int64_t offset) {
  return {variable, offset};
}

constexpr AgeTerm operator-(AgeVariable variable, std::int64_t offset) {
  return {variable, -offset};
}

/// A fixed index, or a factor times a variable plus an offset.
class IndexTerm {
 public:
  constexpr IndexTerm(IndexVariable variable) : variable_(variable), factor_(1) {}
  template <std::integral Number>
  constexpr IndexTerm(Number index) : offset_(static_cast<std::int64_t>(index)) {}

  constexpr std::optional<IndexVariable> variable() const noexcept { return variable_; }
  constexpr std::int64_t factor() const noexcept { return factor_; }
  constexpr std::int64_t offset() const noexcept { return offset_; }

 private:
  friend constexpr IndexTerm operator+(IndexTerm term, std::int64_t offset);
  friend constexpr IndexTerm operator*(std::int64_t factor, IndexTerm term);

  std::optional<IndexVariable> variable_;
  std::int64_t factor_ = 0;
  std::int64_t offset_ = 0;
};

constexpr IndexTerm operator+(IndexTerm term, std::int64_t offset) {
  term.offset_ += offset;
  return term;
}

constexpr IndexTerm operator*(std::int64_t factor, IndexTerm term) {
  term.factor_ *= factor;
  term.offset_ *= factor;
  return term;
}

constexpr IndexTerm operator*(IndexTerm term, std::int64_t factor) {
  return factor * term;
}

constexpr IndexTerm operator-(IndexTerm term, std::int64_t offset) {
  return term + -offset;
}

constexpr IndexTerm operator-(std::int64_t offset, IndexTerm term) {
  return (-1 * term) + offset;
}

/// So many consecutive indices. `known_width` is 0 if the compiler does not know how many.
template <std::int64_t known_width>
struct Range {
  IndexTerm first;
  std::int64_t width = known_width;
};

/// `width` indices from `first` on. The compiler can then drop the checks of a kernel that reads
/// them, and vectorise it.
template <std::int64_t width>
  requires(width > 0)
constexpr Range<width> range(IndexTerm first) {
  return {first};
}

/// Both ends are included. Throws Error unless they differ in their offsets alone.
Range<0> range(IndexTerm first, IndexTerm last);

}  // namespace tagflow::fields
