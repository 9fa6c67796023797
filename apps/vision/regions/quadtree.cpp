#include "vision/regions/quadtree.hpp"

#include <array>
#include <span>
#include <utility>

namespace tagflow::vision {
namespace {

constexpr std::size_t largest_simple_block = std::size_t{96} * 96;

/// In the order of reading. Those of a block that is one pixel wide or high may be empty, but never
/// the first.
std::array<Rectangle, 4> quarters_of(const Rectangle& area) {
  const int x = area.left + ((area.width() + 1) / 2);
  const int y = area.top + ((area.height() + 1) / 2);
  return {{{area.left, area.top, x, y},
           {x, area.top, area.right, y},
           {area.left, y, x, area.bottom},
           {x, y, area.right, area.bottom}}};
}

/// Gives up after the row in which they exceed the tolerance.
Levels levels_in(const Block& block, const Rectangle& part) {
  const media::PlaneView pixels = block.rows.plane(0);
  Levels levels;
  for (int y = part.top; y < part.bottom && levels.spread() <= block.tolerance; ++y) {
    const std::uint8_t* first = &pixels(part.left, y - block.area.top);
    for (const std::uint8_t level : std::span(first, first + part.width())) {
      levels.add({level, level, level});
    }
  }
  return levels;
}

/// The segments of one block, while they are being made.
class Segmenter {
 public:
  Segmenter(const Rectangle& area, int tolerance)
      : area_(area), tolerance_(tolerance), labels_(area.area()) {}

  void split_and_merge(const Block& block, const Rectangle& part) {
    if (part.is_empty()) {
      return;
    }
    if (const Levels levels = levels_in(block, part); levels.spread() <= tolerance_) {
      const Label label = sets_.make(levels);
      for (int y = part.top; y < part.bottom; ++y) {
        std::fill_n(&label_at(part.left, y), part.width(), label);
      }
      return;
    }
    for (const Rectangle& quarter : quarters_of(part)) {
      split_and_merge(block, quarter);
    }
    merge_across_cuts(part);
  }

  void take_over(const SegmentedBlock& quarter) {
    const Label first = sets_.size();
    for (const Levels& levels : quarter.segments) {
      sets_.make(levels);
    }
    auto next = quarter.labels.begin();
    for (int y = quarter.area.top; y < quarter.area.bottom; ++y, next += quarter.area.width()) {
      std::transform(next, next + quarter.area.width(), &label_at(quarter.area.left, y),
                     [first](Label label) { return first + label; });
    }
  }

  void merge_across_cuts(const Rectangle& part) {
    const Rectangle first = quarters_of(part).front();
    for (int y = part.top; first.right < part.right && y < part.bottom; ++y) {
      merge_if_alike(label_at(first.right - 1, y), label_at(first.right, y));
    }
    for (int x = part.left; first.bottom < part.bottom && x < part.right; ++x) {
      merge_if_alike(label_at(x, first.bottom - 1), label_at(x, first.bottom));
    }
  }

  SegmentedBlock finished(const media::VideoFormat& format) && {
    auto [segments, places] = std::move(sets_).renumbered();
    for (Label& label : labels_) {
      label = places[label];
    }
    return {format, area_, tolerance_, std::move(labels_), std::move(segments)};
  }

 private:
  Label& label_at(int x, int y) {
    const std::ptrdiff_t index = (std::ptrdiff_t{y - area_.top} * area_.width()) + x - area_.left;
    return labels_[static_cast<std::size_t>(index)];
  }

  void merge_if_alike(Label first, Label second) {
    Levels both = sets_.sum_of(first);
    both.add(sets_.sum_of(second));
    if (both.spread() <= tolerance_) {
      sets_.unite(first, second);
    }
  }

  Rectangle area_;
  int tolerance_;
  std::vector<Label> labels_;
  LabelSets<Levels> sets_;
};

}  // namespace

Block whole_block(const media::Frame& grey, int tolerance) {
  return {grey, {0, 0, grey.format().width, grey.format().height}, tolerance};
}

bool is_simple(const Block& block) {
  return block.area.area() <= largest_simple_block ||
         levels_in(block, block.area).spread() <= block.tolerance;
}

SegmentedBlock segment_alone(const Block& block) {
  Segmenter segmenter(block.area, block.tolerance);
  segmenter.split_and_merge(block, block.area);
  return std::move(segmenter).finished(block.rows.format());
}

std::vector<Block> split_block(const Block& block) {
  std::vector<Block> blocks;
  for (const Rectangle& quarter : quarters_of(block.area)) {
    if (!quarter.is_empty()) {
      const media::Frame rows = block.rows.rows(quarter.top - block.area.top, quarter.height());
      blocks.push_back({rows, quarter, block.tolerance});
    }
  }
  return blocks;
}

SegmentedBlock merge_blocks(const std::vector<SegmentedBlock>& quarters) {
  const Rectangle area = quarters.front().area.with(quarters.back().area);
  Segmenter segmenter(area, quarters.front().tolerance);
  for (const SegmentedBlock& quarter : quarters) {
    segmenter.take_over(quarter);
  }
  segmenter.merge_across_cuts(area);
  return std::move(segmenter).finished(quarters.front().format);
}

}  // namespace tagflow::vision
