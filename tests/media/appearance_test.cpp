// Whether frames and files show what a viewer shows of their source.

#include <doctest/doctest.h>
#include <tagflow/media/picture.hpp>
#include <tagflow/media/video_reader.hpp>
#include <tagflow/media/video_writer.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <utility>

#include "support/ffmpeg_programs.hpp"
#include "support/frames.hpp"
#include "support/temporary_folder.hpp"
#include "support/test_data.hpp"

using namespace tagflow::media;
using namespace tagflow::testing;

namespace {

/// Y, Cb and Cr by JFIF's equations, by way of red, green and blue.
std::array<double, 3> in_jpeg_colours(const Frame& frame, int x, int y) {
  const VideoFormat& format = frame.format();
  const bool is_full = format.range == ColourRange::full;
  const auto colour = [&](int plane) {
    const int sample =
        frame.plane(plane)(x / format.columns_per_sample(1), y / format.rows_per_sample(1));
    return (sample - 128) * (is_full ? 1 : 255.0 / 224);
  };
  const double luma = is_full ? frame.plane(0)(x, y) : (frame.plane(0)(x, y) - 16) * 255.0 / 219;
  const bool is_709 = format.matrix == ColourMatrix::bt709;
  const double red = luma + ((is_709 ? 1.5748 : 1.4746) * colour(2));
  const double green = luma - ((is_709 ? 0.18732 : 0.16455) * colour(1)) -
                       ((is_709 ? 0.46812 : 0.57135) * colour(2));
  const double blue = luma + ((is_709 ? 1.8556 : 1.8814) * colour(1));
  return {(0.299 * red) + (0.587 * green) + (0.114 * blue),
          128 - (0.168736 * red) - (0.331264 * green) + (0.5 * blue),
          128 + (0.5 * red) - (0.418688 * green) - (0.081312 * blue)};
}

double worst_error_of_to_bt601(const Frame& frame) {
  const Frame converted = to_bt601(frame);
  const VideoFormat& format = frame.format();
  double worst = 0;
  for (int y = 0; y < format.height; ++y) {
    for (int x = 0; x < format.width; ++x) {
      for (int plane = 0; const double exact : in_jpeg_colours(frame, x, y)) {
        const int sample = converted.plane(plane)(x / format.columns_per_sample(plane),
                                                  y / format.rows_per_sample(plane));
        worst = std::max(worst, std::abs(sample - std::clamp(exact, 0.0, 255.0)));
        ++plane;
      }
    }
  }
  return worst;
}

/// The output options with which the ffmpeg program gives frames of `format`.
std::string ffmpeg_options_for(const VideoFormat& format) {
  constexpr std::array limited{"gray", "yuv420p", "yuv422p", "yuv444p"};
  constexpr std::array full{"gray", "yuvj420p", "yuvj422p", "yuvj444p"};
  const auto layout = static_cast<std::size_t>(format.layout);
  return std::string(" -fps_mode passthrough -f rawvideo -pix_fmt ") +
         (format.range == ColourRange::full ? full : limited).at(layout);
}

/// The ffmpeg program's arguments for a picture on a white page.
std::string on_white_page(const std::filesystem::path& picture) {
  return "-i " + shell_word(picture) +
         " -vf 'format=rgba,split[a][b];[a]lutrgb=255:255:255:255[page];"
         "[page][b]overlay=format=rgb'";
}

double likeness_on_white(const std::filesystem::path& picture) {
  const Frame frame = read_picture(picture);
  return psnr(samples_of({frame}),
              ffmpeg(on_white_page(picture) + ffmpeg_options_for(frame.format()) + " -"));
}

void check_public_picture(const std::filesystem::path& path) {
  if (path.extension() == ".png") {
    CHECK(likeness_on_white(path) > 45);
    return;
  }
  // FFmpeg cannot decode this one, which is the same picture as the other.
  const bool is_arithmetic = path.filename() == "testimgari.jpg";
  const std::filesystem::path judged = is_arithmetic ? path.parent_path() / "testorig.jpg" : path;
  const Frame frame = read_picture(path);
  const std::string shown =
      ffmpeg("-i " + shell_word(judged) + ffmpeg_options_for(frame.format()) + " -");
  CHECK(psnr(samples_of({frame}), shown) > 38);
}

/// A frame at a time, since a whole video would not fit in memory.
void check_public_video(const std::filesystem::path& path) {
  const bool is_raw = path.extension() == ".yuv";
  VideoReader reader(path, {.raw = is_raw ? std::optional(RawFormat{160, 96}) : std::nullopt});
  const std::string command = std::string("ffmpeg -nostdin -v error ") +
                              (is_raw ? "-s 160x96" : "") + " -i " + shell_word(path) +
                              ffmpeg_options_for(reader.format()) + " -";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> shown(::popen(command.c_str(), "r"),
                                                              ::pclose);
  REQUIRE(shown != nullptr);
  int wrong_frames = 0;
  while (const std::optional<Frame> frame = reader.read()) {
    const std::string samples = samples_of({*frame});
    std::string expected(samples.size(), '\0');
    REQUIRE(std::fread(expected.data(), 1, expected.size(), shown.get()) == expected.size());
    // Only 10 bits are rounded, and ffmpeg dithers those.
    const bool is_right = samples == expected ||
                          (path.stem().native().ends_with("p10") && psnr(samples, expected) > 50);
    wrong_frames += is_right && frame->format() == reader.format() ? 0 : 1;
  }
  CHECK(wrong_frames == 0);
  CHECK(std::fgetc(shown.get()) == EOF);
}

}  // namespace

TEST_CASE("BT.709 and BT.2020 become BT.601 to the nearest level, in any layout and range") {
  std::mt19937 random(3);
  for (const ColourMatrix matrix : {ColourMatrix::bt709, ColourMatrix::bt2020}) {
    for (const ColourRange range : {ColourRange::limited, ColourRange::full}) {
      for (const ChromaLayout layout :
           {ChromaLayout::yuv420, ChromaLayout::yuv422, ChromaLayout::yuv444}) {
        CHECK(worst_error_of_to_bt601(noise_frame({67, 35, layout, range, matrix}, random)) < 0.56);
      }
    }
  }
  const Frame usual = noise_frame({.width = 8, .height = 8}, random);
  CHECK(to_bt601(usual).plane(0).data() == usual.plane(0).data());
}

TEST_CASE("BT.709 keeps its colours in a JPEG picture and in Motion-JPEG") {
  const TemporaryFolder folder;
  ffmpeg(
      "-f lavfi -i smptehdbars=size=128x64 -frames:v 1 -c:v ffv1 -pix_fmt yuv444p -colorspace "
      "bt709 " +
      shell_word(folder / "in.mkv"));
  const Frame frame = read_picture(folder / "in.mkv");
  REQUIRE(frame.format().matrix == ColourMatrix::bt709);
  write_picture(folder / "out.jpg", frame);
  VideoWriter(folder / "out.mov").write(frame);
  const std::string expected = decode_with_ffmpeg(folder / "in.mkv", "-pix_fmt rgb24");
  for (const std::string name : {"out.jpg", "out.mov"}) {
    CAPTURE(name);
    CHECK(psnr(decode_with_ffmpeg(folder / name, "-pix_fmt rgb24"), expected) > 40);
  }
}

TEST_CASE("a picture with alpha is laid over white, and a video's alpha is ignored") {
  const TemporaryFolder folder;
  const std::string fading = "-vf \"format=rgba,geq=r='r(X,Y)':g='g(X,Y)':b='b(X,Y)':a=X*4\" ";
  for (const auto& [name, options] :
       {std::pair("rgba.png", ""), std::pair("deep.png", "-pix_fmt rgba64be"),
        std::pair("grey.png", "-pix_fmt ya8"), std::pair("in.tiff", "")}) {
    INFO(std::string(name));
    make_video(folder / name, 1, fading + options);
    CHECK(likeness_on_white(folder / name) > 45);
  }
  make_video(folder / "lossy.webp", 1, "-vf format=yuva420p,lutyuv=a=0 -c:v libwebp");
  CHECK(samples_of({to_grey(read_picture(folder / "lossy.webp"))}) == std::string(3072, '\xFF'));

  make_video(folder / "in.mkv", 1, fading + "-c:v ffv1");
  CHECK(psnr(samples_of(read_video(folder / "in.mkv")),
             decode_with_ffmpeg(folder / "in.mkv", "-pix_fmt yuvj444p")) > 45);
}

PUBLIC_DATA_CASE("every public picture and video gives what the ffmpeg program shows") {
  int files = 0;
  for (const char* kind : {"images", "video"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(test_data() / kind)) {
      // The others are folders and homographies.
      if (entry.path().has_extension()) {
        CAPTURE(entry.path());
        (has_picture_name(entry.path()) ? check_public_picture : check_public_video)(entry.path());
        ++files;
      }
    }
  }
  CHECK(files >= 51);
}
