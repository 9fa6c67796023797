#pragma once

#include <tagflow/filters.hpp>

#include "dsp/arguments.hpp"
#include "numbers/layout.hpp"

namespace tagflow::dsp {

/// What files need to know of a graph.
struct SignalShape {
  numbers::Layout input{};
  numbers::Layout output{};
  /// The graph has no use for a part of so many numbers.
  int block = 1;
  /// How many frames go in for one that comes out.
  int decimation = 1;
  /// Of an input that tells none.
  int usual_rate = 48000;
  bool suits_pictures = false;
};

/// Runs `filters` from the input's numbers to the output, and then tells what was changed or left
/// out. Throws UsageError, and touches no file, if their kinds do not suit.
void run_on_signal(Runtime& runtime, const Arguments& arguments,
                   const filters::FilterGraph<float, float>& filters, const SignalShape& shape);

}  // namespace tagflow::dsp
