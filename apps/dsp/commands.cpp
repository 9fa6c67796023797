#include "dsp/commands.hpp"

#include "dsp/graphs/graphs.hpp"
#include "dsp/plane_run.hpp"
#include "dsp/signal_run.hpp"

namespace tagflow::dsp {
namespace {

Direction direction_of(const Arguments& arguments) {
  return arguments.is_inverse ? Direction::inverse : Direction::forward;
}

int given_or(int given, int usual) {
  return given != 0 ? given : usual;
}

}  // namespace

void run_fm_radio(Runtime& runtime, const Arguments& arguments) {
  const int taps = given_or(arguments.taps, 64);
  run_on_signal(runtime, arguments, fm_radio(arguments.bands, taps), {.decimation = 5});
}

void run_filter_bank(Runtime& runtime, const Arguments& arguments) {
  run_on_signal(runtime, arguments,
                arguments.form == 1
                    ? filter_bank(arguments.channels, given_or(arguments.taps, 128))
                    : causal_filter_bank(arguments.channels, given_or(arguments.taps, 32)),
                {});
}

void run_fft(Runtime& runtime, const Arguments& arguments) {
  const int size = given_or(arguments.size, 64);
  const numbers::Layout complex{.channels = 2};
  run_on_signal(runtime, arguments, fft(size, direction_of(arguments)),
                {.input = complex, .output = complex, .block = 2 * size});
}

void run_dct(Runtime& runtime, const Arguments& arguments) {
  const int size = given_or(arguments.size, 8);
  const numbers::Layout tiles{.tile = size};
  run_on_signal(runtime, arguments, dct(size, direction_of(arguments)),
                {.input = tiles, .output = tiles, .block = size * size, .suits_pictures = true});
}

void run_audio_beam(Runtime& runtime, const Arguments& arguments) {
  run_on_signal(
      runtime, arguments, audio_beam(),
      {.input = {.channels = beam_microphones}, .block = beam_microphones, .usual_rate = 16000});
}

void run_rgb_to_yuv(Runtime& runtime, const Arguments& arguments) {
  run_on_signal(runtime, arguments, rgb_to_yuv(),
                {.input = {.channels = 3},
                 .output = {.channels = 3, .white = 255 * 255},
                 .block = 3,
                 .suits_pictures = true});
}

void run_predict(Runtime& runtime, const Arguments& arguments) {
  run_on_planes(runtime, arguments,
                [&arguments](int width) { return predictor(width, direction_of(arguments)); });
}

}  // namespace tagflow::dsp
