// The programs, as a user runs them on the files that people have.

#include <doctest/doctest.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "media/clips.hpp"
#include "programs/shell.hpp"
#include "support/frames.hpp"
#include "support/test_data.hpp"

using namespace tagflow::testing;

namespace {

/// A command for each program that reads `input` and writes `output`, both videos.
std::vector<std::string> each_program(const std::string& input, const std::string& output) {
  return {fmt::format("tagflow-mjpeg --progress off {} {}", input, output),
          fmt::format("tagflow-vision filter --progress off --ops invert {} {}", input, output),
          fmt::format("tagflow-sift detect --progress off {} -o keys --draw {}", input, output)};
}

int messages_with(const std::string& part, const Finished& finished) {
  return static_cast<int>(std::ranges::count_if(
      finished.messages, [&part](const std::string& message) { return contains(message, part); }));
}

/// Overwrites the bytes that start so far after the first `marker`.
void patch_file(const std::filesystem::path& path, const std::string& marker, std::size_t distance,
                const std::string& bytes) {
  std::string file = read_file(path);
  write_file(path, file.replace(file.find(marker) + distance, bytes.size(), bytes));
}

}  // namespace

TEST_CASE("every program reads raw video by --size, --pixel-format and --fps, or asks for them") {
  const Shell shell;
  make_video(shell.path("in.y4m"), 3, "-vf setsar=1 -pix_fmt yuv420p");
  write_file(shell.path("in.yuv"), decode_with_ffmpeg(shell.path("in.y4m"), "-pix_fmt nv12"));
  const std::vector expected = each_program("in.y4m", "expected.avi");
  const std::vector raw =
      each_program("in.yuv --size 64x48 --pixel-format nv12 --fps 30000/1001", "out.avi");
  for (std::size_t program = 0; program < raw.size(); ++program) {
    shell.must(expected[program] + " && " + raw[program] + " && cmp expected.avi out.avi");
    shell.check_fails(each_program("in.yuv", "out.avi")[program], 1, "give --size WxH");
    shell.check_fails(each_program("in.y4m --size 32x24", "out.avi")[program], 2, "scales nothing");
  }
  shell.check_fails("tagflow-mjpeg in.MTS out.avi --size 32x24", 2, "scales nothing");
  shell.check_fails("tagflow-mjpeg in.yuv out.avi --size 64", 2, "must be WxH");
  shell.check_fails("tagflow-mjpeg in.yuv out.avi --size 64x48 --fps 0", 2, "--fps");
  shell.must("tagflow-mjpeg in.y4m out.avi --fps 12.5");
  CHECK(ffprobe(shell.path("out.avi"), "r_frame_rate,nb_read_frames") == "25/2,3");
}

TEST_CASE("every program keeps a variable frame rate and the pixel aspect, on any ranks") {
  const Shell shell;
  make_video_with_pauses(shell.path("in.mp4"), "-c:v libx264 -bf 0 -aspect 16:9");
  for (const std::string name : {"out.avi", "out.mkv"}) {
    for (const std::string& command : each_program("in.mp4", name)) {
      shell.must(fmt::format("{0} && mv {1} alone && {2}{0} && cmp alone {1}", command, name,
                             on_ranks(2)));
      check_same_timing(shell.path(name), shell.path("in.mp4"));
      CHECK(ffprobe(shell.path(name), "sample_aspect_ratio") == "4:3");
    }
  }
}

TEST_CASE("every program says once that frames which outrun a fixed rate are left out") {
  const Shell shell;
  // The rate is settled before the frames speed up.
  ffmpeg(
      "-f lavfi -i testsrc2=size=64x48:rate=10 -frames:v 80 -fps_mode passthrough "
      "-enc_time_base 1/1000 -vf \"settb=1/1000,setpts='min(N*100,4500+N*25)'\" -c:v ffv1 " +
      shell_word(shell.path("in.mkv")));
  for (const std::string& command : each_program("in.mkv", "out.avi")) {
    CHECK(messages_with("\"out.avi\", so some are left out", shell.must(command)) == 1);
    CHECK(std::stoi(ffprobe(shell.path("out.avi"), "nb_read_frames")) < 80);
  }
  for (const std::string& command : each_program("in.mkv", "out.mkv")) {
    CHECK(messages_with("left out", shell.must(command)) == 0);
    CHECK(ffprobe(shell.path("out.mkv"), "nb_read_frames") == "80");
  }
}

TEST_CASE("every program says once that sound is dropped, and that fields stay woven") {
  const Shell shell;
  ffmpeg(
      "-f lavfi -i sine=duration=0.1 -f lavfi -i testsrc2=size=64x48:duration=0.1 "
      "-vf setfield=tff -flags +ildct -c:v libx264 " +
      shell_word(shell.path("in.mkv")));
  for (const std::string& command : each_program("in.mkv", "out.avi")) {
    const Finished finished = shell.must(on_ranks(2) + command);
    CHECK(messages_with("the sound track of \"in.mkv\" is dropped", finished) == 1);
    CHECK(messages_with("\"in.mkv\" is interlaced", finished) == 1);
  }
}

TEST_CASE("an output that cannot tell the pixel aspect or the colour matrix is mentioned") {
  const Shell shell;
  make_video(shell.path("in.mkv"), 1, "-vf setsar=4/3 -c:v ffv1 -colorspace bt709");
  const std::string label = "tagflow-vision label in.mkv --draw ";
  CHECK(messages_with("pixel aspect of 4:3", shell.must(label + "out.ppm")) == 1);
  CHECK(messages_with("BT.709", shell.must(label + "out.y4m")) == 1);
  CHECK(shell.must(label + "out.png --progress off").messages.empty());
}

TEST_CASE("tagflow-mjpeg keeps the colours of BT.709 and BT.2020, whole and in strips") {
  const Shell shell;
  for (const std::string matrix : {"bt709", "bt2020nc"}) {
    ffmpeg(
        "-f lavfi -i smptehdbars=size=128x64 -frames:v 1 -c:v ffv1 -pix_fmt yuv444p -colorspace " +
        matrix + " " + shell_word(shell.path("in.mkv")));
    const std::string expected = decode_with_ffmpeg(shell.path("in.mkv"), "-pix_fmt rgb24");
    for (const std::string flags : {"", "--strips 3 --tune psnr"}) {
      INFO(matrix, flags);
      shell.must("tagflow-mjpeg in.mkv out.mkv --quality 98 " + flags);
      CHECK(psnr(decode_with_ffmpeg(shell.path("out.mkv"), "-pix_fmt rgb24"), expected) > 44);
    }
  }
}

TEST_CASE("a flat 19x19 video is flat up to its right and bottom edges") {
  const Shell shell;
  const std::string flat = std::string(361, 'x') + std::string(100, 'P') + std::string(100, 'd');
  write_file(shell.path("in.y4m"), "YUV4MPEG2 W19 H19 XCOLORRANGE=FULL\nFRAME\n" + flat);
  shell.must("tagflow-mjpeg in.y4m out.avi --quality 100");
  CHECK(decode_with_ffmpeg(shell.path("out.avi")) == flat);
}

TEST_CASE("odd names, a FIFO and standard input give the same bytes under mpirun") {
  const Shell shell;
  make_video(shell.path("in.mkv"), 5, "-c:v libx264");
  shell.must("tagflow-mjpeg in.mkv plain.avi && mkfifo fifo && cp in.mkv 'file:é %03d.mkv'");
  const std::string mjpeg = on_ranks(2) + "tagflow-mjpeg ";
  shell.must(mjpeg + "'file:é %03d.mkv' 'a:ü %d.avi' && cmp plain.avi 'a:ü %d.avi'");
  shell.must("cat in.mkv > fifo & " + mjpeg + "fifo fifo.avi && cmp plain.avi fifo.avi");
  shell.must(mjpeg + "- piped.avi < in.mkv && cmp plain.avi piped.avi");
}

TEST_CASE("after a signal or a failure, every container plays up to its last whole frame") {
  const Shell shell;
  make_video(shell.path("in.y4m"), 10, "-pix_fmt yuv420p");
  for (const std::string name : {"out.avi", "out.mkv", "out.mov"}) {
    CAPTURE(name);
    for (const auto& [signal, status] : {std::pair("INT", 130), std::pair("TERM", 143)}) {
      // Without job control, a shell would have its background jobs ignore SIGINT.
      const Finished finished = shell.run(fmt::format(
          "set -m; rm -f {0}; tagflow-mjpeg --progress off --pattern 320x240:9000000 {0} & "
          "until [ -s {0} ]; do sleep 0.01; done; kill -{1} $!; wait $!",
          name, signal));
      CHECK(finished.status == status);
      const std::size_t frames =
          decode_with_ffmpeg(shell.path(name), "-s 2x2 -pix_fmt gray").size() / 4;
      CHECK(frames > 0);
      CHECK(messages_with(fmt::format("tagflow-mjpeg: {} frame", frames), finished) == 1);
    }
    shell.check_fails("head -c -9 in.y4m | tagflow-mjpeg --progress off - " + name, 1,
                      "after 9 whole frames");
    CHECK(decode_with_ffmpeg(shell.path(name), "-s 2x2 -pix_fmt gray").size() == 36);
  }
}

TEST_CASE("a header that claims too many pixels is refused in little memory, with the limits") {
  using namespace std::string_literals;
  const Shell shell;
  write_file(shell.path("huge.y4m"), "YUV4MPEG2 W60000 H60000\nFRAME\nabc");
  write_file(shell.path("over.y4m"), "YUV4MPEG2 W16000 H16000\nFRAME\nabc");
  write_file(shell.path("wide.y4m"), "YUV4MPEG2 W100001 H2\nFRAME\nabc");
  write_file(shell.path("huge.ppm"), "P6\n60000 60000\n255\nabc");
  // A sparse file, which has all the pixels that it claims.
  std::filesystem::resize_file(shell.path("huge.ppm"), 10'800'000'019);
  write_file(shell.path("over.pgm"), "P5\n16000 16000\n255\nabc");
  for (const char* name : {"over.png", "over.jpg", "over.bmp", "over.gif"}) {
    make_video(shell.path(name), 1, "");
  }
  make_video(shell.path("over.avi"), 1, "-c:v mjpeg");
  make_video(shell.path("over.mov"), 1, "-c:v qtrle");
  make_video(shell.path("inside.mkv"), 1, "-c:v mjpeg");
  // 16000 is 0x3E80. The PNG's header ends with its checksum.
  const std::string big_endian = "\x3E\x80\x3E\x80";
  const std::string little_endian = "\x80\x3E\0\0\x80\x3E\0\0"s;
  patch_file(shell.path("over.png"), "IHDR", 4,
             "\0\0\x3E\x80\0\0\x3E\x80\x08\x02\0\0\0\xCE\x1C\x48\x89"s);
  patch_file(shell.path("over.jpg"), "\xFF\xC0", 5, big_endian);
  patch_file(shell.path("over.bmp"), "BM", 18, little_endian);
  patch_file(shell.path("over.gif"), "GIF", 6, "\x80\x3E\x80\x3E");
  patch_file(shell.path("over.avi"), "strf", 12, little_endian);
  patch_file(shell.path("over.mov"), "rle ", 28, big_endian);
  patch_file(shell.path("inside.mkv"), "\xFF\xC0", 5, big_endian);
  const auto check_refused = [&shell](const std::string& name, const std::string& reason) {
    // Less than one such frame.
    shell.check_fails(
        "ulimit -d 200000; tagflow-mjpeg --progress off --workers 1 " + name + " out.avi", 1,
        reason);
  };
  for (const char* name : {"huge.y4m", "over.y4m", "wide.y4m", "huge.ppm", "over.pgm", "over.png",
                           "over.jpg", "over.bmp", "over.gif", "over.avi", "over.mov"}) {
    check_refused(name, "the limits are 100000 each way and 250000000 in all");
  }
  write_file(shell.path("within.y4m"), "YUV4MPEG2 W15000 H15000\nFRAME\nabc");
  check_refused("within.y4m", "cut short");
  check_refused("inside.mkv", "a frame is damaged (Invalid data");
}

TEST_CASE("the runtime's files cannot take the name of an input or an output") {
  const Shell shell;
  make_video(shell.path("in.y4m"), 1, "");
  const std::string before = shell.read("in.y4m");
  shell.check_fails("tagflow-mjpeg in.y4m out.avi --trace ./out.avi", 2, "--trace");
  shell.check_fails("tagflow-vision label in.y4m -o found --trace found", 2, "--trace");
  shell.check_fails("tagflow-sift detect in.y4m -o keys --graph in.y4m", 2, "--graph");
  CHECK(shell.read("in.y4m") == before);
}

PUBLIC_DATA_CASE("a published raw video is encoded at the size and rate that are given") {
  const Shell shell;
  const std::string input = shell_word(test_data() / "video/people_160x96_i420.yuv");
  shell.must("tagflow-mjpeg " + input + " out.avi --size 160x96 --fps 6 --quality 95");
  CHECK(ffprobe(shell.path("out.avi"), "r_frame_rate,nb_read_frames") == "6/1,5");
  CHECK(psnr(decode_with_ffmpeg(shell.path("out.avi")),
             ffmpeg("-s 160x96 -i " + input + " -pix_fmt yuvj420p -f rawvideo -")) > 40);
}
