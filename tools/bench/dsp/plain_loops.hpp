#pragma once

// What the graphs of the same names compute, as the loops that one would write by hand. They share
// no code with the graphs, so that each can be checked against the other.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "dsp/graphs/graphs.hpp"

namespace tagflow::bench::plain {

/// Takes a whole stream, and returns how many outputs it has written: never more than the inputs.
/// It has its tables ready, and keeps its arrays for the next stream.
template <class Item>
using Loop = std::function<std::size_t(std::span<const Item> input, std::span<Item> output)>;

Loop<float> fm_radio(int bands, int taps);
Loop<float> filter_bank(int channels, int taps);
Loop<float> causal_filter_bank(int channels, int taps);
Loop<float> fft(int size, dsp::Direction direction);
Loop<float> dct(int size, dsp::Direction direction);
Loop<float> audio_beam();
Loop<float> rgb_to_yuv();
/// The forward direction.
Loop<std::uint8_t> predictor(int width);

}  // namespace tagflow::bench::plain
