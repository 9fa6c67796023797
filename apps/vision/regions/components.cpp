#include "vision/regions/components.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

#include "vision/operators/tiles.hpp"

namespace tagflow::vision {
namespace {

constexpr Label no_label = std::numeric_limits<Label>::max();

/// The runs of the row above that have not been passed yet.
class RowAbove {
 public:
  explicit RowAbove(const PixelRuns& runs) : rest_(runs) {}

  /// Unites `label`, unless that is none, with the labels of all that touch `run`, at a corner too.
  /// Returns one of them, or `label`. The runs of a row must come from left to right.
  Label connect(const PixelRun& run, Label label, LabelSets<Region>& sets) {
    while (!rest_.empty() && rest_.front().right < run.left) {
      rest_ = rest_.subspan(1);
    }
    for (const PixelRun& above : rest_) {
      if (above.left > run.right) {
        break;
      }
      if (label == no_label) {
        label = above.label;
      } else {
        sets.unite(label, above.label);
      }
      const int shared_sides = std::min(run.right, above.right) - std::max(run.left, above.left);
      sets.sum_of(label).perimeter -= std::int64_t{2} * shared_sides;
    }
    return label;
  }

 private:
  std::span<const PixelRun> rest_;
};

void label_row(PixelRuns& runs, int y, const PixelRuns& runs_above, LabelSets<Region>& sets) {
  RowAbove above(runs_above);
  for (PixelRun& run : runs) {
    const Region own = Region::of_run(run.left, run.right, y);
    run.label = above.connect(run, no_label, sets);
    if (run.label == no_label) {
      run.label = sets.make(own);
    } else {
      run.label = sets.root_of(run.label);
      sets.sum_of(run.label).add(own);
    }
  }
}

template <class NewLabel>
void relabel(BandComponents& band, const NewLabel& new_label) {
  for (PixelRuns* row : {&band.first_row, &band.last_row}) {
    for (PixelRun& run : *row) {
      run.label = new_label(run.label);
    }
  }
}

}  // namespace

std::vector<Band> cut_into_bands(const media::Frame& grey, std::uint8_t level, int count) {
  std::vector<Band> bands;
  for (int top = 0; const Tile& tile : cut_into_tiles(grey, count, 0)) {
    bands.push_back({tile.rows, std::exchange(top, top + tile.height), level});
  }
  return bands;
}

BandComponents find_components(const Band& band) {
  const media::PlaneView pixels = band.rows.plane(0);
  LabelSets<Region> sets;
  BandComponents components;
  PixelRuns runs;
  for (int y = 0; y < pixels.height(); ++y) {
    find_runs(pixels.row(y), band.level, runs);
    label_row(runs, band.top + y, components.last_row, sets);
    if (y == 0) {
      components.first_row = runs;
    }
    std::swap(runs, components.last_row);
  }
  auto [regions, places] = std::move(sets).renumbered();
  components.regions = std::move(regions);
  relabel(components, [&places](Label label) { return places[label]; });
  return components;
}

Regions merge_seams(std::vector<BandComponents> bands) {
  LabelSets<Region> sets;
  for (BandComponents& band : bands) {
    relabel(band, [first = sets.size()](Label label) { return first + label; });
    for (const Region& region : band.regions) {
      sets.make(region);
    }
  }
  for (std::size_t lower = 1; lower < bands.size(); ++lower) {
    RowAbove above(bands[lower - 1].last_row);
    for (const PixelRun& run : bands[lower].first_row) {
      above.connect(run, run.label, sets);
    }
  }
  return std::move(sets).renumbered().sums;
}

}  // namespace tagflow::vision
