#include "filters/running/width.hpp"

#include <atomic>

namespace tagflow::detail::filters {
namespace {

std::atomic<bool> avoids_wide_lanes = false;

}  // namespace

Width best_lanes() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && !avoids_wide_lanes) {
    return Width::wide_lanes;
  }
#endif
  return Width::narrow_lanes;
}

void avoid_wide_lanes(bool avoids) {
  avoids_wide_lanes = avoids;
}

}  // namespace tagflow::detail::filters
