#include "sift/detection/tile.hpp"

#include <algorithm>
#include <utility>

#include "sift/detection/filters.hpp"

namespace tagflow::sift {
namespace {

/// How one layer is made from the one before it.
struct LayerStep {
  Gaussian gaussian;
  /// How far around the core the layer is read.
  int halo;
};

/// The steps to layers 1 to 5. Each halo holds the next, and the blur that leads to it.
std::vector<LayerStep> plan_layers() {
  // An extremum may start one move outside the core, and be given up one move further out.
  int halo = (2 * longest_move) + 1;
  std::vector<LayerStep> steps;
  for (int layer = gaussian_layers - 1; layer > 0; --layer) {
    if (layer <= searched_layers) {
      halo = std::max(halo, descriptor_radius(sigma_at(layer + 0.5)) + 1);
    }
    steps.push_back({Gaussian(sigma_at(layer - 1), sigma_at(layer)), halo});
    halo += steps.back().gaussian.radius();
  }
  std::ranges::reverse(steps);
  return steps;
}

const std::vector<LayerStep>& layer_steps() {
  static const std::vector<LayerStep> steps = plan_layers();
  return steps;
}

Rectangle area_of_first_layer(const Tile& tile) {
  const LayerStep& second = layer_steps().front();
  return tile.core.grown(second.halo + second.gaussian.radius());
}

}  // namespace

Rectangle Tile::reach() const {
  return source_of_first_layer(octave, area_of_first_layer(*this));
}

BlurredTile blur_tile(Tile tile) {
  const Rectangle& bounds = tile.octave.bounds;
  std::array<Plane, gaussian_layers> layers{first_layer(tile.octave, area_of_first_layer(tile))};
  for (std::size_t number = 1; number < layers.size(); ++number) {
    const LayerStep& step = layer_steps()[number - 1];
    const Rectangle area = tile.core.grown(step.halo);
    layers[number] = plane_for(area, bounds);
    blur(layers[number - 1], step.gaussian, area.within(bounds), layers[number]);
    layers[number].mirror_around(bounds);
  }
  return {std::move(tile), std::move(layers)};
}

}  // namespace tagflow::sift
