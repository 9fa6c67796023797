#include <doctest/doctest.h>
#include <sys/stat.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/media/picture.hpp>
#include <tagflow/media/raster.hpp>
#include <tagflow/media/video_reader.hpp>

#include <array>
#include <cstddef>
#include <filesystem>
#include <random>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "support/ffmpeg_programs.hpp"
#include "support/files.hpp"
#include "support/frames.hpp"
#include "support/temporary_folder.hpp"
#include "support/test_data.hpp"

using namespace tagflow::media;
using namespace tagflow::testing;
using doctest::Contains;

namespace {

/// A JPEG file with an EXIF block that holds only this orientation.
std::string with_orientation(const std::string& jpeg, int orientation) {
  using namespace std::string_literals;
  const std::string exif = "\xFF\xE1\0\x22"s + "Exif\0\0MM\0*\0\0\0\x08"s +
                           "\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + static_cast<char>(orientation) +
                           std::string(6, '\0');
  return jpeg.substr(0, 2) + exif + jpeg.substr(2);
}

/// Against what the ffmpeg program shows, in decibels.
double likeness_to_ffmpeg(const Frame& frame, const std::filesystem::path& path) {
  constexpr std::array pixel_formats{"gray", "yuvj420p", "yuvj422p", "yuvj444p"};
  const std::string wanted = pixel_formats.at(static_cast<std::size_t>(frame.format().layout));
  return psnr(samples_of({frame}), decode_with_ffmpeg(path, "-pix_fmt " + wanted));
}

}  // namespace

TEST_CASE("a JPEG picture comes out upright in all eight orientations") {
  const TemporaryFolder folder;
  make_video(folder / "plain.jpg", 1, "-s 201x99 -pix_fmt yuvj444p");
  for (int orientation = 1; orientation <= 8; ++orientation) {
    CAPTURE(orientation);
    write_file(folder / "in.jpg", with_orientation(read_file(folder / "plain.jpg"), orientation));
    const Frame frame = read_picture(folder / "in.jpg");
    CHECK(frame.format().width == (orientation <= 4 ? 201 : 99));
    CHECK(VideoReader(folder / "in.jpg").format() == frame.format());
    CHECK(likeness_to_ffmpeg(frame, folder / "in.jpg") > 50);
  }
}

TEST_CASE("a WebP picture comes out upright in all eight orientations, as a raster too") {
  using namespace std::string_literals;
  const TemporaryFolder folder;
  make_video(folder / "plain.webp", 1, "-c:v libwebp -lossless 1 -pix_fmt bgra");
  const std::string pixels = read_file(folder / "plain.webp").substr(12);
  const std::array turns{"null",
                         "hflip",
                         "hflip,vflip",
                         "vflip",
                         "transpose=cclock_flip",
                         "transpose=clock",
                         "transpose=clock_flip",
                         "transpose=cclock"};
  for (char orientation = 1; const std::string turn : turns) {
    CAPTURE(turn);
    const std::string body = "WEBPVP8X\x0A\0\0\0\x08\0\0\0\x3F\0\0\x2F\0\0"s + pixels +
                             "EXIF\x1A\0\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s +
                             orientation++ + std::string(6, '\0');
    const std::string size{static_cast<char>(body.size()), static_cast<char>(body.size() >> 8), 0,
                           0};
    write_file(folder / "in.webp", ("RIFF" + size).append(body));
    ffmpeg("-i " + shell_word(folder / "plain.webp") + " -vf " + turn + " " +
           shell_word(folder / "up.png"));
    CHECK(read_raster(folder / "in.webp") == read_raster(folder / "up.png"));
    CHECK(psnr(samples_of({read_picture(folder / "in.webp")}),
               samples_of({read_picture(folder / "up.png")})) > 50);
  }
}

TEST_CASE("a JPEG picture keeps its colour samples, and may be lossless") {
  const TemporaryFolder folder;
  for (const auto& [options, layout] :
       {std::pair("-pix_fmt yuvj420p", ChromaLayout::yuv420),
        std::pair("-pix_fmt yuvj422p", ChromaLayout::yuv422),
        std::pair("-pix_fmt yuvj444p -c:v ljpeg", ChromaLayout::yuv444)}) {
    make_video(folder / "in.jpg", 1, std::string("-s 203x101 ") + options);
    const Frame frame = read_picture(folder / "in.jpg");
    CHECK(frame.format().layout == layout);
    CHECK(likeness_to_ffmpeg(frame, folder / "in.jpg") > 50);
  }
}

TEST_CASE("a PNM header may be on one line") {
  const TemporaryFolder folder;
  for (const std::string file : {"P5 2 1 255\nab", "P2 2 1 255 97 98\n", "P6 2 1 255\naaabbb"}) {
    write_file(folder / "in", file);
    CHECK(samples_of({read_picture(folder / "in")}).starts_with("ab"));
  }
}

TEST_CASE("damage inside a TIFF is not painted over") {
  const TemporaryFolder folder;
  make_video(folder / "in.tif", 1, "-s 320x240 -pix_fmt rgb24 -compression_algo lzw");
  std::string file = read_file(folder / "in.tif");
  write_file(folder / "in.tif",
             file.replace(file.size() / 4, file.size() / 4, file.size() / 4, '\0'));
  CHECK_THROWS_WITH(read_picture(folder / "in.tif"), Contains("damaged"));
}

TEST_CASE("a stop ends the wait for a picture on a silent pipe") {
  const TemporaryFolder folder;
  REQUIRE(::mkfifo((folder / "fifo").c_str(), 0600) == 0);
  const std::stop_source stop;
  stop.request_stop();
  CHECK_THROWS_AS(read_picture(folder / "fifo", stop.get_token()), tagflow::CancelledError);
}

TEST_CASE("a video that was filmed on its side comes out upright") {
  const TemporaryFolder folder;
  make_video(folder / "plain.mp4", 3, "-vf setsar=4/3 -c:v mpeg4");
  for (const std::string degrees : {"90", "180", "270"}) {
    CAPTURE(degrees);
    ffmpeg("-i " + shell_word(folder / "plain.mp4") + " -c copy -metadata:s:v rotate=" + degrees +
           " " + shell_word(folder / "in.mp4"));
    const VideoFormat format = VideoReader(folder / "in.mp4").format();
    CHECK(format.width == (degrees == "180" ? 64 : 48));
    CHECK(format.pixel_aspect == (degrees == "180" ? Rational{4, 3} : Rational{3, 4}));
    CHECK(samples_of(read_video(folder / "in.mp4")) == decode_with_ffmpeg(folder / "in.mp4"));
  }
}

TEST_CASE("4:2:2 video becomes 4:4:4 when it is turned, with each pixel's colour") {
  const TemporaryFolder folder;
  make_video(folder / "plain.mov", 1, "-c:v mjpeg -pix_fmt yuvj422p");
  ffmpeg("-i " + shell_word(folder / "plain.mov") + " -c copy -metadata:s:v rotate=90 " +
         shell_word(folder / "in.mov"));
  const Frame plain = read_picture(folder / "plain.mov");
  const Frame turned = read_picture(folder / "in.mov");
  REQUIRE(turned.format().layout == ChromaLayout::yuv444);
  int wrong = 0;
  for (int y = 0; y < 48; ++y) {
    for (int x = 0; x < 64; ++x) {
      wrong += turned.plane(2)(y, 63 - x) == plain.plane(2)(x / 2, y) ? 0 : 1;
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("a picture is told from a video by its content, and then by its name") {
  const TemporaryFolder folder;
  make_video(folder / "one.png", 1, "");
  make_video(folder / "one.y4m", 1, "");
  make_video(folder / "three.mjpeg", 3, "");
  std::filesystem::copy(folder / "one.png", folder / "nameless");
  std::filesystem::copy(folder / "three.mjpeg", folder / "with attachments.JPG");

  CHECK(VideoReader(folder / "one.png").is_picture());
  CHECK(VideoReader(folder / "nameless").is_picture());
  CHECK(VideoReader(folder / "with attachments.JPG").is_picture());
  CHECK(read_video(folder / "with attachments.JPG").size() == 1);
  CHECK_FALSE(VideoReader(folder / "one.y4m").is_picture());
  CHECK_FALSE(VideoReader(folder / "three.mjpeg").is_picture());
  CHECK(read_video(folder / "three.mjpeg").size() == 3);

  CHECK(read_picture(folder / "one.y4m").format().width == 64);
  CHECK_THROWS_WITH(read_picture(folder / "three.mjpeg"), Contains("it is a video"));
}

TEST_CASE("a picture that is cut short is refused by name, read at once or decoded later") {
  const TemporaryFolder folder;
  for (const std::string name : {"in.bmp", "in.jpg", "in.png", "in.ppm", "in.tiff", "in.webp"}) {
    CAPTURE(name);
    make_video(folder / name, 1, "");
    CHECK(PictureFile(folder / name).decode() == read_picture(folder / name));
    const std::string whole = read_file(folder / name);
    for (const std::size_t size : {std::size_t{0}, std::size_t{9}, whole.size() * 2 / 3}) {
      write_file(folder / name, whole.substr(0, size));
      CHECK_THROWS_WITH(read_picture(folder / name), Contains(name.c_str()));
      CHECK_THROWS_WITH(PictureFile(folder / name).decode(), Contains(name.c_str()));
    }
  }
  CHECK_THROWS_WITH(PictureFile(folder / "missing.png"), Contains("No such file"));
}

TEST_CASE("a JPEG may lack its last marker, but not claim billions of pixels") {
  const TemporaryFolder folder;
  make_video(folder / "in.jpg", 1, "");
  const Frame expected = read_picture(folder / "in.jpg");
  std::string file = read_file(folder / "in.jpg");
  write_file(folder / "in.jpg", file.substr(0, file.size() - 2));
  CHECK(read_picture(folder / "in.jpg") == expected);

  file.replace(file.find("\xFF\xC0") + 5, 4, "\xEA\x60\xEA\x60");
  write_file(folder / "in.jpg", file);
  CHECK_THROWS_WITH(read_picture(folder / "in.jpg"), Contains("60000x60000 pixels"));
}

TEST_CASE("a folder's pictures are listed with numbers in order, and nothing else is") {
  const TemporaryFolder folder;
  for (const std::string name : {"10.png", "2.JPG", "1.jpeg", "._2.JPG", "notes.txt", "png"}) {
    write_file(folder / name, "");
  }
  std::filesystem::create_directory(folder / "3.png");
  CHECK(list_pictures(folder.path()) ==
        std::vector{folder / "1.jpeg", folder / "2.JPG", folder / "10.png"});
  CHECK_THROWS_WITH(list_pictures(folder / "missing"), Contains("missing\": No such file"));
}

TEST_CASE("a written picture shows the frame's colours, whatever its range and matrix") {
  const TemporaryFolder folder;
  make_video(folder / "in.mkv", 1, "-c:v ffv1 -pix_fmt yuv444p -colorspace bt709");
  const std::string expected = decode_with_ffmpeg(folder / "in.mkv", "-pix_fmt rgb24");
  for (const std::string name : {"out.bmp", "out.PNG", "out.ppm"}) {
    CAPTURE(name);
    write_picture(folder / name, read_picture(folder / "in.mkv"));
    CHECK(psnr(decode_with_ffmpeg(folder / name, "-pix_fmt rgb24"), expected) > 45);
  }
}

TEST_CASE("JPEG and PNG pictures keep the pixel aspect") {
  const TemporaryFolder folder;
  std::mt19937 random(7);
  const Frame frame = noise_frame({.width = 8, .height = 8, .pixel_aspect = {16, 11}}, random);
  for (const std::string name : {"out.jpg", "out.png"}) {
    CAPTURE(name);
    write_picture(folder / name, frame);
    CHECK(ffprobe(folder / name, "sample_aspect_ratio") == "16:11");
    CHECK(read_picture(folder / name).format().pixel_aspect == Rational{16, 11});
  }
}

TEST_CASE("grey pictures are written without loss, and as JPEG nearly so") {
  const TemporaryFolder folder;
  std::mt19937 random(7);
  const Frame frame = noise_frame(
      {.width = 33, .height = 17, .layout = ChromaLayout::grey, .range = ColourRange::full},
      random);
  for (const std::string name : {"out.pgm", "out.png"}) {
    write_picture(folder / name, frame);
    CHECK(samples_of({read_picture(folder / name)}) == samples_of({frame}));
  }
  write_picture(folder / "out.jpg", frame);
  CHECK(likeness_to_ffmpeg(frame, folder / "out.jpg") > 35);
  CHECK_THROWS_WITH(write_picture(folder / "out.gif", frame), Contains("must end in one of"));
  CHECK_FALSE(std::filesystem::exists(folder / "out.gif"));
}

PUBLIC_DATA_CASE("a progressive JPEG may lack its last marker, but not a scan") {
  const TemporaryFolder folder;
  const std::filesystem::path whole = test_data() / "images/jpeg/testprog.jpg";
  const std::string file = read_file(whole);
  write_file(folder / "in.jpg", file.substr(0, file.size() - 2));
  CHECK(read_picture(folder / "in.jpg") == read_picture(whole));
  write_file(folder / "in.jpg", file.substr(0, file.rfind("\xFF\xC4")));
  CHECK_THROWS_WITH(read_picture(folder / "in.jpg"), Contains("Premature end"));
}
