#include <doctest/doctest.h>
#include <tagflow/graph/archive.hpp>

#include <cstddef>
#include <random>
#include <stdexcept>
#include <vector>

#include "mjpeg/jpeg_encoder.hpp"
#include "mjpeg/libjpeg_decoder.hpp"
#include "mjpeg/strips.hpp"
#include "support/frames.hpp"

using tagflow::detail::pack;
using tagflow::detail::unpack;
using namespace tagflow::media;
using namespace tagflow::mjpeg;
using namespace tagflow::testing;

namespace {

std::vector<int> strip_heights(const VideoFormat& format, int parts) {
  std::vector<int> heights;
  for (const Strip& strip : split_into_strips(Frame(format), parts)) {
    heights.push_back(strip.pixels.format().height);
  }
  return heights;
}

/// Encodes the strips from the bottom up, and sends each way as between ranks.
JpegFrame encode_in_strips(const Frame& frame, int parts, StripEncoder& encode) {
  const std::vector<Strip> strips = split_into_strips(frame, parts);
  std::vector<EncodedStrip> encoded(strips.size());
  for (std::size_t index = strips.size(); index-- > 0;) {
    encoded[index] = unpack<EncodedStrip>(pack(encode(unpack<Strip>(pack(strips[index])))));
  }
  return join_strips(encoded);
}

}  // namespace

TEST_CASE("strips are whole rows of MCUs, as even as can be, and never empty") {
  CHECK(strip_heights({16, 1080}, 4) == std::vector{272, 272, 272, 264});
  CHECK(strip_heights({16, 160}, 3) == std::vector{48, 48, 64});
  CHECK(strip_heights({16, 33}, 1000) == std::vector{16, 16, 1});
  CHECK(strip_heights({16, 20, ChromaLayout::yuv422}, 8) == std::vector{8, 8, 4});
  CHECK(strip_heights({1, 1}, 2) == std::vector{1});
}

TEST_CASE("a strip weighs only its own rows") {
  CHECK(split_into_strips(Frame({64, 64}), 4)[1].byte_size() == 64 * 16 * 3 / 2);
}

TEST_CASE("joined strips are the bytes of one pass with a restart marker after every row") {
  std::mt19937 random(1);
  std::uniform_int_distribution width(1, 60);
  std::uniform_int_distribution height(1, 400);
  std::uniform_int_distribution parts(1, 30);
  for (const Tuning tuning : {Tuning::visual, Tuning::psnr}) {
    JpegEncoder one_pass({95, tuning, RestartMarkers::every_mcu_row});
    StripEncoder strip_encoder({95, tuning, RestartMarkers::none});
    for (std::size_t round = 0; round < 200; ++round) {
      const VideoFormat format{width(random), height(random), all_layouts[round % 4],
                               round % 3 == 0 ? ColourRange::limited : ColourRange::full};
      const Frame frame = noise_frame(format, random);
      REQUIRE(encode_in_strips(frame, parts(random), strip_encoder) == one_pass(frame));
    }
  }
}

TEST_CASE("joined strips decode to the pixels of a picture with no restart markers") {
  std::mt19937 random(2);
  const Frame frame = noise_frame({100, 300}, random);
  for (const Tuning tuning : {Tuning::visual, Tuning::psnr}) {
    StripEncoder strip_encoder({.tuning = tuning});
    CHECK(decode_with_libjpeg(encode_in_strips(frame, 5, strip_encoder)) ==
          decode_with_libjpeg(JpegEncoder({.tuning = tuning})(frame)));
  }
}

TEST_CASE(
    "a frame too tall for JPEG is refused although its strips would fit, and so is no strip") {
  CHECK_THROWS_WITH(split_into_strips(Frame({1, 70000}), 4),
                    "height 70000 is over JPEG's limit of 65500");
  CHECK_THROWS_AS(split_into_strips(Frame({8, 8}), 0), std::invalid_argument);
  CHECK_THROWS_AS(join_strips({}), std::invalid_argument);
}
