#pragma once

#include "flow/arguments.hpp"

// Every rank calls the command that the user chose.

namespace tagflow::flow_app {

void run_devices(Runtime& runtime, const Arguments& arguments);
void run_fir(Runtime& runtime, const Arguments& arguments);
void run_iir(Runtime& runtime, const Arguments& arguments);
void run_lu(Runtime& runtime, const Arguments& arguments);
void run_wavelet(Runtime& runtime, const Arguments& arguments);
void run_blend(Runtime& runtime, const Arguments& arguments);
void run_described(Runtime& runtime, const Arguments& arguments);

}  // namespace tagflow::flow_app
