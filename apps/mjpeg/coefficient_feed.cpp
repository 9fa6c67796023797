// libjpeg takes coefficients as "virtual arrays" of a whole picture, but asks its memory manager
// for one band of them at a time. This answers in the manager's place.

#include "mjpeg/coefficient_feed.hpp"

#include <array>
#include <cstddef>

namespace tagflow::mjpeg {
namespace {

/// What stands behind one virtual array.
struct FedPlane {
  LibjpegContext* context = nullptr;
  const BandSource* bands = nullptr;
  int index = 0;
  std::array<JBLOCKROW, 2> block_rows{};
};

JBLOCKARRAY access_band(j_common_ptr /*jpeg*/, jvirt_barray_ptr array, JDIMENSION first_row,
                        JDIMENSION row_count, boolean /*writable*/) {
  FedPlane& plane = *reinterpret_cast<FedPlane*>(array);
  plane.context->within_callback([&] {
    // These are rows of blocks, and libjpeg asks for those of one row of MCUs.
    const std::span band = (*plane.bands)(plane.index, static_cast<int>(first_row / row_count));
    for (std::size_t row = 0; row < row_count; ++row) {
      // libjpeg only reads them, but its types predate const.
      auto* first = const_cast<std::int16_t*>(&band[row * band.size() / row_count]);
      plane.block_rows[row] = reinterpret_cast<JBLOCKROW>(first);
    }
  });
  return plane.block_rows.data();
}

}  // namespace

void compress_coefficients(LibjpegContext& context, const BandSource& bands) {
  std::array<FedPlane, 3> planes;
  std::array<jvirt_barray_ptr, 3> arrays{};
  for (std::size_t index = 0; index < planes.size(); ++index) {
    planes[index] = {&context, &bands, static_cast<int>(index)};
    // The type is opaque: only the memory manager looks behind such a pointer.
    arrays[index] = reinterpret_cast<jvirt_barray_ptr>(&planes[index]);
  }
  context.call([&](jpeg_compress_struct& jpeg) {
    jpeg.mem->access_virt_barray = access_band;
    jpeg_write_coefficients(&jpeg, arrays.data());
    jpeg_finish_compress(&jpeg);
  });
}

}  // namespace tagflow::mjpeg
