#include "vision/operators/chain.hpp"

#include <utility>

namespace tagflow::vision {

Chain::Chain(const std::vector<Operator>& operators) : passes_(1) {
  for (const Operator& step : operators) {
    if (step.is_global()) {
      passes_.emplace_back();
    } else {
      passes_.back().push_back(step);
    }
  }
}

std::vector<TilePass> Chain::split(const Filtered& filtered, int tiles) const {
  int halo = 0;
  for (const Operator& step : passes_[filtered.passes_done]) {
    halo += step.radius();
  }
  const std::optional table =
      filtered.histogram ? std::optional(equalising_table(*filtered.histogram)) : std::nullopt;
  std::vector<TilePass> parts;
  for (Tile& tile : cut_into_tiles(filtered.picture, tiles, halo)) {
    parts.push_back({std::move(tile), filtered.passes_done, table});
  }
  return parts;
}

Filtered Chain::apply(const TilePass& part) const {
  // Each operator takes the cuts for the picture's edges. The halo is what that spoils.
  media::Frame rows = part.table ? look_up(part.tile.rows, *part.table) : part.tile.rows;
  for (const Operator& step : passes_[part.pass]) {
    rows = step(rows);
  }
  Filtered filtered{part.tile.own_part_of(rows), part.pass + 1};
  if (has_pass_left(filtered)) {
    filtered.histogram = histogram_of(filtered.picture);
  }
  return filtered;
}

Filtered Chain::merge(const std::vector<Filtered>& parts) {
  std::vector<media::Frame> pictures;
  std::vector<Histogram> histograms;
  for (const Filtered& part : parts) {
    pictures.push_back(part.picture);
    if (part.histogram) {
      histograms.push_back(*part.histogram);
    }
  }
  return {stack_rows(pictures), parts.front().passes_done,
          histograms.empty() ? std::nullopt : std::optional(add_histograms(histograms))};
}

}  // namespace tagflow::vision
