#pragma once

// The inner loops of the CPU bodies, on the widest vectors that the processor has. None fuses a
// multiplication with an addition, so each rounds as its OpenCL kernel does, on any processor.

#include <cstddef>
#include <cstdint>
#include <span>

namespace tagflow::flow_app {

/// `samples` starts `taps.size() - 1` before the first of `filtered`.
void convolve(const float* samples, std::span<const float> taps, std::span<float> filtered);

/// `result = row - multiplier * pivot_row`
void subtract_multiple(const float* row, float multiplier, const float* pivot_row,
                       std::span<float> result);

void mix_levels(const std::uint8_t* first, const std::uint8_t* second, float alpha,
                std::span<std::uint8_t> mixed);

/// Adds `sign * ((left + right + bias) >> shift)` to a number that has these two neighbours.
struct LiftingStep {
  int sign = 1;
  int bias = 0;
  int shift = 0;
};

void lift(const LiftingStep& step, const std::int32_t* left, const std::int32_t* right,
          std::span<std::int32_t> numbers);

/// Puts the numbers at even places first, and those at odd places after them.
void split_by_parity(const std::int32_t* line, std::span<std::int32_t> halves);
void merge_by_parity(const std::int32_t* halves, std::span<std::int32_t> line);

/// A second-order section in state-variable form, which has two numbers of state.
struct StateVariableSection {
  float gain = 0;
  float damping = 0;
  float scale = 0;
  float high_weight = 0;
  float band_weight = 0;
  float low_weight = 0;
  /// Multiplies the state after each sample. With -1, the response is mirrored in frequency.
  float turn = 1;
};

constexpr std::size_t most_sections = 16;

/// Consecutive pieces of a signal, of one length, each with a state of its own.
struct Pieces {
  std::size_t count = 0;
  std::size_t length = 0;
  const float* samples = nullptr;
  /// Null if only the states are wanted.
  float* filtered = nullptr;
  /// Number `i` of the state of piece `p` is at `p + i * state_stride`.
  float* states = nullptr;
  std::size_t state_stride = 0;
};

/// Passes each piece through the sections, one piece to a lane, and so advances its state.
void filter_pieces(std::span<const StateVariableSection> sections, const Pieces& pieces);

}  // namespace tagflow::flow_app
