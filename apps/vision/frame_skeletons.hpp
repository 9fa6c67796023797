#pragma once

#include <tagflow/tagflow.hpp>

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "vision/operators/chain.hpp"
#include "vision/regions/components.hpp"
#include "vision/regions/segments.hpp"

// The skeletons that work on each grey frame by itself. With 0 `tiles`, their size is chosen.

namespace tagflow::vision {

/// An scm in which 0 parts leaves the choice to `split`.
template <class Split, class Compute, class Merge>
Skeleton auto on_tiles(int tiles, const Split& split, Compute compute, Merge merge) {
  const auto cut = [tiles, split]<class Whole>(const Whole& whole, int /*parts*/) {
    return split(whole, tiles);
  };
  return scm(std::max(tiles, 1), stage("cut", cut), std::move(compute), std::move(merge));
}

inline Skeleton auto apply_operators(const std::vector<Operator>& operators, int tiles) {
  const Chain chain(operators);
  const auto begin = [](const media::Frame& grey) { return Filtered{grey}; };
  const auto has_pass_left = [chain](const Filtered& so_far) {
    return chain.has_pass_left(so_far);
  };
  const auto split = [chain](const Filtered& so_far, int count) {
    return chain.split(so_far, count);
  };
  const auto apply = [chain](const TilePass& part) { return chain.apply(part); };
  const auto end = [](Filtered filtered) { return std::move(filtered.picture); };
  return pipeline(
      stage("begin", begin),
      loop_while(stage("has pass left", has_pass_left),
                 on_tiles(tiles, split, stage("operators", apply), stage("stack", Chain::merge))),
      stage("end", end));
}

/// A grey frame, and the level above which a pixel counts as bright.
using Levelled = std::tuple<media::Frame, std::uint8_t>;

/// From a grey frame to that and Otsu's threshold for it.
inline Skeleton auto find_threshold(int tiles) {
  const auto split = [](const media::Frame& grey, int count) {
    return cut_into_tiles(grey, count, 0);
  };
  const auto count = [](const Tile& tile) { return histogram_of(tile.rows); };
  return make_skeleton([=](const auto& frames) {
    auto histograms =
        frames | on_tiles(tiles, split, stage("histogram", count), stage("add", add_histograms));
    return zip(frames, std::move(histograms) | stage("otsu", otsu_threshold));
  });
}

inline std::vector<Band> bands_of(const Levelled& picture, int count) {
  return cut_into_bands(std::get<media::Frame>(picture), std::get<std::uint8_t>(picture), count);
}

/// From a Levelled frame to a black and white one.
inline Skeleton auto apply_threshold(int tiles) {
  const auto apply = [](const Band& band) { return threshold(band.rows, band.level); };
  return on_tiles(tiles, bands_of, stage("threshold", apply), stage("stack", stack_rows));
}

/// From a Levelled frame to the Regions of its bright pixels.
inline Skeleton auto label_components(int tiles) {
  return on_tiles(tiles, bands_of, stage("components", find_components),
                  stage("seams", merge_seams));
}

/// From a grey frame to its Segments.
inline Skeleton auto split_and_merge(int tolerance) {
  const auto begin = [tolerance](const media::Frame& grey) { return whole_block(grey, tolerance); };
  return pipeline(stage("begin", begin),
                  task_farm(stage("is simple", is_simple), stage("segment", segment_alone),
                            stage("split", split_block), stage("merge", merge_blocks)),
                  stage("measure", measure_segments));
}

}  // namespace tagflow::vision
