// Highway has this read once for each instruction set, so it needs Highway's kind of guard.
#if defined(TAGFLOW_SIFT_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TAGFLOW_SIFT_VECTORS_INL
#undef TAGFLOW_SIFT_VECTORS_INL
#else
#define TAGFLOW_SIFT_VECTORS_INL
#endif

#include <hwy/highway.h>

#include <cstdint>

#include "sift/detection/plane.hpp"

// Short names for the vectors that the detector computes with.
//
// It uses only operations that IEEE 754 defines to the last bit, and never fuses a multiplication
// with an addition or sums across lanes. So all instruction sets give the same bytes.

HWY_BEFORE_NAMESPACE();
namespace tagflow::sift::HWY_NAMESPACE {

namespace simd = hwy::HWY_NAMESPACE;

using FloatTag = simd::CappedTag<float, widest_vector>;
using IntegerTag = simd::Rebind<std::int32_t, FloatTag>;
using Floats = simd::Vec<FloatTag>;
using Integers = simd::Vec<IntegerTag>;

HWY_INLINE int lanes() {
  return static_cast<int>(simd::Lanes(FloatTag()));
}

HWY_INLINE Floats all(float value) {
  return simd::Set(FloatTag(), value);
}

HWY_INLINE Floats load(const float* first) {
  return simd::LoadU(FloatTag(), first);
}

HWY_INLINE void store(Floats values, float* first) {
  simd::StoreU(values, FloatTag(), first);
}

HWY_INLINE void store(Integers values, std::int32_t* first) {
  simd::StoreU(values, IntegerTag(), first);
}

/// Rounds towards zero.
HWY_INLINE Integers whole_part(Floats values) {
  return simd::ConvertTo(IntegerTag(), values);
}

}  // namespace tagflow::sift::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
