#include <doctest/doctest.h>
#include <tagflow/media/picture.hpp>
#include <tagflow/media/raster.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <random>
#include <stdexcept>
#include <string>
#include <tuple>

#include "support/ffmpeg_programs.hpp"
#include "support/files.hpp"
#include "support/frames.hpp"
#include "support/temporary_folder.hpp"
#include "support/test_data.hpp"

using namespace tagflow::media;
using namespace tagflow::testing;
using doctest::Contains;

namespace {

Raster noise_raster(const RasterFormat& format) {
  std::mt19937 random(5);
  Raster raster{format, tagflow::Buffer(format.pixel_count() * format.bytes_per_pixel())};
  std::ranges::generate(raster.samples.edit<std::uint8_t>(),
                        [&random] { return static_cast<std::uint8_t>(random()); });
  return raster;
}

std::string bytes_of_raster(const Raster& raster) {
  const auto bytes = raster.samples.view<char>();
  return {bytes.begin(), bytes.end()};
}

/// What the ffmpeg program reads from the file, laid out as a raster of `format`.
std::string ffmpeg_raster(const std::filesystem::path& path, const RasterFormat& format) {
  constexpr std::array names{"gray", "ya8", "rgb24", "rgba", "gray16", "ya16le", "rgb48", "rgba64"};
  const auto index = static_cast<std::size_t>(format.channels) - 1 + (format.bits == 8 ? 0 : 4);
  return decode_with_ffmpeg(path, std::string("-pix_fmt ") + names.at(index));
}

}  // namespace

TEST_CASE("a raster of any format is written and read back exactly") {
  const TemporaryFolder folder;
  for (const auto& [name, channels] :
       {std::pair("1.png", 1), std::pair("2.png", 2), std::pair("3.PNG", 3), std::pair("4.png", 4),
        std::pair("1.pgm", 1), std::pair("3.ppm", 3)}) {
    for (const int bits : {8, 16}) {
      INFO(std::string(name), " with ", bits, " bits");
      const Raster raster = noise_raster({37, 11, channels, bits});
      write_raster(folder / name, raster);
      CHECK(read_raster(folder / name) == raster);
      CHECK((ffmpeg_raster(folder / name, raster.format) == bytes_of_raster(raster)));
    }
  }
  write_raster(folder / "3.bmp", noise_raster({37, 11, 3, 8}));
  CHECK(read_raster(folder / "3.bmp") == noise_raster({37, 11, 3, 8}));
}

TEST_CASE("a grey raster becomes three equal channels where the file has no grey") {
  const TemporaryFolder folder;
  for (const auto& [name, bits] :
       {std::pair("out.ppm", 8), std::pair("out.ppm", 16), std::pair("out.bmp", 8)}) {
    INFO(std::string(name), " with ", bits, " bits");
    const Raster grey = noise_raster({61, 40, 1, bits});
    const std::string samples = bytes_of_raster(grey);
    const std::size_t size = grey.format.bytes_per_pixel();
    std::string expected;
    for (std::size_t sample = 0; sample < 3 * grey.format.pixel_count(); ++sample) {
      expected += samples.substr(sample / 3 * size, size);
    }
    write_raster(folder / name, grey);
    CHECK((bytes_of_raster(read_raster(folder / name)) == expected));
  }
}

TEST_CASE("palettes, single bits and TIFF are read as the smallest raster that holds them") {
  const TemporaryFolder folder;
  for (const auto& [name, options, channels] :
       {std::tuple("in.png", "-pix_fmt pal8", 3), std::tuple("in.bmp", "-pix_fmt pal8", 3),
        std::tuple("in.png", "-pix_fmt monob", 1), std::tuple("in.pbm", "", 1),
        std::tuple("in.tif", "-pix_fmt rgb24", 3), std::tuple("in.tif", "-pix_fmt gray", 1)}) {
    INFO(std::string(name), " ", std::string(options));
    make_video(folder / name, 1, options);
    const Raster raster = read_raster(folder / name);
    CHECK(raster.format == RasterFormat{64, 48, channels, 8});
    CHECK((bytes_of_raster(raster) == ffmpeg_raster(folder / name, raster.format)));
  }
}

TEST_CASE("a palette gives alpha if a pixel is transparent") {
  const TemporaryFolder folder;
  write_raster(folder / "rgba.png", noise_raster({9, 7, 4, 8}));
  ffmpeg("-i " + shell_word(folder / "rgba.png") +
         " -vf 'split[a][b];[a]palettegen[p];[b][p]paletteuse' " + shell_word(folder / "in.png"));
  REQUIRE(ffprobe(folder / "in.png", "pix_fmt") == "pal8");
  const Raster raster = read_raster(folder / "in.png");
  CHECK(raster.format.channels == 4);
  CHECK((bytes_of_raster(raster) == ffmpeg_raster(folder / "in.png", raster.format)));
}

TEST_CASE("a raster is not written where it would lose anything") {
  const TemporaryFolder folder;
  for (const auto& [name, format, complaint] :
       {std::tuple("out.jpg", RasterFormat{2, 2, 1, 8}, "must end in one of"),
        std::tuple("out.pgm", RasterFormat{2, 2, 3, 8}, "colour"),
        std::tuple("out.ppm", RasterFormat{2, 2, 4, 8}, "alpha"),
        std::tuple("out.bmp", RasterFormat{2, 2, 3, 16}, "16 bits")}) {
    CHECK_THROWS_WITH(check_writable_raster_name(folder / name, format), Contains(complaint));
    CHECK_THROWS_WITH(write_raster(folder / name, noise_raster(format)), Contains(complaint));
    CHECK_FALSE(std::filesystem::exists(folder / name));
  }
  CHECK_THROWS_AS(write_raster(folder / "out.png", {{2, 2, 3, 8}, tagflow::Buffer(11)}),
                  std::invalid_argument);
}

TEST_CASE("no raster is read from a video, or from a picture that is cut short") {
  const TemporaryFolder folder;
  make_video(folder / "in.y4m", 2, "");
  CHECK_THROWS_WITH(read_raster(folder / "in.y4m"), Contains("it is a video"));
  for (const std::string name : {"in.jpg", "in.png", "in.ppm"}) {
    make_video(folder / name, 1, "");
    const std::string whole = read_file(folder / name);
    write_file(folder / name, whole.substr(0, whole.size() * 2 / 3));
    CHECK_THROWS_WITH(read_raster(folder / name), Contains(name.c_str()));
  }
}

PUBLIC_DATA_CASE("published pictures give the samples that ffmpeg gives, and JPEG nearly so") {
  for (const std::string kind : {"png", "pnm"}) {
    for (const std::filesystem::path& path : list_pictures(test_data() / "images" / kind)) {
      CAPTURE(path);
      const Raster raster = read_raster(path);
      CHECK((bytes_of_raster(raster) == ffmpeg_raster(path, raster.format)));
    }
  }
  for (const std::filesystem::path& path : list_pictures(test_data() / "images/jpeg/exif")) {
    CAPTURE(path);
    const Raster raster = read_raster(path);
    CHECK(psnr(bytes_of_raster(raster), ffmpeg_raster(path, raster.format)) > 35);
  }
}
