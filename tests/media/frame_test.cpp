#include <doctest/doctest.h>
#include <tagflow/graph/archive.hpp>
#include <tagflow/media/frame.hpp>
#include <tagflow/media/jpeg_frame.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <ranges>
#include <span>
#include <stdexcept>
#include <vector>

#include "support/frames.hpp"

using tagflow::Buffer;
using tagflow::detail::pack;
using tagflow::detail::unpack;
using namespace tagflow::media;
using namespace tagflow::testing;

TEST_CASE("chroma planes of an odd size are rounded up") {
  CHECK(Frame({87, 71, ChromaLayout::grey}).byte_size() == 87 * 71);
  CHECK(Frame({87, 71, ChromaLayout::yuv420}).byte_size() == (87 * 71) + (2 * 44 * 36));
  CHECK(Frame({87, 71, ChromaLayout::yuv422}).byte_size() == (87 * 71) + (2 * 44 * 71));
  CHECK(Frame({87, 71, ChromaLayout::yuv444}).byte_size() == 3 * 87 * 71);
}

TEST_CASE("a copy of a frame shares each plane until that plane is edited") {
  Frame original({8, 6});
  original.edit_plane(0).fill(10);
  Frame copy = original;
  copy.edit_plane(0)(3, 2) = 99;

  CHECK(original.plane(0)(3, 2) == 10);
  CHECK(copy.plane(0).row(2)[3] == 99);
  CHECK(copy.plane(0)(2, 3) == 10);
  CHECK(copy.plane(1).data() == original.plane(1).data());
}

TEST_CASE("frames are equal when their samples are, whatever lies between their rows") {
  const VideoFormat format{2, 2, ChromaLayout::grey};
  const auto make = [&](std::vector<std::uint8_t> bytes, std::size_t stride) {
    return Frame(format, {{{Buffer::copy_of(std::as_bytes(std::span(bytes))), stride}}});
  };
  CHECK(make({1, 2, 3, 4}, 2) == make({1, 2, 77, 3, 4}, 3));
  CHECK(make({1, 2, 3, 4}, 2) != make({1, 2, 77, 3, 5}, 3));
}

TEST_CASE("a band of rows shares the frame's memory, and holds no byte of any other row") {
  std::mt19937 random(1);
  for (const ChromaLayout layout : all_layouts) {
    const Frame frame = noise_frame({33, 21, layout}, random);
    const Frame band = frame.rows(16, 5);
    CHECK(band.byte_size() == Frame({33, 5, layout}).byte_size());
    CHECK(frame.rows(4, 6).byte_size() == Frame({33, 6, layout}).byte_size());
    for (int plane = 0; plane < frame.format().plane_count(); ++plane) {
      const int first = plane > 0 && layout == ChromaLayout::yuv420 ? 8 : 16;
      CHECK(band.plane(plane).data() == frame.plane(plane).row(first).data());
    }
  }
}

TEST_CASE("a frame refuses sizes, planes and rows that it cannot have") {
  const VideoFormat grey{4, 4, ChromaLayout::grey};
  CHECK_THROWS_AS(Frame({0, 4}), std::invalid_argument);
  CHECK_THROWS_AS(Frame(grey, {{{Buffer(15), 4}}}), std::invalid_argument);
  CHECK_THROWS_AS(Frame(grey, {{{Buffer(16), 3}}}), std::invalid_argument);
  CHECK_THROWS_AS(Frame(grey).plane(1), std::out_of_range);
  CHECK_THROWS_AS(Frame(grey).rows(2, 3), std::out_of_range);
  CHECK_THROWS_AS(Frame({4, 4}).rows(1, 2), std::invalid_argument);
}

TEST_CASE("frames survive serialisation, and their large planes are not copied") {
  std::mt19937 random(2);
  const VideoFormat format{
      200,           100,       ChromaLayout::yuv422, ColourRange::full, ColourMatrix::bt709,
      {30000, 1001}, {128, 117}};
  const Frame band = noise_frame(format, random).rows(10, 50);
  const auto copy = unpack<Frame>(pack(band));
  CHECK(copy == band);
  CHECK(copy.plane(2).data() == band.plane(2).data());
  CHECK(unpack<Frame>(pack(Frame())) == Frame());

  const JpegFrame picture{format, Buffer::copy_of(std::as_bytes(band.plane(0).row(0)))};
  CHECK(unpack<JpegFrame>(pack(picture)) == picture);
}

TEST_CASE("a frame's grey is its luma, stretched to full range unless it has that") {
  Frame frame({.width = 256, .height = 2});
  std::ranges::copy(std::views::iota(0, 256), frame.edit_plane(0).row(1).begin());
  const Frame grey = to_grey(frame);
  CHECK(grey.format().layout == ChromaLayout::grey);
  CHECK(grey.format().range == ColourRange::full);
  for (int level = 0; level < 256; ++level) {
    CHECK(grey.plane(0)(level, 1) == std::clamp(std::lround((level - 16) * 255.0 / 219), 0L, 255L));
  }
  CHECK(frame.luma().plane(0).data() == frame.plane(0).data());
  CHECK(to_grey(grey).plane(0).data() == grey.plane(0).data());
}
