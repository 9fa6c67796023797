#include "bench/dsp/plain_loops.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <numbers>
#include <vector>

namespace tagflow::bench::plain {
namespace {

using std::numbers::pi;
using Input = std::span<const float>;
using Output = std::span<float>;
using Floats = std::vector<float>;

void apply_fir(const Floats& h, Input x, Floats& y, std::size_t step = 1) {
  const std::size_t window = std::max(h.size(), step);
  y.resize(x.size() < window ? 0 : ((x.size() - window) / step) + 1);
  for (std::size_t n = 0; n < y.size(); ++n) {
    float sum = 0;
    for (std::size_t i = 0; i < h.size(); ++i) {
      sum += h[i] * x[(n * step) + i];
    }
    y[n] = sum;
  }
}

void convolve(const Floats& h, Input x, Floats& y) {
  y.resize(x.size());
  for (std::size_t n = 0; n < y.size(); ++n) {
    const std::size_t taps = std::min(h.size(), n + 1);
    float sum = 0;
    for (std::size_t i = 0; i < taps; ++i) {
      sum += h[i] * x[n - i];
    }
    y[n] = sum;
  }
}

/// Keeps the first of each whole group of `factor` samples, and makes the others zero.
void decimate_and_expand(const Floats& x, std::size_t factor, Floats& y) {
  y.assign(x.size() / factor * factor, 0);
  for (std::size_t n = 0; n < y.size(); n += factor) {
    y[n] = x[n];
  }
}

double sinc(double w, double k) {
  return k == 0 ? w / pi : std::sin(w * k) / (pi * k);
}

Floats hamming_low_pass(double hertz, int taps) {
  Floats h;
  for (int i = 0; i < taps; ++i) {
    const double window = taps > 1 ? 0.54 - (0.46 * std::cos(2 * pi * i / (taps - 1))) : 1;
    h.push_back(static_cast<float>(window * sinc(2 * pi * hertz / 250e6, i - ((taps - 1) / 2.0))));
  }
  return h;
}

Floats bank_low_pass(double gain, double w, int taps) {
  Floats h;
  for (int i = 0; i < taps; ++i) {
    h.push_back(static_cast<float>(gain * sinc(w, i + 1 - (taps / 2.0))));
  }
  return h;
}

Floats bank_high_pass(double gain, double w, int taps) {
  Floats h = bank_low_pass(gain, pi - w, taps);
  for (std::size_t i = 1; i < h.size(); i += 2) {
    h[i] = -h[i];
  }
  return h;
}

class RadioLoop {
 public:
  RadioLoop(int bands, int taps) : tuner_(hamming_low_pass(108e6, taps)) {
    for (int b = 1; b <= bands; ++b) {
      bands_.push_back({hamming_low_pass(55 * std::pow(32, (b - 1.0) / bands), taps),
                        hamming_low_pass(55 * std::pow(32, 1.0 * b / bands), taps),
                        static_cast<float>(2 - std::abs((b - 1 - ((bands - 1) / 2.0)) / 5))});
    }
  }

  std::size_t operator()(Input input, Output output) {
    constexpr auto gain = static_cast<float>(27000 * 250e6 / (10000 * pi));
    apply_fir(tuner_, input, tuned_, 5);
    sound_.resize(tuned_.empty() ? 0 : tuned_.size() - 1);
    for (std::size_t n = 0; n < sound_.size(); ++n) {
      sound_[n] = gain * std::atan(tuned_[n] * tuned_[n + 1]);
    }
    std::ranges::fill(output.first(sound_.size()), 0.0F);
    for (const Band& band : bands_) {
      apply_fir(band.lower, sound_, below_);
      apply_fir(band.upper, sound_, above_);
      for (std::size_t n = 0; n < above_.size(); ++n) {
        output[n] += band.gain * (above_[n] - below_[n]);
      }
    }
    return above_.size();
  }

 private:
  struct Band {
    Floats lower;
    Floats upper;
    float gain;
  };

  Floats tuner_;
  std::vector<Band> bands_;
  Floats tuned_;
  Floats sound_;
  Floats below_;
  Floats above_;
};

class BankLoop {
 public:
  BankLoop(int channels, int taps) {
    for (int c = 0; c < channels; ++c) {
      const double low = c * pi / channels;
      const double high = (c + 1) * pi / channels;
      channels_.push_back({bank_low_pass(1, high, taps), bank_high_pass(1, low, taps),
                           bank_low_pass(channels, low, taps),
                           bank_high_pass(channels, high, taps)});
    }
  }

  std::size_t operator()(Input input, Output output) {
    std::ranges::fill(output.first(input.size()), 0.0F);
    for (const auto& [pass_low, pass_high, stop_low, stop_high] : channels_) {
      apply_fir(pass_low, input, low_);
      apply_fir(pass_high, low_, high_);
      decimate_and_expand(high_, channels_.size(), sparse_);
      apply_fir(stop_low, sparse_, low_);
      apply_fir(stop_high, sparse_, high_);
      for (std::size_t n = 0; n < low_.size(); ++n) {
        output[n] += low_[n] + high_[n];
      }
    }
    return low_.size();
  }

 private:
  std::vector<std::array<Floats, 4>> channels_;
  Floats low_;
  Floats high_;
  Floats sparse_;
};

class CausalBankLoop {
 public:
  CausalBankLoop(int channels, int taps) {
    for (int j = 0; j < channels; ++j) {
      auto& [analysis, synthesis] = channels_.emplace_back();
      for (int i = 0; i < taps; ++i) {
        analysis.push_back(static_cast<float>((33 * i) + (10 * j) + 1));
        synthesis.push_back(static_cast<float>((i * j) + (j * j) + j + i));
      }
    }
  }

  std::size_t operator()(Input input, Output output) {
    std::ranges::fill(output.first(input.size()), 0.0F);
    for (const auto& [analysis, synthesis] : channels_) {
      convolve(analysis, input, filtered_);
      decimate_and_expand(filtered_, channels_.size(), sparse_);
      convolve(synthesis, sparse_, filtered_);
      for (std::size_t n = 0; n < filtered_.size(); ++n) {
        output[n] += filtered_[n];
      }
    }
    return filtered_.size();
  }

 private:
  std::vector<std::array<Floats, 2>> channels_;
  Floats filtered_;
  Floats sparse_;
};

/// One pass by a table stands for all the stages of reordering, and the butterflies work in place.
class FourierLoop {
 public:
  FourierLoop(int size, double sign) : size_(static_cast<std::size_t>(size)), reversed_(size_) {
    for (std::size_t i = 1; i < size_; ++i) {
      reversed_[i] = (reversed_[i / 2] / 2) + (i % 2 * size_ / 2);
    }
    for (int k = 0; k < size / 2; ++k) {
      twiddles_.push_back(static_cast<float>(std::cos(2 * pi * k / size)));
      twiddles_.push_back(static_cast<float>(sign * std::sin(2 * pi * k / size)));
    }
  }

  std::size_t operator()(Input input, Output output) const {
    std::size_t done = 0;
    for (; done + (2 * size_) <= input.size(); done += 2 * size_) {
      for (std::size_t i = 0; i < size_; ++i) {
        output[done + (2 * i)] = input[done + (2 * reversed_[i])];
        output[done + (2 * i) + 1] = input[done + (2 * reversed_[i]) + 1];
      }
      for (std::size_t half = 1; half < size_; half *= 2) {
        combine(&output[done], half);
      }
    }
    return done;
  }

 private:
  void combine(float* block, std::size_t half) const {
    const std::size_t stride = size_ / half;
    for (std::size_t start = 0; start < size_; start += 2 * half) {
      for (std::size_t k = 0; k < half; ++k) {
        const float* w = &twiddles_[k * stride];
        float* a = block + (2 * (start + k));
        float* b = a + (2 * half);
        const float real = (b[0] * w[0]) - (b[1] * w[1]);
        const float imaginary = (b[0] * w[1]) + (b[1] * w[0]);
        b[0] = a[0] - real;
        b[1] = a[1] - imaginary;
        a[0] += real;
        a[1] += imaginary;
      }
    }
  }

  std::size_t size_;
  std::vector<std::size_t> reversed_;
  Floats twiddles_;
};

class CosineLoop {
 public:
  CosineLoop(int size, bool is_forward)
      : size_(static_cast<std::size_t>(size)), is_forward_(is_forward), between_(size_ * size_) {
    for (int row = 0; row < size; ++row) {
      for (int column = 0; column < size; ++column) {
        const int u = is_forward ? row : column;
        const int x = is_forward ? column : row;
        const double c = u == 0 ? std::sqrt(0.5) : 1;
        matrix_.push_back(static_cast<float>(0.5 * c * std::cos(pi * u * (x + 0.5) / size)));
      }
    }
  }

  std::size_t operator()(Input input, Output output) {
    const std::size_t area = between_.size();
    const std::size_t first_step = is_forward_ ? 1 : size_;
    const std::size_t second_step = is_forward_ ? size_ : 1;
    std::size_t done = 0;
    for (; done + area <= input.size(); done += area) {
      transform(&input[done], between_.data(), first_step, second_step);
      transform(between_.data(), &output[done], second_step, first_step);
      for (float& value : output.subspan(done, area)) {
        value = std::floor(value + 0.5F);
      }
    }
    return done;
  }

 private:
  /// The numbers of a line are `step` apart, and the lines `pitch`.
  void transform(const float* from, float* to, std::size_t step, std::size_t pitch) const {
    for (std::size_t line = 0; line < size_; ++line) {
      for (std::size_t u = 0; u < size_; ++u) {
        float sum = 0;
        for (std::size_t x = 0; x < size_; ++x) {
          sum += matrix_[(u * size_) + x] * from[(line * pitch) + (x * step)];
        }
        to[(line * pitch) + (u * step)] = sum;
      }
    }
  }

  std::size_t size_;
  bool is_forward_;
  Floats matrix_;
  Floats between_;
};

class BeamLoop {
 public:
  BeamLoop() {
    std::array<double, microphones> delays{};
    for (std::size_t m = 0; m < microphones; ++m) {
      const double y = 2.79 + (0.03 * static_cast<double>(m));
      delays[m] = std::hypot(1.1677 - 1.5, 2.1677 - y, 1.0) / 342 * 16000;
    }
    const double offset = std::floor(std::ranges::min(delays)) - 1;
    for (std::size_t m = 0; m < microphones; ++m) {
      wholes_[m] = static_cast<std::size_t>(delays[m] - offset);
      fractions_[m] = static_cast<float>(delays[m] - std::floor(delays[m]));
      rests_[m] = 1 - fractions_[m];
    }
  }

  std::size_t operator()(Input input, Output output) const {
    const std::size_t instants = input.size() / microphones;
    const std::size_t count = instants - std::min(instants, std::ranges::max(wholes_));
    for (std::size_t n = 0; n < count; ++n) {
      float sum = 0;
      for (std::size_t m = 0; m < microphones; ++m) {
        const std::size_t later = ((n + wholes_[m]) * microphones) + m;
        sum += (rests_[m] * input[later - microphones]) + (fractions_[m] * input[later]);
      }
      output[n] = sum * (1.0F / microphones);
    }
    return count;
  }

 private:
  static constexpr std::size_t microphones = 15;

  std::array<std::size_t, microphones> wholes_{};
  std::array<float, microphones> fractions_{};
  std::array<float, microphones> rests_{};
};

std::size_t convert_colours(Input input, Output output) {
  const std::size_t pixels = input.size() / 3;
  for (std::size_t i = 0; i < pixels; ++i) {
    const float r = input[3 * i];
    const float g = input[(3 * i) + 1];
    const float b = input[(3 * i) + 2];
    const float y = (0.299F * r) + (0.587F * g) + (0.114F * b);
    output[3 * i] = 255 * y;
    output[(3 * i) + 1] = 255 / 0.872F * ((0.492F * (b - y)) + 111.18F);
    output[(3 * i) + 2] = 255 / 1.23F * ((0.877F * (r - y)) + 131.325F);
  }
  return 3 * pixels;
}

class PredictorLoop {
 public:
  explicit PredictorLoop(int width)
      : row_(std::ptrdiff_t{width} * ((width + 3) / width)),
        candidates_{-1,
                    -row_,
                    -row_ - 1,
                    -row_ + 1,
                    -2,
                    -2 * row_,
                    -row_ - 2,
                    -row_ + 2,
                    (-2 * row_) - 1,
                    (-2 * row_) + 1,
                    (-2 * row_) - 2,
                    (-2 * row_) + 2} {}

  std::size_t operator()(std::span<const std::uint8_t> input, std::span<std::uint8_t> output) {
    const auto margin = static_cast<std::size_t>((4 * row_) + 4);
    padded_.assign(margin, 128);
    padded_.insert(padded_.end(), input.begin(), input.end());
    for (std::size_t i = 0; i < input.size(); ++i) {
      output[i] = static_cast<std::uint8_t>(input[i] - predict(&padded_[margin + i]) + 128);
    }
    return input.size();
  }

 private:
  static constexpr int kept = 6;
  using Guesses = std::array<int, 7>;

  Guesses guess(const std::uint8_t* pixel) const {
    const int n = pixel[-row_];
    const int w = pixel[-1];
    const int nw = pixel[-row_ - 1];
    const int ne = pixel[-row_ + 1];
    return {n, w, nw, ne, n + w - nw, (2 * n) - pixel[-2 * row_], (2 * w) - pixel[-2]};
  }

  /// Each has its distance above its candidate's number, which takes four bits.
  std::array<int, kept> find_nearest(const std::uint8_t* pixel) const {
    std::array<int, kept> keys{};
    keys.fill(std::numeric_limits<int>::max());
    for (std::size_t c = 0; c < candidates_.size(); ++c) {
      const std::uint8_t* other = pixel + candidates_[c];
      int key = static_cast<int>(c);
      for (const std::ptrdiff_t neighbour : std::span(candidates_).first<4>()) {
        key += 16 * std::abs(other[neighbour] - pixel[neighbour]);
      }
      for (int& slot : keys) {
        const int larger = std::max(slot, key);
        slot = std::min(slot, key);
        key = larger;
      }
    }
    return keys;
  }

  int predict(const std::uint8_t* pixel) const {
    Guesses errors{};
    Guesses squares{};
    for (const int key : find_nearest(pixel)) {
      const std::uint8_t* other = pixel + candidates_[static_cast<std::size_t>(key) % 16];
      const Guesses tried = guess(other);
      for (std::size_t k = 0; k < tried.size(); ++k) {
        errors[k] += *other - tried[k];
        squares[k] += (*other - tried[k]) * (*other - tried[k]);
      }
    }
    const Guesses guesses = guess(pixel);
    float blend = 0;
    float bias = 0;
    float total = 0;
    for (std::size_t k = 0; k < guesses.size(); ++k) {
      const float weight = 1 / static_cast<float>(squares[k] + 1);
      blend += weight * static_cast<float>(guesses[k]);
      bias += weight * static_cast<float>(errors[k]);
      total += weight;
    }
    const float value = std::clamp((blend / total) + (bias / total / kept), 0.0F, 255.0F);
    return static_cast<int>(value + 0.5F);  // NOLINT(bugprone-incorrect-roundings): not negative.
  }

  /// How far back the row above is. Below a width of 4 it is several rows.
  std::ptrdiff_t row_;
  std::array<std::ptrdiff_t, 12> candidates_;
  std::vector<std::uint8_t> padded_;
};

}  // namespace

Loop<float> fm_radio(int bands, int taps) {
  return RadioLoop(bands, taps);
}

Loop<float> filter_bank(int channels, int taps) {
  return BankLoop(channels, taps);
}

Loop<float> causal_filter_bank(int channels, int taps) {
  return CausalBankLoop(channels, taps);
}

Loop<float> fft(int size, dsp::Direction direction) {
  return FourierLoop(size, direction == dsp::Direction::forward ? -1 : 1);
}

Loop<float> dct(int size, dsp::Direction direction) {
  return CosineLoop(size, direction == dsp::Direction::forward);
}

Loop<float> audio_beam() {
  return BeamLoop();
}

Loop<float> rgb_to_yuv() {
  return convert_colours;
}

Loop<std::uint8_t> predictor(int width) {
  return PredictorLoop(width);
}

}  // namespace tagflow::bench::plain
