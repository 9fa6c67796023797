#include <doctest/doctest.h>
#include <sys/stat.h>
#include <tagflow/media/video_writer.hpp>

#include <csignal>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <future>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "support/ffmpeg_programs.hpp"
#include "support/files.hpp"
#include "support/frames.hpp"
#include "support/temporary_folder.hpp"

using doctest::Contains;
using tagflow::Buffer;
using namespace tagflow::media;
using namespace tagflow::testing;

namespace {

constexpr VideoFormat ntsc{
    .width = 352, .height = 288, .frame_rate = {30000, 1001}, .pixel_aspect = {128, 117}};

/// Five pictures from ffmpeg's encoder. Some are small enough to be buffered, and some are not.
const std::vector<JpegFrame>& pictures() {
  static const std::vector<JpegFrame> made = [] {
    const std::string start = "-f lavfi -i testsrc2=size=352x288 -frames:v 1 -f mjpeg -q:v 2 -vf ";
    const auto encode = [&](const std::string& filters) {
      const std::string file = ffmpeg(start + filters + "setsar=sar=128/117:max=128 -");
      return JpegFrame{ntsc, Buffer::copy_of(std::as_bytes(std::span(file)))};
    };
    const JpegFrame small = encode("");
    const JpegFrame large = encode("noise=alls=60,");
    return std::vector{small, large, large, small, large};
  }();
  return made;
}

std::string bytes_of_pictures() {
  std::string bytes;
  for (const JpegFrame& picture : pictures()) {
    bytes.append(picture.bytes.view<char>().data(), picture.bytes.size());
  }
  return bytes;
}

/// Returns the bytes written.
template <class AnyFrame>
std::uint64_t write_video(const std::filesystem::path& path, const std::vector<AnyFrame>& frames) {
  VideoWriter writer(path);
  for (const AnyFrame& frame : frames) {
    writer.write(frame);
  }
  writer.finish();
  return writer.bytes_written();
}

}  // namespace

TEST_CASE("JPEG frames keep their bytes, exact rate and aspect in every container") {
  const TemporaryFolder folder;
  for (const std::string name : {"out.avi", "out.mkv", "out.mov", "a:b%d.AVI"}) {
    CAPTURE(name);
    const std::uint64_t size = write_video(folder / name, pictures());
    CHECK(size == std::filesystem::file_size(folder / name));
    CHECK(ffprobe(folder / name, "codec_name,sample_aspect_ratio,r_frame_rate,nb_read_frames") ==
          "mjpeg,128:117,30000/1001,5");
    const std::string copied = ffmpeg("-i " + shell_word(folder / name) + " -c copy -f mjpeg -");
    CHECK((copied == bytes_of_pictures()));
  }
}

TEST_CASE("the same frames give the same file") {
  const TemporaryFolder folder;
  for (const std::string name : {"out.avi", "out.mkv", "out.mov"}) {
    write_video(folder / name, pictures());
    const std::string first = read_file(folder / name);
    write_video(folder / name, pictures());
    CHECK((read_file(folder / name) == first));
  }
}

TEST_CASE("raw MJPEG is the pictures end to end, in a file or on standard output") {
  const TemporaryFolder folder;
  write_video(folder / "out.mjpeg", pictures());
  CHECK((read_file(folder / "out.mjpeg") == bytes_of_pictures()));
  {
    const Redirection output(STDOUT_FILENO, folder / "printed");
    write_video("-", pictures());
  }
  CHECK((read_file(folder / "printed") == bytes_of_pictures()));
}

TEST_CASE("raw frames of every layout are kept exactly in Y4M and Matroska") {
  const TemporaryFolder folder;
  std::mt19937 random(1);
  for (const std::string name : {"out.y4m", "out.mkv"}) {
    for (const ChromaLayout layout : all_layouts) {
      const auto range = layout == ChromaLayout::yuv422 ? ColourRange::full : ColourRange::limited;
      const VideoFormat format{35, 19, layout, range, ColourMatrix::bt601, {30000, 1001}, {4, 3}};
      const std::vector frames{noise_frame(format, random), noise_frame(format, random)};
      write_video(folder / name, frames);
      CHECK((decode_with_ffmpeg(folder / name) == samples_of(frames)));
      CHECK(VideoReader(folder / name).format() == format);
    }
  }
}

TEST_CASE("raw frames become full-range Motion-JPEG in the other containers") {
  const TemporaryFolder folder;
  make_video(folder / "in.y4m", 3, "");
  const std::string expected = decode_with_ffmpeg(folder / "in.y4m", "-pix_fmt yuvj420p");
  for (const std::string name : {"out.avi", "out.mov", "out.mjpeg"}) {
    write_video(folder / name, read_video(folder / "in.y4m"));
    CHECK(psnr(decode_with_ffmpeg(folder / name), expected) > 38);
  }

  Frame white({16, 16, ChromaLayout::grey});
  white.edit_plane(0).fill(235);
  write_video(folder / "grey.avi", std::vector{white});
  CHECK(decode_with_ffmpeg(folder / "grey.avi") ==
        std::string(256, '\xFF') + std::string(128, '\x80'));
}

TEST_CASE("with no frames and a known format, the result is a valid empty video") {
  const TemporaryFolder folder;
  for (const std::string name : {"out.avi", "out.mkv", "out.y4m"}) {
    CAPTURE(name);
    VideoWriter(folder / name, ntsc).finish();
    CHECK(ffprobe(folder / name, "width,height") == "352,288");
    CHECK(read_video(folder / name).empty());
  }
  // QuickTime has no track without samples.
  VideoWriter(folder / "out.mov", ntsc).finish();
  CHECK(ffprobe(folder / "out.mov", "width,height") == "");
  CHECK(write_video(folder / "unknown.avi", std::vector<Frame>()) == 0);
}

TEST_CASE("a writer that is dropped without finishing leaves a video that plays") {
  const TemporaryFolder folder;
  VideoWriter(folder / "out.mov").write(pictures()[0]);
  CHECK(ffprobe(folder / "out.mov", "nb_read_frames") == "1");
}

TEST_CASE("an old file lasts until the first frame, and then nothing of it is left") {
  const TemporaryFolder folder;
  const std::string old(bytes_of_pictures().size() * 2, 'x');
  write_file(folder / "out.mjpeg", old);
  {
    const VideoWriter dropped(folder / "out.mjpeg", ntsc);
  }
  CHECK((read_file(folder / "out.mjpeg") == old));
  write_video(folder / "out.mjpeg", pictures());
  CHECK((read_file(folder / "out.mjpeg") == bytes_of_pictures()));
  write_video(folder / "out.mjpeg", std::vector<Frame>());
  CHECK(read_file(folder / "out.mjpeg").empty());
}

TEST_CASE("a file cannot be written, under any name, while it is being read") {
  const TemporaryFolder folder;
  make_video(folder / "in.y4m", 2, "");
  std::filesystem::create_hard_link(folder / "in.y4m", folder / "same.y4m");
  {
    const VideoReader reader(folder / "in.y4m");
    CHECK_THROWS_WITH(VideoWriter(folder / "same.y4m"), Contains("it is being read"));
  }
  CHECK_NOTHROW(VideoWriter(folder / "same.y4m"));
}

TEST_CASE("a FIFO takes every container but QuickTime") {
  const TemporaryFolder folder;
  for (const std::string name : {"out.avi", "out.mkv", "out.mjpeg"}) {
    REQUIRE(::mkfifo((folder / name).c_str(), 0600) == 0);
    auto received = std::async(std::launch::async, read_file, folder / name);
    write_video(folder / name, pictures());
    write_file(folder / "received", received.get());
    CHECK(ffprobe(folder / "received", "nb_read_frames") == "5");
    CHECK_FALSE(VideoReader(folder / "received").length());
  }
  REQUIRE(::mkfifo((folder / "out.mov").c_str(), 0600) == 0);
  const std::fstream other_end(folder / "out.mov", std::ios::in | std::ios::out);
  CHECK_THROWS_WITH(VideoWriter(folder / "out.mov"), Contains("cannot go into a pipe"));
}

TEST_CASE("a device that discards is told as many bytes as a file, and a full one is an error") {
  const TemporaryFolder folder;
  for (const std::string name : {"out.avi", "out.mkv", "out.mov", "out.mjpeg"}) {
    CAPTURE(name);
    const std::filesystem::path null = folder / ("null-" + name);
    const std::filesystem::path full = folder / ("full-" + name);
    std::filesystem::create_symlink("/dev/null", null);
    std::filesystem::create_symlink("/dev/full", full);
    CHECK(write_video(null, pictures()) == write_video(folder / name, pictures()));
    const std::string message = "cannot write \"" + full.string() + "\": No space left on device";
    CHECK_THROWS_WITH(write_video(full, pictures()), message.c_str());
  }
  CHECK_THROWS_WITH(VideoWriter(folder / "full-out.mkv", ntsc).finish(), Contains("No space left"));
}

TEST_CASE("a closed pipe is an error") {
  const TemporaryFolder folder;
  REQUIRE(::mkfifo((folder / "out.mjpeg").c_str(), 0600) == 0);
  std::fstream other_end(folder / "out.mjpeg", std::ios::in | std::ios::out);
  VideoWriter writer(folder / "out.mjpeg");
  other_end.close();

  const auto previous = std::signal(SIGPIPE, SIG_IGN);
  CHECK_THROWS_WITH(writer.write(pictures()[0]), Contains("Broken pipe"));
  CHECK_THROWS_WITH(writer.finish(), Contains("Broken pipe"));
  std::signal(SIGPIPE, previous);
}

TEST_CASE("a wrong name or format is refused before the file is touched") {
  const TemporaryFolder folder;
  CHECK_NOTHROW(check_writable_video_name("out.Y4M", FrameKind::uncompressed));
  CHECK_NOTHROW(check_writable_video_name("-", FrameKind::jpeg));
  CHECK_THROWS_WITH(
      check_writable_video_name("out.y4m", FrameKind::jpeg),
      "cannot write \"out.y4m\": its name must end in one of .avi, .mkv, .mov, .mjpeg");
  CHECK_THROWS_WITH(VideoWriter(folder / "notes.txt"), Contains("must end in"));
  CHECK_THROWS_WITH(
      VideoWriter(folder / "out.avi", {.width = 8, .height = 8, .frame_rate = {0, 1}}),
      Contains("frame rate 0/1"));
  CHECK_THROWS_WITH(VideoWriter(folder / "missing/out.avi"), Contains("No such file"));
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("a frame that does not belong in the video is refused, and the video stays whole") {
  const TemporaryFolder folder;
  VideoWriter writer(folder / "out.avi", ntsc);
  writer.write(pictures()[0]);
  CHECK_THROWS_WITH(writer.write(JpegFrame{{64, 48}, {}}), Contains("64x48 does not fit"));
  CHECK_THROWS_WITH(writer.write(JpegFrame{{352, 288, ChromaLayout::grey}, {}}),
                    Contains("layout"));
  CHECK_THROWS_WITH(writer.write(JpegFrame{ntsc, {}}), Contains("0 bytes"));
  CHECK_THROWS_WITH(writer.write(Frame(ntsc)), Contains("cannot be mixed"));
  writer.finish();
  CHECK_THROWS_WITH(writer.write(pictures()[0]), Contains("finished"));
  CHECK(ffprobe(folder / "out.avi", "nb_read_frames") == "1");
}
