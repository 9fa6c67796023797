#pragma once

#include <doctest/doctest.h>
#include <tagflow/media/frame.hpp>
#include <tagflow/media/jpeg_frame.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <vector>

// This needs <cstdio> before it.
#include <jpeglib.h>

namespace tagflow::testing {

/// Decodes with libjpeg, which must have nothing to warn about, and must find the format claimed.
inline media::Frame decode_with_libjpeg(const media::JpegFrame& picture) {
  const media::VideoFormat& format = picture.format;
  jpeg_decompress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_decompress(&jpeg);
  jpeg_mem_src(&jpeg, picture.bytes.view<std::uint8_t>().data(), picture.bytes.size());
  jpeg_read_header(&jpeg, TRUE);
  REQUIRE(jpeg.image_width == format.width);
  REQUIRE(jpeg.image_height == format.height);
  REQUIRE(jpeg.num_components == format.plane_count());
  REQUIRE(jpeg.max_h_samp_factor == format.columns_per_sample(1));
  REQUIRE(jpeg.max_v_samp_factor == format.rows_per_sample(1));

  // With no conversion and no smoothing, each pixel repeats the samples that were stored for it.
  jpeg.out_color_space = jpeg.jpeg_color_space;
  jpeg.do_fancy_upsampling = FALSE;
  jpeg_start_decompress(&jpeg);
  media::Frame frame(format);
  std::vector<std::uint8_t> pixels(std::size_t{jpeg.image_width} * 3);
  for (int y = 0; y < format.height; ++y) {
    JSAMPROW row = pixels.data();
    jpeg_read_scanlines(&jpeg, &row, 1);
    for (int index = 0; index < format.plane_count(); ++index) {
      const media::PlaneView plane = frame.edit_plane(index);
      const int step = format.columns_per_sample(index) * format.plane_count();
      for (int x = 0; x < plane.width(); ++x) {
        plane(x, y / format.rows_per_sample(index)) = row[(x * step) + index];
      }
    }
  }
  jpeg_finish_decompress(&jpeg);
  CHECK(errors.num_warnings == 0);
  jpeg_destroy_decompress(&jpeg);
  return frame;
}

}  // namespace tagflow::testing
