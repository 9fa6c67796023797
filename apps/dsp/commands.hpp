#pragma once

#include <tagflow/interpreter/runtime.hpp>

#include "dsp/arguments.hpp"

namespace tagflow::dsp {

void run_fm_radio(Runtime& runtime, const Arguments& arguments);
void run_filter_bank(Runtime& runtime, const Arguments& arguments);
void run_fft(Runtime& runtime, const Arguments& arguments);
void run_dct(Runtime& runtime, const Arguments& arguments);
void run_audio_beam(Runtime& runtime, const Arguments& arguments);
void run_rgb_to_yuv(Runtime& runtime, const Arguments& arguments);
void run_predict(Runtime& runtime, const Arguments& arguments);

}  // namespace tagflow::dsp
