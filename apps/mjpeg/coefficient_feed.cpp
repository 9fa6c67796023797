#include "mjpeg/coefficient_feed.hpp"

#include <cstddef>
#include <span>

namespace tagflow::mjpeg {

void CoefficientFeed::compress(const media::Frame& frame, const QuantisationTable& table) {
  frame_ = &frame;
  table_ = &table;
  std::array<jvirt_barray_ptr, 3> arrays{};
  for (std::size_t index = 0; index < planes_.size(); ++index) {
    planes_[index].feed = this;
    planes_[index].index = static_cast<int>(index);
    // The type is opaque: only the memory manager looks behind such a pointer.
    arrays[index] = reinterpret_cast<jvirt_barray_ptr>(&planes_[index]);
  }
  context_.call([&](jpeg_compress_struct& jpeg) {
    for (int component = 0; component < jpeg.num_components; ++component) {
      jpeg.comp_info[component].quant_tbl_no = 0;
    }
    jpeg_add_quant_table(&jpeg, 0, table.data(), /*scale_factor=*/100, /*force_baseline=*/TRUE);
    jpeg.mem->access_virt_barray = access_band;
    jpeg_write_coefficients(&jpeg, arrays.data());
    jpeg_finish_compress(&jpeg);
  });
}

JBLOCKARRAY CoefficientFeed::access_band(j_common_ptr /*jpeg*/, jvirt_barray_ptr array,
                                         JDIMENSION first_row, JDIMENSION row_count,
                                         boolean /*writable*/) {
  Plane& plane = *reinterpret_cast<Plane*>(array);
  // These are rows of blocks, and libjpeg asks for those of one row of MCUs.
  const auto mcu_row = static_cast<int>(first_row / row_count);
  plane.feed->context_.within_callback([&] { plane.feed->make_band(plane, mcu_row); });
  return plane.block_rows.data();
}

void CoefficientFeed::make_band(Plane& plane, int mcu_row) const {
  const std::span rows = plane.reader.read(*frame_, plane.index, mcu_row);
  const auto width = static_cast<std::size_t>(padded_width(frame_->format(), plane.index));
  plane.coefficients.resize(width * rows.size());
  for (std::size_t top = 0; top < rows.size(); top += block_size) {
    const std::span blocks = std::span(plane.coefficients).subspan(top * width, block_size * width);
    quantise_blocks(rows.subspan(top).first<block_size>(), *table_, blocks);
    plane.block_rows[top / block_size] = reinterpret_cast<JBLOCKROW>(blocks.data());
  }
}

}  // namespace tagflow::mjpeg
