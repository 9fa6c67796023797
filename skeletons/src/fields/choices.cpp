#include "fields/choices.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

namespace tagflow::detail {
namespace {

/// To look at one choice at a time would take longer than a quick kernel does.
bool is_uniform(std::span<const Choice> choices) {
  return std::memcmp(choices.data(), choices.data() + 1, choices.size() - 1) == 0;
}

/// Stretches `box` over `next`, if that goes on from it in `side` and is otherwise alike.
bool stretch(Box& box, Box next, std::size_t side) {
  const Interval added = std::exchange(next[side], box[side]);
  const bool goes_on = next == box && added.begin == box[side].end;
  box[side].end = goes_on ? added.end : box[side].end;
  return goes_on;
}

}  // namespace

Choice* Choices::begin_row(Coordinate instances) {
  row_.resize(static_cast<std::size_t>(instances));
  return row_.data();
}

void Choices::end_row(const Point& first, Coordinate called) {
  std::span rest = std::span(row_).first(static_cast<std::size_t>(called));
  const bool is_one_run = !rest.empty() && is_uniform(rest);
  Box run = box_at(first);
  while (!rest.empty()) {
    const auto differs = [choice = rest.front()](Choice other) { return other != choice; };
    const auto end = is_one_run ? rest.end() : std::ranges::find_if(rest, differs);
    run[side_].end = run[side_].begin + (end - rest.begin());
    add_run(run, rest.front());
    run[side_].begin = run[side_].end;
    rest = {end, rest.end()};
  }
}

void Choices::add_run(const Box& instances, Choice choice) {
  if (choice == Choice::left_out) {
    return;
  }
  marks_ |= {.ordinary = choice == Choice::ordinary, .final = choice == Choice::final};
  if (choice == Choice::final && !first_final_) {
    first_final_ = first_point(instances);
  }
  const bool goes_on =
      !storers_.empty() && ((side_ > 0 && stretch(storers_.back(), instances, side_ - 1)) ||
                            stretch(storers_.back(), instances, side_));
  if (!goes_on) {
    storers_.push_back(instances);
  }
}

}  // namespace tagflow::detail
