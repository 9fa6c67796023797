#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace tagflow::vision {

using Label = std::uint32_t;

/// Sets of labels that can be united, each with a `Sum`, which has `add`. A set goes by its lowest
/// label, so sets stay in the order in which they were first met.
template <class Sum>
class LabelSets {
 public:
  Label size() const noexcept { return static_cast<Label>(parents_.size()); }

  Label make(const Sum& sum) {
    parents_.push_back(size());
    sums_.push_back(sum);
    return parents_.back();
  }

  Label root_of(Label label) noexcept {
    while (parents_[label] != label) {
      parents_[label] = parents_[parents_[label]];
      label = parents_[label];
    }
    return label;
  }

  Sum& sum_of(Label label) noexcept { return sums_[root_of(label)]; }

  void unite(Label first, Label second) noexcept {
    const auto [kept, joining] = std::ranges::minmax({root_of(first), root_of(second)});
    if (kept != joining) {
      parents_[joining] = kept;
      sums_[kept].add(sums_[joining]);
    }
  }

  struct Renumbering {
    /// One for each set.
    std::vector<Sum> sums;
    /// By label: its set's place among those.
    std::vector<Label> places;
  };

  Renumbering renumbered() && {
    Label sets = 0;
    for (Label label = 0; label < size(); ++label) {
      // A parent comes before its children, so its entry holds its place already.
      if (parents_[label] == label) {
        sums_[sets] = sums_[label];
        parents_[label] = sets++;
      } else {
        parents_[label] = parents_[parents_[label]];
      }
    }
    sums_.resize(sets);
    return {std::move(sums_), std::move(parents_)};
  }

 private:
  std::vector<Label> parents_;
  std::vector<Sum> sums_;
};

}  // namespace tagflow::vision
