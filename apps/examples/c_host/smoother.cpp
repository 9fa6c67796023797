#include "smoother.h"

#include <tagflow/filters.hpp>

#include <cstdio>
#include <exception>
#include <memory>

using namespace tagflow::filters;

namespace {

FilterGraph<float, float> moving_average(int taps) {
  const auto average = [taps](auto& in, auto& out) {
    auto sum = in.pop();
    for (int tap = 0; tap < taps - 1; ++tap) {
      sum += in.peek(tap);
    }
    out.push(sum / taps);
  };
  return simd_filter<float, float>("average", {.pop = 1, .push = 1, .peek = taps}, average);
}

/// No exception may reach C.
template <class Result, class Action>
Result or_else(Result on_failure, Action action) {
  try {
    return action();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "smoother: %s\n", error.what());
    return on_failure;
  }
}

}  // namespace

struct Smoother {
  int taps;
  tagflow::Runtime runtime{};
  FilterModule<float, float> module{runtime, moving_average(taps)};
};

Smoother* smoother_start(int taps) {
  return or_else<Smoother*>(nullptr, [taps] { return new Smoother{taps}; });
}

bool smoother_is_host(const Smoother* smoother) {
  return smoother->module.is_host();
}

ptrdiff_t smoother_call(Smoother* smoother, const float* input, size_t count, float* output) {
  return or_else<ptrdiff_t>(-1, [=] {
    return static_cast<ptrdiff_t>(smoother->module.call({input, count}, {output, count}));
  });
}

bool smoother_finish(Smoother* smoother) {
  const std::unique_ptr<Smoother> owned(smoother);
  return or_else(false, [&owned] { return !owned->module.finish().cancelled; });
}
