#include <doctest/doctest.h>
#include <tagflow/media/video_reader.hpp>

#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>

#include "support/ffmpeg_programs.hpp"
#include "support/files.hpp"
#include "support/temporary_folder.hpp"

using doctest::Contains;
using namespace tagflow::media;
using namespace tagflow::testing;

namespace {

struct Outcome {
  std::size_t frames = 0;
  doctest::String error;
};

/// Reads as far as it can, and checks that nothing is printed meanwhile.
Outcome try_to_read(const std::filesystem::path& path, const ReadOptions& options = {}) {
  const TemporaryFolder folder;
  Outcome outcome;
  try {
    const Redirection errors(STDERR_FILENO, folder / "printed");
    VideoReader reader(path, options);
    while (reader.read()) {
      ++outcome.frames;
    }
  } catch (const std::runtime_error& error) {
    outcome.error = error.what();
    CHECK(outcome.error == Contains(path.c_str()));
  }
  CHECK(read_file(folder / "printed") == "");
  return outcome;
}

Outcome try_to_read_bytes(const std::string& contents) {
  const TemporaryFolder folder;
  write_file(folder / "in.y4m", contents);
  return try_to_read(folder / "in.y4m");
}

}  // namespace

TEST_CASE("a file that is no video gives one message, which says what it is instead") {
  const TemporaryFolder folder;
  ffmpeg("-f lavfi -i sine=duration=0.1 " + shell_word(folder / "sound.wav"));
  CHECK(try_to_read(folder / "sound.wav").error == Contains("it holds no video"));
  CHECK(try_to_read(folder / "missing").error == Contains("No such file or directory"));
  CHECK(try_to_read(folder.path()).error == Contains("it is a folder"));
  CHECK(try_to_read_bytes("").error == Contains("it is empty"));
  CHECK(try_to_read_bytes("Dear reader,\n").error ==
        Contains("not in any known video or picture format"));
}

TEST_CASE("a file that opens but cannot be read gives the system's reason") {
  // Nothing is mapped at this process's first address.
  CHECK(try_to_read("/proc/self/mem").error == Contains("Input/output error"));
}

TEST_CASE("the cause that FFmpeg only logs is put in the message") {
  CHECK(try_to_read_bytes("YUV4MPEG2 W2 H2 Cplaid\n").error == Contains("unknown pixel format"));
  CHECK(try_to_read_bytes("YUV4MPEG2 W0 H2\n").error == Contains("0x2"));
}

TEST_CASE("a Y4M cut at any byte gives its whole frames, and then says where it broke") {
  // The first is read straight into frames, and the second goes through a decoder.
  for (const std::string header : {"YUV4MPEG2 W2 H2\n", "YUV4MPEG2 W3 H1 Cmono16\n"}) {
    const std::string body = "FRAME\nabcdefFRAME\nghijklFRAME\nmnopqr";
    for (std::size_t kept = 0; kept <= body.size(); ++kept) {
      CAPTURE(kept);
      const Outcome outcome = try_to_read_bytes(header + body.substr(0, kept));
      CHECK(outcome.frames == kept / 12);
      if (kept % 12 == 0) {
        CHECK(outcome.error == "");
      } else {
        const std::string byte = "at byte " + std::to_string(header.size() + kept);
        const std::string frames = "after " + std::to_string(kept / 12) + " whole frame";
        CHECK(outcome.error == Contains(byte.c_str()));
        CHECK(outcome.error == Contains(frames.c_str()));
      }
    }
  }
}

TEST_CASE("junk where a Y4M frame should start is an error") {
  const Outcome outcome = try_to_read_bytes("YUV4MPEG2 W2 H2\nFRAME\nabcdefJUNK!\nghijkl");
  CHECK(outcome.frames == 1);
  CHECK(outcome.error == Contains("damaged: no frame starts at byte 28"));
  CHECK(try_to_read_bytes("YUV4MPEG2 W2 H2\nFRAME\nabcdefjunk").error == Contains("at byte 28"));
  CHECK(try_to_read_bytes("YUV4MPEG2 W2 H2").error == Contains("header has no end"));
}

TEST_CASE("raw video asks for its size, and says so when the size cannot be right") {
  const TemporaryFolder folder;
  write_file(folder / "in.YUV", "abcdefghijklmn");
  CHECK(try_to_read(folder / "in.YUV").error == Contains("give --size WxH"));
  const Outcome outcome = try_to_read(folder / "in.YUV", {.raw = RawFormat{2, 2}});
  CHECK(outcome.frames == 2);
  CHECK(outcome.error == Contains("mid-frame, at byte 14, or --size"));
  CHECK(try_to_read(folder / "in.YUV", {.raw = RawFormat{2, 2, "plaid"}}).error ==
        Contains("\"plaid\" is not read"));
  CHECK(try_to_read(folder / "in.YUV", {.raw = RawFormat{90000, 90000}}).error ==
        Contains("the limits are"));

  write_file(folder / "in.YUV", "YUV4MPEG2 W2 H2\nFRAME\nabcdef");
  CHECK(try_to_read(folder / "in.YUV").frames == 1);
  CHECK(try_to_read(folder / "in.YUV", {.raw = RawFormat{4, 4}}).error ==
        Contains("leave out --size"));
}

TEST_CASE("a compressed video that is cut short gives its first frames, and then an error") {
  const TemporaryFolder folder;
  for (const std::string name : {"in.avi", "in.mkv", "in.mov"}) {
    CAPTURE(name);
    make_video(folder / name, 20, "-s 320x240 -c:v mjpeg -q:v 2 -movflags faststart");
    std::filesystem::resize_file(folder / name, std::filesystem::file_size(folder / name) * 5 / 8);
    const Outcome outcome = try_to_read(folder / name);
    CHECK(outcome.frames == 12);
    CHECK(outcome.error == Contains("cut short or damaged"));
  }
}

TEST_CASE("damage inside a frame is an error, and is not painted over") {
  const TemporaryFolder folder;
  make_video(folder / "in.m4v", 10, "-s 320x240 -c:v mpeg4 -g 1 -q:v 2 -f m4v");
  std::string contents = read_file(folder / "in.m4v");
  contents.replace(contents.size() * 11 / 20, 200, 200, '\xFF');
  const Outcome outcome = try_to_read_bytes(contents);
  CHECK(outcome.frames == 5);
  CHECK(outcome.error == Contains("a frame is damaged"));
}

TEST_CASE("H.264 that was cut out of a longer clip is whole, and damage in it is still found") {
  const TemporaryFolder folder;
  make_video(folder / "long.mp4", 100,
             "-s 320x240 -c:v libx264 -x264-params open-gop=1:keyint=25:bframes=3:b-adapt=0");
  ffmpeg("-ss 1.3 -i " + shell_word(folder / "long.mp4") + " -c copy " +
         shell_word(folder / "cut.mp4"));
  const Outcome outcome = try_to_read(folder / "cut.mp4");
  CHECK(outcome.error == "");
  CHECK(std::to_string(outcome.frames) == ffprobe(folder / "cut.mp4", "nb_read_frames"));

  make_video(folder / "in.h264", 10, "-s 320x240 -c:v libx264 -g 1 -qp 10 -coder vlc");
  std::string contents = read_file(folder / "in.h264");
  contents.replace(contents.size() * 11 / 20, 200, 200, '\xFF');
  CHECK(try_to_read_bytes(contents).error == Contains("a frame is damaged"));
}

TEST_CASE("a change of size in mid-stream is named") {
  const TemporaryFolder folder;
  make_video(folder / "small.mjpeg", 3, "");
  make_video(folder / "large.mjpeg", 3, "-s 80x60");
  const Outcome outcome =
      try_to_read_bytes(read_file(folder / "small.mjpeg") + read_file(folder / "large.mjpeg"));
  CHECK(outcome.frames == 3);
  CHECK(outcome.error == Contains("change size from 64x48 to 80x60"));
}

TEST_CASE("a playlist does not open the files that it lists") {
  const TemporaryFolder folder;
  make_video(folder / "listed.y4m", 2, "");
  write_file(folder / "list", "ffconcat version 1.0\nfile listed.y4m\n");
  REQUIRE(ffprobe(folder / "list", "nb_read_frames") == "2");

  const std::filesystem::path previous = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  const Outcome outcome = try_to_read("list");
  std::filesystem::current_path(previous);
  CHECK(outcome.frames == 0);
  CHECK(outcome.error == Contains("it refers to other files"));
}
