#pragma once

#include <tagflow/media/frame.hpp>

#include <array>
#include <cstdint>
#include <vector>

#include "mjpeg/band_reader.hpp"
#include "mjpeg/flat_quantiser.hpp"
#include "mjpeg/libjpeg_context.hpp"

namespace tagflow::mjpeg {

/// Has libjpeg code the coefficients of `quantise_blocks`, rather than transform samples itself.
///
/// libjpeg takes coefficients as "virtual arrays" of a whole picture, but asks its memory manager
/// for one band of them at a time. This answers in the manager's place, and makes each on demand.
class CoefficientFeed {
 public:
  /// `context` must outlive the feed, and must use no virtual arrays of its own.
  explicit CoefficientFeed(LibjpegContext& context) : context_(context) {}

  /// Compresses a picture whose parameters have been set, except for its quantisation tables.
  void compress(const media::Frame& frame, const QuantisationTable& table);

 private:
  /// What stands behind one virtual array.
  struct Plane {
    CoefficientFeed* feed = nullptr;
    int index = 0;
    BandReader reader;
    std::vector<std::int16_t> coefficients;
    std::array<JBLOCKROW, 2> block_rows{};
  };

  static JBLOCKARRAY access_band(j_common_ptr jpeg, jvirt_barray_ptr array, JDIMENSION first_row,
                                 JDIMENSION row_count, boolean writable);
  void make_band(Plane& plane, int mcu_row) const;

  LibjpegContext& context_;
  std::array<Plane, 3> planes_;
  // These two are valid during `compress`.
  const media::Frame* frame_ = nullptr;
  const QuantisationTable* table_ = nullptr;
};

}  // namespace tagflow::mjpeg
