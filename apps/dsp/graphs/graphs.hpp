#pragma once

// Programs of MIT's StreamIt suite, and a pixel predictor, each as its fine-grained graph. Those
// that take a size throw UsageError if it is below 1.

#include <tagflow/skeletons/filters/filter_graph.hpp>

#include <cstdint>

namespace tagflow::dsp {

enum class Direction : std::uint8_t { forward, inverse };

/// A low-pass that keeps one sample in five, a demodulator, and an equaliser of so many `bands`.
/// Its FIRs look ahead and have no history, so the first output takes a full window of each.
filters::FilterGraph<float, float> fm_radio(int bands, int taps);

/// Sums `channels`, each a band-pass, a decimation and an expansion by their number, and a
/// band-stop. Its FIRs look ahead too.
filters::FilterGraph<float, float> filter_bank(int channels, int taps);

/// StreamIt's FilterBankNew: each channel has one convolution before its decimation and one after
/// its expansion, and they start from a history of zeros.
filters::FilterGraph<float, float> causal_filter_bank(int channels, int taps);

/// Transforms blocks of `size` complex numbers, each a real and then an imaginary part. The inverse
/// differs only in the sign of its exponent, and is not scaled. Throws UsageError unless `size` is
/// a power of two, and at least 2.
filters::FilterGraph<float, float> fft(int size, Direction direction);

/// Transforms blocks of `size` rows of `size` numbers, and rounds the results to whole numbers. It
/// is orthonormal at a size of 8; at others, there and back multiplies by (size / 8)^2.
filters::FilterGraph<float, float> dct(int size, Direction direction);

inline constexpr int beam_microphones = 15;

/// Steers a line of microphones at one place. It takes a sample of each in turn, at 16 kHz, and
/// gives one for each instant but the last 13.
filters::FilterGraph<float, float> audio_beam();

/// From R, G and B, each from 0 to 255, to the scaled Y, U and V of StreamIt's JPEG program. Those
/// are not the YCbCr of JPEG files.
filters::FilterGraph<float, float> rgb_to_yuv();

/// Turns the pixels of a plane, row by row, into what a predictor in the style of CBP misses them
/// by, plus 128 and modulo 256. The inverse restores them exactly.
filters::FilterGraph<std::uint8_t, std::uint8_t> predictor(int width, Direction direction);

}  // namespace tagflow::dsp
