#include <doctest/doctest.h>
#include <tagflow/media/video_writer.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "mjpeg/jpeg_encoder.hpp"
#include "mjpeg/libjpeg_context.hpp"
#include "mjpeg/libjpeg_decoder.hpp"
#include "support/ffmpeg_programs.hpp"
#include "support/frames.hpp"
#include "support/temporary_folder.hpp"
#include "support/test_data.hpp"

using tagflow::Buffer;
using namespace tagflow::media;
using namespace tagflow::mjpeg;
using namespace tagflow::testing;

namespace {

constexpr std::array all_tunings{Tuning::visual, Tuning::psnr};

/// A frame of one colour, in which each row is followed by bytes of quite another.
Frame plain_frame(const VideoFormat& format, std::array<std::uint8_t, 3> colour) {
  std::array<Frame::PlaneStorage, 3> planes;
  for (std::size_t index = 0; index < planes.size(); ++index) {
    const std::size_t stride = static_cast<std::size_t>(format.width) + 16;
    planes[index] = {Buffer(stride * (static_cast<std::size_t>(format.height) + 16)), stride};
    const std::span bytes = planes[index].bytes.edit<std::uint8_t>();
    std::ranges::fill(bytes, colour[index] ^ 0x80);
    const auto plane = static_cast<int>(index);
    PlaneView(bytes.data(), format.plane_width(plane), format.plane_height(plane), stride)
        .fill(colour[index]);
  }
  return {format, planes};
}

void encode_file(const std::filesystem::path& input, const std::filesystem::path& output,
                 const EncoderSettings& settings) {
  JpegEncoder encode(settings);
  VideoWriter writer(output);
  for (const Frame& frame : read_video(input)) {
    writer.write(encode(frame));
  }
  writer.finish();
}

struct Result {
  double size;
  double psnr;
};

/// Interpolates between two results, whose PSNRs must lie on either side of `target`.
double size_at(double target, Result worse, Result better) {
  REQUIRE(worse.psnr <= target);
  REQUIRE(target <= better.psnr);
  return std::lerp(worse.size, better.size, (target - worse.psnr) / (better.psnr - worse.psnr));
}

}  // namespace

TEST_CASE("frames of any size and layout decode to what was encoded") {
  std::mt19937 random(1);
  std::uniform_int_distribution side(1, 70);
  for (const Tuning tuning : all_tunings) {
    JpegEncoder encode({.quality = 100, .tuning = tuning});
    for (std::size_t round = 0; round < 200; ++round) {
      const VideoFormat format{side(random), side(random), all_layouts[round % 4],
                               ColourRange::full};
      const Frame frame = noise_frame(format, random);
      CHECK(psnr(samples_of({decode_with_libjpeg(encode(frame))}), samples_of({frame})) > 48);
    }
  }
}

TEST_CASE("nothing from beyond a plane's edge rings into the picture") {
  for (const Tuning tuning : all_tunings) {
    JpegEncoder encode({.quality = 30, .tuning = tuning});
    for (const ChromaLayout layout : all_layouts) {
      for (const int side : {1, 7, 16, 19, 24}) {
        const VideoFormat format{side, side + 2, layout, ColourRange::full};
        const Frame decoded = decode_with_libjpeg(encode(plain_frame(format, {128, 128, 128})));
        CHECK(samples_of({decoded}) == std::string(decoded.byte_size(), '\x80'));
      }
    }
  }
}

TEST_CASE("the ends of limited range decode to 0 and 255, and full range is not stretched") {
  for (const Tuning tuning : all_tunings) {
    JpegEncoder encode({.quality = 85, .tuning = tuning});
    const auto decoded = [&](ColourRange range, std::array<std::uint8_t, 3> colour) {
      const JpegFrame picture = encode(plain_frame({40, 20, ChromaLayout::yuv420, range}, colour));
      CHECK(picture.format.range == ColourRange::full);
      const Frame frame = decode_with_libjpeg(picture);
      return std::array<int, 3>{frame.plane(0)(39, 19), frame.plane(1)(0, 0), frame.plane(2)(0, 0)};
    };
    CHECK(decoded(ColourRange::limited, {16, 128, 240}) == std::array{0, 128, 255});
    CHECK(decoded(ColourRange::limited, {235, 16, 128}) == std::array{255, 0, 128});
    CHECK(decoded(ColourRange::full, {235, 16, 128}) == std::array{235, 16, 128});
  }
}

TEST_CASE("a picture does not depend on what the encoder did before") {
  std::mt19937 random(2);
  std::uniform_int_distribution side(1, 300);
  for (const Tuning tuning : all_tunings) {
    const EncoderSettings settings{.quality = 90, .tuning = tuning};
    JpegEncoder used(settings);
    for (int round = 0; round < 40; ++round) {
      VideoFormat format{side(random), side(random), all_layouts[random() % 4]};
      format.range = random() % 2 == 0 ? ColourRange::limited : ColourRange::full;
      format.pixel_aspect = {side(random), side(random)};
      const Frame frame = noise_frame(format, random);
      CHECK(used(frame) == JpegEncoder(settings)(frame));
    }
  }
}

TEST_CASE("a side of 65500 is encoded, and a longer one or a wrong quality is refused") {
  JpegEncoder encode({});
  CHECK_THROWS_WITH(encode(Frame({65501, 1})), "width 65501 is over JPEG's limit of 65500");
  CHECK_THROWS_WITH(encode(Frame({1, 70000})), "height 70000 is over JPEG's limit of 65500");
  CHECK_THROWS_WITH(encode(Frame()), "width 0 leaves no pixels to encode");
  CHECK_THROWS_WITH(JpegEncoder({.quality = 0}), "quality 0 is not between 1 and 100");
  CHECK_THROWS_WITH(JpegEncoder({.quality = 101}), "quality 101 is not between 1 and 100");
  const Frame decoded = decode_with_libjpeg(encode(plain_frame({65500, 1}, {235, 128, 128})));
  CHECK(decoded.plane(0)(65499, 0) == 255);
}

TEST_CASE("an error inside libjpeg becomes an exception with its message") {
  LibjpegContext context;
  const auto start_with_no_size = [](jpeg_compress_struct& jpeg) {
    jpeg_start_compress(&jpeg, TRUE);
  };
  CHECK_THROWS_WITH(context.call(start_with_no_size),
                    doctest::Contains("libjpeg failed: Empty JPEG image"));
}

TEST_CASE("a stream with no container keeps its pixel aspect") {
  const TemporaryFolder folder;
  VideoWriter writer(folder / "out.mjpeg");
  const VideoFormat format{.width = 16, .height = 16, .pixel_aspect = {128'000, 117'000}};
  writer.write(JpegEncoder({})(plain_frame(format, {50, 60, 70})));
  writer.finish();
  CHECK(ffprobe(folder / "out.mjpeg", "sample_aspect_ratio") == "128:117");
}

PUBLIC_DATA_CASE(
    "Foreman at quality 85 has a PSNR of 40 dB or more, over all planes in full range") {
  const TemporaryFolder folder;
  for (const std::string name : {"y4m/foreman_cif_10f.y4m", "foreman_cif.264"}) {
    const std::filesystem::path input = test_data() / "video" / name;
    encode_file(input, folder / "out.avi", {.quality = 85});
    CHECK(psnr(decode_with_ffmpeg(folder / "out.avi"),
               decode_with_ffmpeg(input, "-pix_fmt yuvj420p")) >= 40);
  }
}

PUBLIC_DATA_CASE("tuned for PSNR, a file is no larger than ffmpeg's at the same PSNR") {
  const TemporaryFolder folder;
  for (const std::string clip : {"foreman_cif.264", "street_1080p.264"}) {
    ffmpeg("-i " + shell_word(test_data() / "video" / clip) + " -frames:v 3 -pix_fmt yuvj420p " +
           shell_word(folder / "in.y4m"));
    const std::string original = decode_with_ffmpeg(folder / "in.y4m");
    const auto measure = [&] {
      return Result{static_cast<double>(std::filesystem::file_size(folder / "out.mjpeg")),
                    psnr(decode_with_ffmpeg(folder / "out.mjpeg"), original)};
    };
    const auto ours_at = [&](int quality) {
      encode_file(folder / "in.y4m", folder / "out.mjpeg", {quality, Tuning::psnr});
      return measure();
    };
    ffmpeg("-i " + shell_word(folder / "in.y4m") + " -q:v 3 " + shell_word(folder / "out.mjpeg"));
    const Result peer = measure();
    CHECK(size_at(peer.psnr, ours_at(76), ours_at(81)) <= peer.size);
  }
}
