#include <doctest/doctest.h>
#include <sys/stat.h>
#include <tagflow/media/video_reader.hpp>
#include <tagflow/media/video_writer.hpp>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <future>
#include <map>
#include <stop_token>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "support/ffmpeg_programs.hpp"
#include "support/files.hpp"
#include "support/frames.hpp"
#include "support/temporary_folder.hpp"
#include "support/test_data.hpp"

using namespace tagflow::media;
using namespace tagflow::testing;

namespace {

const std::string two_frames = "YUV4MPEG2 W2 H2 F25:1\nFRAME\nabcdefFRAME\nghijkl";

bool reads_as_ffmpeg_does(const std::filesystem::path& path) {
  return samples_of(read_video(path)) == decode_with_ffmpeg(path);
}

}  // namespace

TEST_CASE("a Y4M header gives the format, and the file's size gives the length") {
  const TemporaryFolder folder;
  write_file(folder / "in.y4m",
             "YUV4MPEG2 W3 H1 F30000:1001 A128:117 C422 XCOLORRANGE=FULL\nFRAME\nabcdefg");
  VideoReader reader(folder / "in.y4m");
  CHECK(reader.format() == VideoFormat{3,
                                       1,
                                       ChromaLayout::yuv422,
                                       ColourRange::full,
                                       ColourMatrix::bt601,
                                       {30000, 1001},
                                       {128, 117}});
  CHECK(reader.length() == 1);
  CHECK_FALSE(reader.has_sound());
  CHECK(samples_of({reader.read().value_or(Frame())}) == "abcdefg");
  CHECK_FALSE(reader.read());
  CHECK_FALSE(reader.read());
}

TEST_CASE("untagged Y4M is limited range, and its samples are left as they are") {
  const TemporaryFolder folder;
  write_file(folder / "in.y4m",
             "YUV4MPEG2 W1 H1 Cmono\nFRAME\n\x10"
             "FRAME Xnote=a\n\xEB");
  const VideoReader reader(folder / "in.y4m");
  CHECK(reader.format().range == ColourRange::limited);
  CHECK_FALSE(reader.length());  // The frames' headers differ in size.
  CHECK(samples_of(read_video(folder / "in.y4m")) == "\x10\xEB");
}

TEST_CASE("a Y4M file may have long headers, mixed interlacing, and a last line break") {
  const TemporaryFolder folder;
  const std::string note = " Xnote=" + std::string(5000, 'a');
  write_file(folder / "in.y4m", "YUV4MPEG2" + note + " W2 H1 F50:1 Im XYSCSS=444" + note +
                                    " XCOLORRANGE=FULL\nFRAME" + note +
                                    "\nabcdefFRAME Itii\nghijkl\n");
  CHECK(VideoReader(folder / "in.y4m").format() == VideoFormat{2,
                                                               1,
                                                               ChromaLayout::yuv444,
                                                               ColourRange::full,
                                                               ColourMatrix::bt601,
                                                               {50, 1},
                                                               {1, 1},
                                                               Interlacing::top_first});
  CHECK(samples_of(read_video(folder / "in.y4m")) == "abcdefghijkl");
}

TEST_CASE("Y4M of any depth gives its levels in 8 bits, and its alpha is ignored") {
  const TemporaryFolder folder;
  for (const std::string layout : {"420p", "422p", "444p", "mono"}) {
    for (const int bits : {9, 10, 12, 16}) {
      INFO(layout, bits);
      const int level = 'd' << (bits - 8);
      std::string file = "YUV4MPEG2 W3 H3 C" + layout + std::to_string(bits) + "\nFRAME\n";
      const std::size_t samples = std::map<std::string, std::size_t>{
          {"420p", 17}, {"422p", 21}, {"444p", 27}, {"mono", 9}}[layout];
      for (std::size_t sample = 0; sample < samples; ++sample) {
        file += {static_cast<char>(level & 255), static_cast<char>(level >> 8)};
      }
      write_file(folder / "in.y4m", file);
      // Within one level, since libswscale dithers.
      CHECK(psnr(samples_of(read_video(folder / "in.y4m")), std::string(samples, 'd')) > 48);
    }
  }
  write_file(folder / "in.y4m", "YUV4MPEG2 W1 H1 C444alpha\nFRAME\nabc\x01");
  CHECK(samples_of(read_video(folder / "in.y4m")) == "abc");
}

TEST_CASE("raw video is read by the size and pixel format that are given") {
  const TemporaryFolder folder;
  make_video(folder / "in.y4m", 3, "-s 38x22 -pix_fmt yuv420p");
  for (const auto& [stored_as, read_as] :
       {std::pair("yuv420p", "yuv420p"), std::pair("nv12", "yuv420p"),
        std::pair("uyvy422", "yuv422p"), std::pair("yuv444p10le", "yuv444p"),
        std::pair("rgb24", "yuvj444p")}) {
    const std::string stored = std::string("-pix_fmt ") + stored_as;
    CAPTURE(stored);
    write_file(folder / "in.yuv", decode_with_ffmpeg(folder / "in.y4m", stored));
    const ReadOptions options{.raw = RawFormat{38, 22, stored_as}};
    CHECK(VideoReader(folder / "in.yuv", options).length() == 3);
    const std::string expected =
        ffmpeg("-f rawvideo -s 38x22 " + stored + " -i " + shell_word(folder / "in.yuv") +
               " -f rawvideo -pix_fmt " + read_as + " -");
    CHECK(psnr(samples_of(read_video(folder / "in.yuv", options)), expected) > 45);
  }
}

TEST_CASE("interlacing is read from any container, and kept in Y4M and lossless Matroska") {
  const TemporaryFolder folder;
  for (const auto& [field, order] : {std::pair("tff", "tt"), std::pair("bff", "bb")}) {
    make_video(folder / "in.mp4", 2,
               std::string("-c:v libx264 -flags +ildct -vf setfield=") + field);
    for (const std::string name : {"out.y4m", "out.mkv"}) {
      VideoWriter(folder / name).write(read_video(folder / "in.mp4").at(0));
      CHECK(ffprobe(folder / name, "field_order") == order);
    }
  }
}

TEST_CASE("a Y4M header alone is an empty video") {
  const TemporaryFolder folder;
  write_file(folder / "in.y4m", "YUV4MPEG2 W64 H48 F25:1\n");
  VideoReader reader(folder / "in.y4m");
  CHECK(reader.format().width == 64);
  CHECK(reader.length() == 0);
  CHECK_FALSE(reader.read());
}

TEST_CASE("every layout of Y4M gives the samples that ffmpeg does") {
  const TemporaryFolder folder;
  for (const std::string pixel_format : {"gray", "yuv420p", "yuv422p", "yuv444p"}) {
    CAPTURE(pixel_format);
    make_video(folder / "in.y4m", 3, "-s 201x99 -pix_fmt " + pixel_format);
    CHECK(reads_as_ffmpeg_does(folder / "in.y4m"));
  }
}

TEST_CASE("compressed video gives every frame in order, with its tags, beside a sound track") {
  const TemporaryFolder folder;
  const std::string inputs =
      "-f lavfi -i sine=duration=0.4 -f lavfi -i testsrc2=size=70x50:rate=30000/1001:duration=0.4";
  ffmpeg(inputs +
         " -map 0 -map 1 -vf setsar=4/3 -c:v mpeg4 -bf 2 -colorspace bt709 "
         "-movflags write_colr " +
         shell_word(folder / "in.mp4"));
  const VideoReader reader(folder / "in.mp4");
  CHECK(reader.format() == VideoFormat{70,
                                       50,
                                       ChromaLayout::yuv420,
                                       ColourRange::limited,
                                       ColourMatrix::bt709,
                                       {30000, 1001},
                                       {4, 3}});
  CHECK(reader.length() == 12);
  CHECK(reader.has_sound());
  CHECK(reads_as_ffmpeg_does(folder / "in.mp4"));
}

TEST_CASE("other pixel formats are converted to the nearest layout, in their own range") {
  struct Conversion {
    std::string file;
    std::string stored_as;
    std::string read_as;
    ColourRange range;
  };
  const TemporaryFolder folder;
  for (const Conversion& conversion : std::vector<Conversion>{
           {"in.y4m", "yuv420p10le -strict -1", "yuv420p", ColourRange::limited},
           {"in.y4m", "yuv411p", "yuv422p", ColourRange::limited},
           {"in.avi", "yuyv422 -c:v rawvideo", "yuv422p", ColourRange::limited},
           {"in.png", "rgb24", "yuvj444p", ColourRange::full},
           {"in.bmp", "bgr24", "yuvj444p", ColourRange::full},
           {"in.pgm", "gray16be", "gray", ColourRange::full},
       }) {
    CAPTURE(conversion.stored_as);
    const std::filesystem::path path = folder / conversion.file;
    make_video(path, 1, "-pix_fmt " + conversion.stored_as);
    CHECK(VideoReader(path).format().range == conversion.range);
    const std::string expected = decode_with_ffmpeg(path, "-pix_fmt " + conversion.read_as);
    CHECK(psnr(samples_of(read_video(path)), expected) > 45);
  }
}

TEST_CASE("a name is a file, never a URL or a pattern") {
  const TemporaryFolder folder;
  const std::filesystem::path previous = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  for (const std::string name : {"file:a.y4m", "concat:a|b", "a%03d.png", "café noir"}) {
    write_file(name, two_frames);
    CHECK(samples_of(read_video(name)) == "abcdefghijkl");
  }
  std::filesystem::current_path(previous);
}

TEST_CASE("a dash is standard input") {
  const TemporaryFolder folder;
  write_file(folder / "in", two_frames);
  const Redirection input(STDIN_FILENO, folder / "in");
  CHECK(samples_of(read_video("-")) == "abcdefghijkl");
}

TEST_CASE("a FIFO gives the same frames as a file") {
  const TemporaryFolder folder;
  REQUIRE(::mkfifo((folder / "fifo").c_str(), 0600) == 0);
  for (const std::string name : {"in.y4m", "in.mkv"}) {
    make_video(folder / name, 5, "-s 640x480");
    const std::jthread feeder(write_file, folder / "fifo", read_file(folder / name));
    CHECK(read_video(folder / "fifo") == read_video(folder / name));
  }
}

TEST_CASE("a regular file has the period of its frame rate, also as standard input") {
  const TemporaryFolder folder;
  write_file(folder / "in", "YUV4MPEG2 W2 H2 F30000:1001\nFRAME\nabcdef");
  const VideoReader reader(folder / "in");
  CHECK(reader.period() == std::chrono::nanoseconds(33'366'666));
  CHECK_FALSE(reader.is_camera());
  const Redirection input(STDIN_FILENO, folder / "in");
  CHECK(VideoReader("-").period() == reader.period());
}

TEST_CASE("a pipe has no period, by name or as standard input") {
  const TemporaryFolder folder;
  REQUIRE(::mkfifo((folder / "fifo").c_str(), 0600) == 0);
  std::fstream pipe(folder / "fifo", std::ios::in | std::ios::out);
  const Redirection input(STDIN_FILENO, folder / "fifo");
  for (const std::filesystem::path& path : {folder / "fifo", std::filesystem::path("-")}) {
    pipe << "YUV4MPEG2 W64 H64 Cmono\nFRAME\n" << std::string(4096, 'a') << std::flush;
    VideoReader reader(path);
    CHECK_FALSE(reader.period());
    CHECK(reader.read());
  }
}

TEST_CASE("a stop ends a read that waits on a silent pipe") {
  const TemporaryFolder folder;
  REQUIRE(::mkfifo((folder / "fifo").c_str(), 0600) == 0);
  std::fstream pipe(folder / "fifo", std::ios::in | std::ios::out);
  pipe << "YUV4MPEG2 W64 H64 Cmono\nFRAME\n" << std::string(4096, 'a') << "FRAME\na" << std::flush;

  VideoReader reader(folder / "fifo");
  const std::stop_source stop;
  CHECK(reader.read(stop.get_token()));
  auto waiting = std::async(std::launch::async, [&] { return reader.read(stop.get_token()); });
  CHECK(waiting.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout);
  stop.request_stop();
  CHECK_FALSE(waiting.get());
  CHECK_FALSE(reader.read());
}

PUBLIC_DATA_CASE("full-range H.264 and grey JPEG are known for what they are") {
  for (const std::string name : {"video/street_1080p.264", "images/jpeg/testimggray.jpg"}) {
    CHECK(VideoReader(test_data() / name).format().range == ColourRange::full);
  }
}
