#include <doctest/doctest.h>
#include <tagflow/media.hpp>
#include <tagflow/tagflow.hpp>

#include <cerrno>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <future>
#include <stop_token>
#include <string>
#include <vector>

#include "mock_camera.hpp"
#include "support/ffmpeg_programs.hpp"
#include "support/files.hpp"
#include "support/frames.hpp"

using doctest::Contains;
using namespace std::chrono_literals;
using namespace tagflow::media;
using namespace tagflow::testing;

namespace {

MockCamera::Settings camera_of(std::uint32_t pixel_format, std::uint32_t width = 2,
                               std::uint32_t height = 2) {
  MockCamera::Settings settings;
  settings.pixels.pixelformat = pixel_format;
  settings.pixels.width = width;
  settings.pixels.height = height;
  return settings;
}

std::string next_samples(VideoReader& reader) {
  const std::optional<Frame> frame = reader.read();
  return frame ? samples_of({*frame}) : "the end";
}

VideoFormat format_from(const MockCamera::Settings& settings) {
  MockCamera camera(settings);
  camera.send(std::string(16, 'a'));
  return VideoReader(camera.path()).format();
}

doctest::String error_of(const auto& action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "no error";
}

doctest::String refusal_by(const MockCamera::Settings& settings) {
  const MockCamera camera(settings);
  doctest::String error = error_of([&] { const VideoReader reader(camera.path()); });
  CHECK(error == Contains(camera.path().c_str()));
  CHECK_FALSE(camera.is_in_use());
  return error;
}

struct Jpeg {
  std::string bytes;
  std::string samples;
};

/// As a webcam sends it, without Huffman tables. The samples are those that ffmpeg decodes.
Jpeg webcam_jpeg(const std::string& options) {
  const TemporaryFolder folder;
  make_video(folder / "in.jpg", 1, "-huffman default " + options);
  Jpeg jpeg{read_file(folder / "in.jpg"), decode_with_ffmpeg(folder / "in.jpg", "-flags bitexact")};
  const std::size_t tables = jpeg.bytes.find("\xFF\xC4\x01\xA2");
  REQUIRE(tables != std::string::npos);
  jpeg.bytes.erase(tables, 2 + 0x1A2);
  return jpeg;
}

}  // namespace

TEST_CASE("a camera's frames come in order, and outlast its buffers and its reader") {
  MockCamera camera(camera_of(V4L2_PIX_FMT_GREY));
  std::string sent;
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    camera.send(std::string(4, letter));
    sent.append(4, letter);
  }
  std::vector<Frame> frames;
  {
    VideoReader reader(camera.path());
    CHECK(camera.is_in_use());
    while (frames.size() < 26) {
      frames.push_back(reader.read().value_or(Frame()));
    }
  }
  CHECK_FALSE(camera.is_in_use());
  CHECK(samples_of(frames) == sent);
}

TEST_CASE("a camera, or a link to one, is known for one, and has no length and no period") {
  MockCamera camera(camera_of(V4L2_PIX_FMT_YUYV));
  const TemporaryFolder folder;
  std::filesystem::create_symlink(camera.path(), folder / "link.jpg");

  camera.send("aUbVcudv");
  const VideoReader reader(folder / "link.jpg");
  CHECK(reader.is_camera());
  CHECK_FALSE(reader.is_picture());
  CHECK_FALSE(reader.length());
  CHECK_FALSE(reader.period());
}

TEST_CASE("uncompressed samples are sorted into planes unchanged, without their rows' padding") {
  struct Case {
    std::uint32_t pixel_format;
    std::uint32_t stride;
    std::string sent;
    std::string planes;
  };
  for (const Case& given : std::vector<Case>{{V4L2_PIX_FMT_YUYV, 4, "aUbVcudv", "abcdUuVv"},
                                             {V4L2_PIX_FMT_YUYV, 6, "aUbV..cudv..", "abcdUuVv"},
                                             {V4L2_PIX_FMT_UYVY, 4, "UaVbucvd", "abcdUuVv"},
                                             {V4L2_PIX_FMT_NV12, 4, "ab..cd..UV..", "abcdUV"},
                                             {V4L2_PIX_FMT_YUV420, 4, "ab..cd..U.V.", "abcdUV"},
                                             {V4L2_PIX_FMT_GREY, 3, "ab.cd.", "abcd"}}) {
    CAPTURE(given.sent);
    for (const auto range : {V4L2_QUANTIZATION_LIM_RANGE, V4L2_QUANTIZATION_FULL_RANGE}) {
      MockCamera::Settings settings = camera_of(given.pixel_format);
      settings.pixels.bytesperline = given.stride;
      settings.pixels.quantization = range;
      MockCamera camera(settings);
      camera.send(given.sent);
      VideoReader reader(camera.path());
      CHECK(next_samples(reader) == given.planes);
    }
  }
}

TEST_CASE("YUYV of a width that is no multiple of a vector's gives the samples it was made of") {
  const TemporaryFolder folder;
  make_video(folder / "in.y4m", 1, "-s 174x98 -pix_fmt yuv422p");
  MockCamera camera(camera_of(V4L2_PIX_FMT_YUYV, 174, 98));
  camera.send(decode_with_ffmpeg(folder / "in.y4m", "-pix_fmt yuyv422"));
  VideoReader reader(camera.path());
  CHECK(next_samples(reader) == decode_with_ffmpeg(folder / "in.y4m"));
}

TEST_CASE("red from a camera has the luma that BT.601 gives it, in either order of bytes") {
  for (const std::uint32_t pixel_format : {V4L2_PIX_FMT_RGB24, V4L2_PIX_FMT_BGR24}) {
    MockCamera camera(camera_of(pixel_format, 1, 1));
    std::string red(3, '\0');
    red[pixel_format == V4L2_PIX_FMT_RGB24 ? 0 : 2] = '\xFF';
    camera.send(red);
    VideoReader reader(camera.path());
    CHECK(next_samples(reader).front() == 76);
  }
}

TEST_CASE("a camera's settings give the format") {
  MockCamera::Settings settings = camera_of(V4L2_PIX_FMT_YUYV, 4, 2);
  settings.period = {1001, 30000};
  settings.pixels.colorspace = V4L2_COLORSPACE_SRGB;
  CHECK(format_from(settings) ==
        VideoFormat{
            4, 2, ChromaLayout::yuv422, ColourRange::limited, ColourMatrix::bt601, {30000, 1001}});
  settings.pixels.colorspace = V4L2_COLORSPACE_JPEG;
  CHECK(format_from(settings).range == ColourRange::full);
  settings.pixels.quantization = V4L2_QUANTIZATION_LIM_RANGE;
  CHECK(format_from(settings).range == ColourRange::limited);
  settings.pixels.colorspace = V4L2_COLORSPACE_REC709;
  CHECK(format_from(settings).matrix == ColourMatrix::bt709);
  settings.pixels.ycbcr_enc = V4L2_YCBCR_ENC_BT2020;
  CHECK(format_from(settings).matrix == ColourMatrix::bt2020);
  settings.period = {0, 0};
  CHECK(format_from(settings).frame_rate == Rational{25, 1});
}

TEST_CASE("Motion-JPEG from a camera gives the samples that ffmpeg does") {
  for (const ChromaLayout layout : {ChromaLayout::yuv420, ChromaLayout::yuv422}) {
    const Jpeg jpeg =
        webcam_jpeg(layout == ChromaLayout::yuv420 ? "-pix_fmt yuvj420p" : "-pix_fmt yuvj422p");
    MockCamera camera(camera_of(V4L2_PIX_FMT_MJPEG, 64, 48));
    camera.send(jpeg.bytes);
    camera.send(jpeg.bytes + std::string(100, '\0'));
    // Some webcams add a segment that is too short for FFmpeg, which logs an error.
    camera.send(std::string("\xFF\xD8\xFF\xE0\0\4\0\0", 8) + jpeg.bytes.substr(2));
    camera.send(jpeg.bytes.substr(0, jpeg.bytes.size() - 2));
    VideoReader reader(camera.path());
    CHECK(reader.format() ==
          VideoFormat{64, 48, layout, ColourRange::full, ColourMatrix::bt601, {30, 1}});
    for (int frame = 0; frame < 4; ++frame) {
      CHECK(next_samples(reader) == jpeg.samples);
    }
  }
}

TEST_CASE("an uncompressed frame that is short, or that the driver marks, is skipped") {
  MockCamera camera(camera_of(V4L2_PIX_FMT_YUYV));
  camera.send("");
  camera.send("aUbVcudv");
  camera.send("xxxxxxx");
  camera.send("xxxxxxxx", V4L2_BUF_FLAG_ERROR);
  camera.send("eUfVguhv");
  VideoReader reader(camera.path());
  CHECK(next_samples(reader) == "abcdUuVv");
  CHECK(next_samples(reader) == "efghUuVv");
}

TEST_CASE("a damaged JPEG frame is skipped in silence, even the first, and spoils no other") {
  const Jpeg whole = webcam_jpeg("");
  const Jpeg other = webcam_jpeg("-vf negate");
  const std::string wrong_table =
      std::string("\xFF\xD8\xFF\xC4\0\x14\0\1", 8) + std::string(16, '\0');
  const std::vector<std::string> damaged{other.bytes.substr(0, other.bytes.size() / 2), "", "junk",
                                         wrong_table, webcam_jpeg("-s 32x24").bytes};
  MockCamera camera(camera_of(V4L2_PIX_FMT_MJPEG, 64, 48));
  std::string expected;
  for (const std::string& bytes : damaged) {
    camera.send(bytes);
    camera.send(whole.bytes);
    expected += whole.samples;
  }
  const TemporaryFolder folder;
  std::string samples;
  {
    const Redirection errors(STDERR_FILENO, folder / "printed");
    VideoReader reader(camera.path());
    while (samples.size() < expected.size()) {
      samples += next_samples(reader);
    }
  }
  CHECK(samples == expected);
  CHECK(read_file(folder / "printed") == "");
}

TEST_CASE("only 300 damaged frames in a row end a camera's stream") {
  MockCamera camera(camera_of(V4L2_PIX_FMT_GREY));
  for (const int damaged : {299, 299, 300}) {
    for (int frame = 0; frame < damaged; ++frame) {
      camera.send("x");
    }
    camera.send("abcd");
  }
  VideoReader reader(camera.path());
  CHECK(next_samples(reader) == "abcd");
  CHECK(next_samples(reader) == "abcd");
  CHECK(error_of([&] { reader.read(); }) ==
        Contains("300 times in a row, a frame is damaged (it has 1 bytes of 4)"));
}

TEST_CASE("a read waits for a camera's next frame, until a stop") {
  MockCamera camera(camera_of(V4L2_PIX_FMT_GREY));
  camera.send("abcd");
  VideoReader reader(camera.path());
  const std::stop_source stop;
  const auto read = [&] { return reader.read(stop.get_token()); };
  CHECK(read());

  auto waiting = std::async(std::launch::async, read);
  CHECK(waiting.wait_for(50ms) == std::future_status::timeout);
  camera.send("efgh");
  CHECK(samples_of({waiting.get().value_or(Frame())}) == "efgh");

  waiting = std::async(std::launch::async, read);
  CHECK(waiting.wait_for(50ms) == std::future_status::timeout);
  stop.request_stop();
  CHECK_FALSE(waiting.get());
}

TEST_CASE("a stop cancels the wait for a camera's first frame") {
  const MockCamera camera(camera_of(V4L2_PIX_FMT_YUYV));
  const std::stop_source stop;
  auto opening = std::async(std::launch::async,
                            [&] { return VideoReader(camera.path(), {}, stop.get_token()); });
  CHECK(opening.wait_for(50ms) == std::future_status::timeout);
  stop.request_stop();
  CHECK_THROWS_AS(opening.get(), tagflow::CancelledError);
  CHECK_FALSE(camera.is_in_use());
}

TEST_CASE("a camera that cannot be used says why, and is let go") {
  CHECK(refusal_by({.is_forbidden = true}) == Contains("permission to use the camera is denied"));
  CHECK(refusal_by({.pixels = camera_of(V4L2_PIX_FMT_YUYV).pixels, .is_busy = true}) ==
        Contains("the camera is busy"));
  CHECK(refusal_by({.capabilities = V4L2_CAP_META_CAPTURE | V4L2_CAP_STREAMING}) ==
        Contains("does not capture"));
  CHECK(refusal_by({.capabilities = 0}) == Contains("does not capture"));
  CHECK(refusal_by(camera_of(V4L2_PIX_FMT_H264)) == Contains("pixel format H264, which is not"));
}

TEST_CASE("another device is no camera, and a camera is no picture") {
  CHECK(error_of([] { const VideoReader reader("/dev/null"); }) ==
        "cannot read \"/dev/null\": it is a device, but not a camera");
  const MockCamera camera(camera_of(V4L2_PIX_FMT_YUYV));
  CHECK(error_of([&] { read_picture(camera.path()); }) == Contains("it is a camera"));
}

TEST_CASE("a camera that fails during a wait ends the video with the cause") {
  // EAGAIN is the answer of a driver that tells only `poll` of its failure.
  for (const int error : {ENODEV, EIO, EAGAIN}) {
    MockCamera camera(camera_of(V4L2_PIX_FMT_GREY));
    camera.send("abcd");
    VideoReader reader(camera.path());
    CHECK(reader.read());
    auto waiting = std::async(std::launch::async, [&] { return reader.read(); });
    CHECK(waiting.wait_for(50ms) == std::future_status::timeout);
    camera.fail(error);
    const std::string cause = error == ENODEV ? "is unplugged" : "has failed (Input/output error)";
    const std::string message =
        "cannot read \"" + camera.path().string() + "\" after 1 whole frame: the camera " + cause;
    CHECK(error_of([&] { waiting.get(); }) == message.c_str());
    CHECK_FALSE(reader.read());
  }
}

TEST_CASE("read_frames reads a camera, and lets it go when a later node fails") {
  MockCamera camera(camera_of(V4L2_PIX_FMT_GREY));
  camera.send("abcd");
  std::string samples;
  const auto keep_one = [&](const Frame& frame) {
    samples = samples_of({frame});
    throw std::runtime_error("enough");
  };
  // One worker waits for the camera while the other runs the sink.
  tagflow::Runtime runtime({.workers = 2});
  const auto graph = tagflow::pipeline(read_frames(camera.path()), tagflow::sink("keep", keep_one));
  CHECK(error_of([&] { runtime.run(graph); }) == Contains("enough"));
  CHECK(samples == "abcd");
  CHECK_FALSE(camera.is_in_use());
}
