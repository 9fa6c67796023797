#include "bench/dsp/programs.hpp"

#include "bench/dsp/made_signals.hpp"

namespace tagflow::bench {

std::vector<DspProgram> dsp_programs() {
  constexpr auto forward = dsp::Direction::forward;
  constexpr double usual_target = 0.9;
  constexpr double fir_target = 2;
  constexpr int width = 1024;
  const auto make_rows = [](std::size_t pixels) { return make_plane(width, pixels); };
  using Signal = DspForms<float>;
  using Picture = DspForms<std::uint8_t>;
  return {
      {"fmradio", "FM radio, 10 bands of 64 taps",
       Signal{dsp::fm_radio(10, 64), plain::fm_radio(10, 64), make_broadcast}, 3'000'000,
       fir_target},
      {"filterbank", "filter bank, 8 channels of 128 taps",
       Signal{dsp::filter_bank(8, 128), plain::filter_bank(8, 128), make_hiss}, 300'000,
       fir_target},
      {"fft", "FFT of 64 points", Signal{dsp::fft(64, forward), plain::fft(64, forward), make_hiss},
       24'000'000, usual_target},
      {"dct", "DCT of 8x8 blocks",
       Signal{dsp::dct(8, forward), plain::dct(8, forward), make_levels}, 24'000'000, usual_target},
      {"audiobeam", "audio beam of 15 microphones",
       Signal{dsp::audio_beam(), plain::audio_beam(), make_hiss}, 48'000'000, usual_target},
      {"rgb2yuv", "RGB to YUV", Signal{dsp::rgb_to_yuv(), plain::rgb_to_yuv(), make_levels},
       48'000'000, usual_target},
      {"predict", "pixel predictor, 1,024 pixels a row",
       Picture{dsp::predictor(width, forward), plain::predictor(width), make_rows}, 2'000'000,
       usual_target}};
}

}  // namespace tagflow::bench
