#ifndef TAGFLOW_EXAMPLES_SMOOTHER_H
#define TAGFLOW_EXAMPLES_SMOOTHER_H

// A module as a C library. A function that fails says why on standard error.

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct Smoother;

/// Starts a moving average of so many samples. Every rank calls it. Returns NULL on failure.
struct Smoother* smoother_start(int taps);

/// Whether this process is the one that may call it.
bool smoother_is_host(const struct Smoother* smoother);

/// Goes on with the stream. `output` must have room for `count` samples. Returns how many it has
/// written there, or -1.
ptrdiff_t smoother_call(struct Smoother* smoother, const float* input, size_t count, float* output);

/// Every rank calls it, and the others serve here until the host has. Frees the smoother, and
/// returns whether all went well.
bool smoother_finish(struct Smoother* smoother);

#ifdef __cplusplus
}
#endif

#endif
