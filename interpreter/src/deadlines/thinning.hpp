#pragma once

#include <tagflow/graph/tag.hpp>

#include <algorithm>
#include <cstdint>

namespace tagflow::detail {

/// Chooses which slots an overloaded source on a shared clock leaves out. All sources rank the
/// slots alike, so those that keep as many keep the same ones, and a zip finds pairs. Not
/// thread-safe.
class Thinning {
 public:
  bool keeps(Age slot) const noexcept {
    // Multiples of the golden ratio leave the most even gaps, however many are kept.
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    return static_cast<double>(slot * golden_ratio) <= kept_ * 0x1p64;
  }

  // Down by a factor and up by a step, so that sources which compete come to the same part.
  void note_refusal() noexcept { kept_ *= 0.98; }
  void note_admission() noexcept { kept_ = std::min(1.0, kept_ + 0.0005); }
  void note_idleness() noexcept { kept_ = std::min(1.0, kept_ + 0.05); }

 private:
  double kept_ = 1;
};

}  // namespace tagflow::detail
