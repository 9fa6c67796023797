// A plain C program with a module inside. It runs alone or under mpirun.

#include <stdio.h>
#include <stdlib.h>

#include "smoother.h"

enum { taps = 4, blocks = 3, block_samples = 6 };

/// Smooths a square wave, a block at a time. The window reaches from each block into the next.
static bool smooth_blocks(struct Smoother* smoother) {
  for (int block = 0; block < blocks; ++block) {
    float input[block_samples];
    float output[block_samples];
    for (int sample = 0; sample < block_samples; ++sample) {
      input[sample] = block % 2 == 0 ? 0.0F : 8.0F;
    }
    const ptrdiff_t count = smoother_call(smoother, input, block_samples, output);
    if (count < 0) {
      return false;
    }
    for (ptrdiff_t sample = 0; sample < count; ++sample) {
      printf("%g%c", output[sample], sample + 1 < count ? ' ' : '\n');
    }
  }
  return true;
}

int main(void) {
  struct Smoother* smoother = smoother_start(taps);
  if (smoother == NULL) {
    return EXIT_FAILURE;
  }
  const bool has_smoothed = !smoother_is_host(smoother) || smooth_blocks(smoother);
  return smoother_finish(smoother) && has_smoothed ? EXIT_SUCCESS : EXIT_FAILURE;
}
