#include "flow/models/vector_loops.hpp"

#include <array>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "flow/models/vector_loops.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tagflow::flow_app::HWY_NAMESPACE {
namespace {

namespace simd = hwy::HWY_NAMESPACE;

constexpr std::size_t most_lanes = 16;

/// Calls `step(tag, index)` for whole vectors, and then for what is left, one at a time.
template <class Lane, class Step>
HWY_INLINE void in_vectors(std::size_t count, const Step& step) {
  const simd::CappedTag<Lane, most_lanes> many;
  const simd::CappedTag<Lane, 1> one;
  std::size_t index = 0;
  for (; index + simd::Lanes(many) <= count; index += simd::Lanes(many)) {
    step(many, index);
  }
  for (; index < count; ++index) {
    step(one, index);
  }
}

void convolve_lanes(const float* samples, std::span<const float> taps, std::span<float> filtered) {
  in_vectors<float>(filtered.size(), [=](auto tag, std::size_t index) HWY_ATTR {
    const float* newest = samples + index + taps.size() - 1;
    auto sum = simd::Zero(tag);
    for (std::size_t tap = 0; tap < taps.size(); ++tap) {
      sum = sum + (simd::Set(tag, taps[tap]) * simd::LoadU(tag, newest - tap));
    }
    simd::StoreU(sum, tag, &filtered[index]);
  });
}

void subtract_lanes(const float* row, float multiplier, const float* pivot_row,
                    std::span<float> result) {
  in_vectors<float>(result.size(), [=](auto tag, std::size_t x) HWY_ATTR {
    const auto multiple = simd::Set(tag, multiplier) * simd::LoadU(tag, pivot_row + x);
    simd::StoreU(simd::LoadU(tag, row + x) - multiple, tag, &result[x]);
  });
}

void mix_lanes(const std::uint8_t* first, const std::uint8_t* second, float alpha,
               std::span<std::uint8_t> mixed) {
  in_vectors<float>(mixed.size(), [=](auto tag, std::size_t x) HWY_ATTR {
    const simd::Rebind<std::uint8_t, decltype(tag)> bytes;
    const simd::Rebind<std::int32_t, decltype(tag)> words;
    const auto from = simd::ConvertTo(tag, simd::PromoteTo(words, simd::LoadU(bytes, first + x)));
    const auto to = simd::ConvertTo(tag, simd::PromoteTo(words, simd::LoadU(bytes, second + x)));
    const auto level = from + (simd::Set(tag, alpha) * (to - from)) + simd::Set(tag, 0.5F);
    simd::StoreU(simd::DemoteTo(bytes, simd::ConvertTo(words, level)), bytes, &mixed[x]);
  });
}

void lift_lanes(const LiftingStep& step, const std::int32_t* left, const std::int32_t* right,
                std::span<std::int32_t> numbers) {
  in_vectors<std::int32_t>(numbers.size(), [=](auto tag, std::size_t x) HWY_ATTR {
    const auto sum = simd::LoadU(tag, left + x) + simd::LoadU(tag, right + x);
    const auto change = simd::ShiftRightSame(sum + simd::Set(tag, step.bias), step.shift);
    const auto number = simd::LoadU(tag, &numbers[x]);
    simd::StoreU(step.sign > 0 ? number + change : number - change, tag, &numbers[x]);
  });
}

void split_lanes(const std::int32_t* line, std::span<std::int32_t> halves) {
  const std::size_t pairs = halves.size() / 2;
  const std::size_t evens = halves.size() - pairs;
  in_vectors<std::int32_t>(pairs, [=](auto tag, std::size_t pair) HWY_ATTR {
    auto even = simd::Zero(tag);
    auto odd = simd::Zero(tag);
    simd::LoadInterleaved2(tag, line + (2 * pair), even, odd);
    simd::StoreU(even, tag, &halves[pair]);
    simd::StoreU(odd, tag, &halves[evens + pair]);
  });
  if (evens > pairs) {
    halves[pairs] = line[2 * pairs];
  }
}

void merge_lanes(const std::int32_t* halves, std::span<std::int32_t> line) {
  const std::size_t pairs = line.size() / 2;
  const std::size_t evens = line.size() - pairs;
  in_vectors<std::int32_t>(pairs, [=](auto tag, std::size_t pair) HWY_ATTR {
    simd::StoreInterleaved2(simd::LoadU(tag, halves + pair),
                            simd::LoadU(tag, halves + evens + pair), tag, &line[2 * pair]);
  });
  if (evens > pairs) {
    line.back() = halves[pairs];
  }
}

template <class Tag>
HWY_INLINE simd::Vec<Tag> pass_section(Tag tag, const StateVariableSection& section, float* state,
                                       simd::Vec<Tag> sample) {
  const auto first = simd::LoadU(tag, state);
  const auto second = simd::LoadU(tag, state + most_lanes);
  const auto gain = simd::Set(tag, section.gain);
  const auto high =
      (sample - (simd::Set(tag, section.damping) * first) - second) * simd::Set(tag, section.scale);
  const auto band = (gain * high) + first;
  const auto low = (gain * band) + second;
  const auto turn = simd::Set(tag, section.turn);
  simd::StoreU(turn * ((gain * high) + band), tag, state);
  simd::StoreU(turn * ((gain * band) + low), tag, state + most_lanes);
  return (simd::Set(tag, section.high_weight) * high) +
         (simd::Set(tag, section.band_weight) * band) + (simd::Set(tag, section.low_weight) * low);
}

template <class Tag>
HWY_INLINE void filter_from(Tag tag, std::span<const StateVariableSection> sections,
                            const Pieces& pieces, std::size_t piece) {
  const simd::RebindToSigned<Tag> indices;
  const auto starts = simd::Iota(indices, 0) * simd::Set(indices, static_cast<int>(pieces.length));
  HWY_ALIGN std::array<float, 2 * most_sections * most_lanes> state{};
  for (std::size_t number = 0; number < 2 * sections.size(); ++number) {
    const float* stored = pieces.states + piece + (number * pieces.state_stride);
    simd::StoreU(simd::LoadU(tag, stored), tag, &state[number * most_lanes]);
  }
  for (std::size_t time = piece * pieces.length; time < (piece + 1) * pieces.length; ++time) {
    auto sample = simd::GatherIndex(tag, pieces.samples + time, starts);
    for (std::size_t section = 0; section < sections.size(); ++section) {
      sample = pass_section(tag, sections[section], &state[2 * section * most_lanes], sample);
    }
    if (pieces.filtered != nullptr) {
      simd::ScatterIndex(sample, tag, pieces.filtered + time, starts);
    }
  }
  for (std::size_t number = 0; number < 2 * sections.size(); ++number) {
    float* stored = pieces.states + piece + (number * pieces.state_stride);
    simd::StoreU(simd::LoadU(tag, &state[number * most_lanes]), tag, stored);
  }
}

void filter_lanes(std::span<const StateVariableSection> sections, const Pieces& pieces) {
  in_vectors<float>(pieces.count, [&](auto tag, std::size_t piece)
                                      HWY_ATTR { filter_from(tag, sections, pieces, piece); });
}

}  // namespace
}  // namespace tagflow::flow_app::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagflow::flow_app {

HWY_EXPORT(convolve_lanes);
HWY_EXPORT(subtract_lanes);
HWY_EXPORT(mix_lanes);
HWY_EXPORT(lift_lanes);
HWY_EXPORT(split_lanes);
HWY_EXPORT(merge_lanes);
HWY_EXPORT(filter_lanes);

void convolve(const float* samples, std::span<const float> taps, std::span<float> filtered) {
  HWY_DYNAMIC_DISPATCH(convolve_lanes)(samples, taps, filtered);
}

void subtract_multiple(const float* row, float multiplier, const float* pivot_row,
                       std::span<float> result) {
  HWY_DYNAMIC_DISPATCH(subtract_lanes)(row, multiplier, pivot_row, result);
}

void mix_levels(const std::uint8_t* first, const std::uint8_t* second, float alpha,
                std::span<std::uint8_t> mixed) {
  HWY_DYNAMIC_DISPATCH(mix_lanes)(first, second, alpha, mixed);
}

void lift(const LiftingStep& step, const std::int32_t* left, const std::int32_t* right,
          std::span<std::int32_t> numbers) {
  HWY_DYNAMIC_DISPATCH(lift_lanes)(step, left, right, numbers);
}

void split_by_parity(const std::int32_t* line, std::span<std::int32_t> halves) {
  HWY_DYNAMIC_DISPATCH(split_lanes)(line, halves);
}

void merge_by_parity(const std::int32_t* halves, std::span<std::int32_t> line) {
  HWY_DYNAMIC_DISPATCH(merge_lanes)(halves, line);
}

void filter_pieces(std::span<const StateVariableSection> sections, const Pieces& pieces) {
  HWY_DYNAMIC_DISPATCH(filter_lanes)(sections, pieces);
}

}  // namespace tagflow::flow_app
#endif
