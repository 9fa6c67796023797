// Simple predictors are tried on the nearby pixels whose neighbours are most like this pixel's, and
// are blended by how well they did there. The plane is one long row, grey before its start, so what
// lies beyond an edge comes from the opposite edge.

#include <tagflow/filters.hpp>

#include <array>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "dsp/graphs/basic_filters.hpp"
#include "dsp/graphs/graphs.hpp"
#include "dsp/graphs/patch.hpp"
#include "dsp/graphs/sizes.hpp"

namespace tagflow::dsp {

using namespace filters;

namespace {

using PixelGraph = FilterGraph<std::uint8_t, std::uint8_t>;

constexpr std::uint8_t mid_grey = 128;
constexpr std::size_t candidates_kept = 6;
/// A patch, and then 1 or 0 for each candidate: whether it is kept.
constexpr std::size_t marked_patch_size = patch::size + patch::candidates.size();
/// A simple predictor's guess, the sum of its errors, and the sum of their squares.
constexpr std::size_t verdict_size = 3;

/// Gives the patch of the first pixel at once, and after each pixel that of the next.
FilterGraph<std::uint8_t, float> patches(std::size_t width) {
  // In a very narrow plane, a patch must skip rows so as not to reach the pixels still to come.
  constexpr std::size_t least_pitch = patch::width - patch::columns_to_the_left;
  const std::size_t pitch = width * ((least_pitch + width - 1) / width);
  const std::size_t history = (patch::rows_above * pitch) + patch::columns_to_the_left;
  const auto work = [pitch, history](auto& in, auto& out) {
    const auto pixels = in.view(history);
    for (std::size_t place = 0; place < patch::size; ++place) {
      out.push(convert<float>(pixels[(place / patch::width * pitch) + (place % patch::width)]));
    }
    in.skip(1);
  };
  return pipeline(delay_filter(std::vector(history, mid_grey)),
                  simd_filter<std::uint8_t, float>(
                      "patch", {.pop = 1, .push = patch::size, .peek = history}, work));
}

/// How unlike the pixel's context each candidate's is. No two are equal: the closer one wins.
template <class Pixel>
auto context_distances(std::span<const Pixel> pixels) {
  std::array<Pixel, patch::candidates.size()> distances;
  for (std::size_t i = 0; i < distances.size(); ++i) {
    Pixel sum;
    for (const std::size_t back : patch::context) {
      sum += abs(pixels[patch::candidates[i] - back] - pixels[patch::size - back]);
    }
    distances[i] = (sum * distances.size()) + i;
  }
  return distances;
}

template <class Distance, std::size_t count>
Distance farthest_kept(const std::array<Distance, count>& distances) {
  std::array<Distance, candidates_kept> nearest;
  nearest.fill(std::numeric_limits<float>::max());
  for (Distance distance : distances) {
    for (Distance& kept : nearest) {
      const Distance smaller = min(kept, distance);
      distance = max(kept, distance);
      kept = smaller;
    }
  }
  return nearest.back();
}

SignalGraph nearest_contexts() {
  const auto work = []<class Pixel>(InputTape<Pixel>& in, OutputTape<Pixel>& out) {
    const auto distances = context_distances(in.view(patch::size));
    const Pixel limit = farthest_kept(distances);
    for (std::size_t place = 0; place < patch::size; ++place) {
      out.push(in.pop());
    }
    for (const Pixel& distance : distances) {
      out.push(select(distance <= limit, Pixel(1), Pixel(0)));
    }
  };
  return simd_filter<float, float>("nearest contexts",
                                   {.pop = patch::size, .push = marked_patch_size}, work);
}

/// Takes a pixel to be one neighbour, plus the slope from the neighbour `from` to the one `to`.
template <std::size_t neighbour, std::size_t from = neighbour, std::size_t to = neighbour>
SignalGraph simple_predictor(const std::string& name) {
  const auto work = []<class Pixel>(InputTape<Pixel>& in, OutputTape<Pixel>& out) {
    const auto items = in.view(marked_patch_size);
    const auto guess = [items](std::size_t place) {
      const Pixel& base = items[place - neighbour];
      return from == to ? base : base + (items[place - to] - items[place - from]);
    };
    Pixel errors;
    Pixel squares;
    for (std::size_t i = 0; i < patch::candidates.size(); ++i) {
      const std::size_t place = patch::candidates[i];
      const Pixel error = (items[place] - guess(place)) * items[patch::size + i];
      errors += error;
      squares += error * error;
    }
    out.push(guess(patch::size));
    out.push(errors);
    out.push(squares);
    in.skip(marked_patch_size);
  };
  return simd_filter<float, float>(name, {.pop = marked_patch_size, .push = verdict_size}, work);
}

/// From so many verdicts to the blend of their guesses, and the sum of that blend's errors.
SignalGraph blender(std::size_t verdicts) {
  const auto work = [verdicts]<class Pixel>(InputTape<Pixel>& in, OutputTape<Pixel>& out) {
    Pixel guesses;
    Pixel errors;
    Pixel weights;
    for (std::size_t i = 0; i < verdicts; ++i) {
      const auto verdict = in.view(verdict_size);
      const Pixel weight = 1 / (verdict[2] + 1);
      guesses += verdict[0] * weight;
      errors += verdict[1] * weight;
      weights += weight;
      in.skip(verdict_size);
    }
    out.push(guesses / weights);
    out.push(errors / weights);
  };
  return simd_filter<float, float>("blend", {.pop = verdicts * verdict_size, .push = 2}, work);
}

FilterGraph<float, std::uint8_t> bias_corrector() {
  const auto work = []<class Pixel>(InputTape<Pixel>& in, auto& out) {
    const Pixel blend = in.pop();
    const Pixel corrected = blend + (in.pop() / candidates_kept);
    out.push(convert<std::uint8_t>(min(max(corrected, Pixel(0)), Pixel(255)) + 0.5F));
  };
  return simd_filter<float, std::uint8_t>("correct bias", {.pop = 2, .push = 1}, work);
}

/// From pixels to their predictions, of which it is always one ahead.
PixelGraph prediction(std::size_t width) {
  using namespace patch;
  const std::vector simple{simple_predictor<north>("N"),
                           simple_predictor<west>("W"),
                           simple_predictor<north_west>("NW"),
                           simple_predictor<north_east>("NE"),
                           simple_predictor<north, north_west, west>("N + W - NW"),
                           simple_predictor<north, 2 * north, north>("2N - NN"),
                           simple_predictor<west, 2 * west, west>("2W - WW")};
  return pipeline(patches(width), nearest_contexts(),
                  split_join("simple predictors", duplicate(), simple, round_robin(verdict_size)),
                  blender(simple.size()), bias_corrector());
}

/// From a pixel or a residual, and then its prediction, to the other.
PixelGraph residual_coder(Direction direction) {
  const auto work = [direction](auto& in, auto& out) {
    const auto given = in.pop();
    const auto shift = in.pop() - mid_grey;
    out.push(direction == Direction::forward ? given - shift : given + shift);
  };
  return simd_filter<std::uint8_t, std::uint8_t>(
      direction == Direction::forward ? "residual" : "restore", {.pop = 2, .push = 1}, work);
}

}  // namespace

PixelGraph predictor(int width, Direction direction) {
  const PixelGraph predict = prediction(checked_size("a plane's width", width));
  if (direction == Direction::inverse) {
    // The loop needs no initial token: the first prediction comes from the grey history.
    return feedback_loop("decode", round_robin(), residual_coder(direction), duplicate(), predict,
                         {});
  }
  return pipeline(
      split_join("encode", duplicate(), {identity_filter<std::uint8_t>(), predict}, round_robin()),
      residual_coder(direction));
}

}  // namespace tagflow::dsp
