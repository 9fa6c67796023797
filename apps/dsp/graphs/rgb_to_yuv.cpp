#include <tagflow/filters.hpp>

#include <string>

#include "dsp/graphs/basic_filters.hpp"
#include "dsp/graphs/graphs.hpp"

namespace tagflow::dsp {

using namespace filters;

namespace {

/// Gives `formula(red, blue, luma)` for each pixel.
template <class Formula>
SignalGraph component(const std::string& name, Formula formula) {
  return simd_filter<float, float>(name, {.pop = 3, .push = 1}, [formula](auto& in, auto& out) {
    const auto pixel = in.view(3);
    const auto luma = (0.299F * pixel[0]) + (0.587F * pixel[1]) + (0.114F * pixel[2]);
    out.push(formula(pixel[0], pixel[2], luma));
    in.skip(3);
  });
}

}  // namespace

SignalGraph rgb_to_yuv() {
  const auto y = [](const auto& /*red*/, const auto& /*blue*/, const auto& luma) {
    return 255 * luma;
  };
  const auto u = [](const auto& /*red*/, const auto& blue, const auto& luma) {
    return ((0.492F * (blue - luma)) + 111.18F) * (255 / 0.872F);
  };
  const auto v = [](const auto& red, const auto& /*blue*/, const auto& luma) {
    return ((0.877F * (red - luma)) + 131.325F) * (255 / 1.23F);
  };
  return split_join("components", duplicate(),
                    {component("Y", y), component("U", u), component("V", v)}, round_robin());
}

}  // namespace tagflow::dsp
