#include <doctest/doctest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "programs/shell.hpp"
#include "support/frames.hpp"
#include "support/test_data.hpp"

using namespace tagflow::testing;

namespace {

/// Every way of running the program, as the start of a command.
std::vector<std::string> launches() {
  const std::string program = "tagflow-mjpeg ";
  std::vector<std::string> commands{program + "--window 1 ", on_ranks(3) + program + "--window 1 "};
  for (const int workers : {1, 2, 4}) {
    commands.push_back(fmt::format("{}--workers {} ", program, workers));
  }
  for (const int ranks : {1, 2, 3, 4}) {
    commands.push_back(on_ranks(ranks) + program);
  }
  return commands;
}

void check_same_bytes_everywhere(const Shell& shell, const std::string& arguments) {
  shell.must("tagflow-mjpeg --sequential " + arguments + " sequential.avi");
  for (std::string command : launches()) {
    command += arguments + " out.avi && cmp sequential.avi out.avi && rm out.avi";
    shell.must(command);
  }
}

/// The largest resident size of any rank, in bytes, when the video goes into `consumer`.
double peak_memory(int ranks, int frames, const std::string& consumer) {
  const Shell shell;
  shell.must(fmt::format(
      "mkfifo out.mjpeg; {} < out.mjpeg & {}/usr/bin/time -a -o peaks -f %M tagflow-mjpeg "
      "--workers {} --pattern 1920x1080:{} out.mjpeg && wait",
      consumer, on_ranks(ranks), ranks == 0 ? 2 : 1, frames));
  return 1024 * std::stod(shell.must("sort -n peaks | tail -1").output);
}

}  // namespace

TEST_CASE("the output is the same on any number of workers and ranks, for each number of strips") {
  const Shell shell;
  ffmpeg("-f lavfi -i testsrc2=size=202x118 -frames:v 40 " + shell_word(shell.path("in.y4m")));
  for (const char* strips : {"0", "1", "3", "100"}) {
    check_same_bytes_everywhere(shell, std::string("in.y4m --strips ") + strips);
    CHECK(ffprobe(shell.path("sequential.avi"), "nb_read_frames") == "40");
  }
}

TEST_CASE("the output is the same everywhere with no frames and with one") {
  const Shell shell;
  make_video(shell.path("one.y4m"), 1, "-pix_fmt yuv420p");
  shell.must("head -n 1 one.y4m > none.y4m");
  check_same_bytes_everywhere(shell, "none.y4m");
  CHECK(ffprobe(shell.path("sequential.avi"), "codec_name,width,height") == "mjpeg,64,48");
  check_same_bytes_everywhere(shell, "one.y4m --strips 2");
  CHECK(ffprobe(shell.path("sequential.avi"), "nb_read_frames") == "1");
}

TEST_CASE("strips change no pixel") {
  const Shell shell;
  shell.must("for n in 0 5; do tagflow-mjpeg --pattern 200x150:4 --strips $n $n.avi; done");
  CHECK(shell.read("0.avi") != shell.read("5.avi"));
  CHECK((decode_with_ffmpeg(shell.path("0.avi")) == decode_with_ffmpeg(shell.path("5.avi"))));
}

TEST_CASE("each container holds every frame at the exact frame rate") {
  const Shell shell;
  make_video(shell.path("in.y4m"), 45, "-pix_fmt yuv420p");
  for (const std::string name : {"out.avi", "out.mkv", "out.mov"}) {
    shell.must(on_ranks(2) + "tagflow-mjpeg in.y4m " + name);
    CHECK(ffprobe(shell.path(name), "codec_name,r_frame_rate,nb_read_frames") ==
          "mjpeg,30000/1001,45");
  }
}

TEST_CASE("pipes and names with a colon work like any file") {
  const Shell shell;
  make_video(shell.path("in.y4m"), 12, "-pix_fmt yuv420p");
  shell.must("tagflow-mjpeg in.y4m plain.mjpeg");
  CHECK(ffprobe(shell.path("plain.mjpeg"), "nb_read_frames") == "12");
  for (const int ranks : {0, 2}) {
    shell.must("cat in.y4m | " + on_ranks(ranks) + "tagflow-mjpeg - - | cmp plain.mjpeg");
  }
  shell.must("cp in.y4m pipe:0 && tagflow-mjpeg pipe:0 a:b.mjpeg && cmp plain.mjpeg a:b.mjpeg");
}

TEST_CASE("limited-range black and white decode to 0 and 255") {
  const Shell shell;
  const auto frame = [](char luma) {
    return "FRAME\n" + std::string(256, luma) + std::string(128, '\x80');
  };
  write_file(shell.path("in.y4m"), "YUV4MPEG2 W16 H16 F25:1\n" + frame(16) + frame('\xEB'));
  shell.must("tagflow-mjpeg in.y4m out.avi");
  const std::string decoded = decode_with_ffmpeg(shell.path("out.avi"));
  CHECK(decoded.substr(0, 256) == std::string(256, '\0'));
  CHECK(decoded.substr(384, 256) == std::string(256, '\xFF'));
}

TEST_CASE("it ends with the frames, their rate and the file's size") {
  const Shell shell;
  const Finished finished = shell.must(on_ranks(2) + "tagflow-mjpeg --pattern 64x48:20 out.mkv");
  CHECK(contains(finished.errors, "20/20 (100%)"));
  CHECK(finished.messages.back().starts_with("tagflow-mjpeg: 20 frames in "));
  CHECK(contains(finished.messages.back(),
                 fmt::format(" frames/s, {} bytes", shell.read("out.mkv").size())));
  CHECK(shell.must("TAGFLOW_PROGRESS=0 tagflow-mjpeg --pattern 8x8:1 out.avi").messages.size() ==
        1);
}

TEST_CASE("memory at 1080p is small, and does not grow with the stream, even into a slow pipe") {
  const std::string slow_reader = "while [ $(head -c 300000 | wc -c) -gt 0 ]; do sleep 0.02; done";
  for (const int ranks : {0, 2}) {
    const double brief = peak_memory(ranks, 40, slow_reader);
    const double lengthy = peak_memory(ranks, 400, slow_reader);
    CHECK(lengthy < 200e6);
    // What the longer run may add is a few frames in flight at an unlucky moment, not 360.
    CHECK(lengthy < brief + (8 * 1920 * 1080 * 1.5));
  }
}

PUBLIC_DATA_CASE("Foreman at quality 85 has a PSNR of 40 dB, over all planes in full range") {
  const Shell shell;
  for (const char* name : {"video/y4m/foreman_cif_10f.y4m", "video/foreman_cif.264"}) {
    const std::filesystem::path input = test_data() / name;
    shell.must(on_ranks(2) + "tagflow-mjpeg --quality 85 " + shell_word(input) + " out.avi");
    CHECK(psnr(decode_with_ffmpeg(input, "-pix_fmt yuvj420p"),
               decode_with_ffmpeg(shell.path("out.avi"))) >= 40);
  }
}

PUBLIC_DATA_CASE("the benchmark's contenders agree, and --tune psnr beats ffmpeg's size") {
  const Finished finished = Shell().must("tagflow-bench mjpeg --rounds 1 --seconds 0.01");
  std::istringstream lines(finished.output);
  int sizes_met = 0;
  for (std::string line; std::getline(lines, line);) {
    sizes_met += line.ends_with("of ffmpeg's, target at most 1: met") ? 1 : 0;
  }
  CHECK(sizes_met == 2);
}

TEST_CASE("a flag's number is decimal, even after a zero") {
  const Shell shell;
  shell.must("tagflow-mjpeg --pattern 64x48:2 plain.avi --quality 70");
  shell.must("tagflow-mjpeg --pattern 64x48:2 padded.avi --quality 070");
  CHECK(shell.read("padded.avi") == shell.read("plain.avi"));
}
