#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "media/clips.hpp"
#include "programs/dsp_numbers.hpp"
#include "programs/flow_launch.hpp"
#include "support/test_data.hpp"

using namespace tagflow::testing;

namespace {

void check_restores(const Shell& shell, const std::filesystem::path& input, const char* output,
                    const std::string& options = "") {
  INFO(input.string());
  shell.must(fmt::format("tagflow-flow dwt {} --check --restored {}", shell_word(input), output));
  CHECK((decode_with_ffmpeg(shell.path(output), options) == decode_with_ffmpeg(input, options)));
}

}  // namespace

TEST_CASE("tagflow-flow passes its checks alone, on two ranks, and with a device on either one") {
  const Shell shell;
  for (const char* workload : {"fir --block 50000 --blocks 8", "iir --block 50000 --blocks 8",
                               "lu --size 100", "dwt", "blend"}) {
    const std::string command = fmt::format("tagflow-flow {} --check", workload);
    const auto check_runs_on = [&shell](const std::string& line, const char* device) {
      const std::string output = shell.must(line).output;
      INFO(line, "\n", output);
      CHECK(contains(output, "check passed: the largest error is"));
      CHECK(contains(output, device));
      CHECK(output.find("check passed") == output.rfind("check passed"));
    };
    check_runs_on(command, "(OpenCL ");
    check_runs_on(on_ranks(2) + command, "(OpenCL ");
    check_runs_on(with_device_on(0, command), "), on rank 0\n");
    check_runs_on(with_device_on(1, command), "), on rank 1\n");
    check_runs_on(without_opencl + command + " --device cpu", "the CPU body, without OpenCL");
  }
  CHECK(contains(shell.must("tagflow-flow lu --size 100 --no-remap --check").output, "passed"));
  CHECK(contains(shell.must(without_opencl + "tagflow-flow lu --device auto").output, "CPU body"));
}

TEST_CASE("tagflow-flow lists each rank's devices, or why it has none") {
  const std::string output = Shell().must(with_device_on(1, "tagflow-flow devices")).output;
  CHECK(output.find("rank 0 on") < output.find("none: there is no OpenCL platform"));
  CHECK(output.find("none: ") < output.find("rank 1 on"));
  CHECK(contains(output, "compute units"));
}

TEST_CASE("tagflow-flow's filters give the same bytes for any block, and a sample for each") {
  const Shell shell;
  for (const std::size_t length : {0U, 5U, 3001U}) {
    write_floats(shell.path("in.f32"), noise_floats(length));
    for (const std::string filter : {"tagflow-flow fir ", "tagflow-flow iir "}) {
      const std::string whole = shell.must(filter + "in.f32 - --check").output;
      CHECK(floats_in(whole).size() == length);
      shell.must("cat in.f32 | " + filter + "- out.f32 --block 7");
      CHECK((shell.read("out.f32") == whole));
    }
  }
}

TEST_CASE("tagflow-flow's filters take the user's coefficients, and keep channels apart") {
  const Shell shell;
  write_file(shell.path("in.csv"), "1,0\n0,2.0\n0,0\n0,0\n");
  write_file(shell.path("taps.txt"), "1\n2\n3\n");
  write_file(shell.path("sections.txt"), "2 0 0 2 -1 0\n");
  shell.must(on_ranks(2) + "tagflow-flow fir in.csv out.csv --coefficients taps.txt --block 1");
  CHECK(shell.read("out.csv") == "1,0\n2,2\n3,4\n0,6\n");
  shell.must("tagflow-flow iir in.csv out.txt --coefficients sections.txt");
  CHECK(share_of_peak_missed(numbers_in_text(shell.read("out.txt")),
                             {1, 0, 0.5, 2, 0.25, 1, 0.125, 0.5}) < 1e-6);

  shell.must("tagflow-flow fir in.csv out.wav --coefficients taps.txt --rate 8000");
  shell.must("tagflow-flow fir out.wav again.wav --coefficients <(echo -1)");
  CHECK(ffprobe(shell.path("again.wav"), "sample_rate,channels") == "8000,2");
  CHECK(floats_in(ffmpeg("-i " + shell_word(shell.path("again.wav")) + " -f f32le -")) ==
        std::vector<float>{-1, 0, -2, -2, -3, -4, 0, -6});
}

TEST_CASE("tagflow-flow factors a matrix however a spreadsheet has saved it") {
  const Shell shell;
  for (const char* text : {"1 3.5\n2 4", "\xEF\xBB\xBF\"1\",3.5,\r\n2, 4,\r\n,,\r\n",
                           "1;3,5\r2;4\r", "# A\n\n+1\t35e-1\n  2\t4 \n"}) {
    write_file(shell.path("a.csv"), text);
    CHECK(shell.must("tagflow-flow lu a.csv").output ==
          "# L\n1 0\n0.5 1\n# U\n2 4\n0 1.5\n# P, where P A = L U\n0 1\n1 0\n");
  }
  write_file(shell.path("a.csv"), "0 0 3\n1 0 0\n0 2 0\n");
  shell.must("tagflow-flow lu a.csv --lower l.csv --upper u.csv --permutation p.txt");
  CHECK(shell.read("l.csv") == "1,0,0\n0,1,0\n0,0,1\n");
  CHECK(shell.read("u.csv") == "1,0,0\n0,2,0\n0,0,3\n");
  CHECK(shell.read("p.txt") == "0 1 0\n0 0 1\n1 0 0\n");
}

TEST_CASE("tagflow-flow's inverse wavelet restores pictures and videos exactly") {
  const Shell shell;
  for (const std::string pixels : {"gray", "rgb48be", "rgba"}) {
    make_video(shell.path("in.png"), 1, "-s 19x19 -pix_fmt " + pixels);
    check_restores(shell, shell.path("in.png"), "back.png");
  }
  shell.must("tagflow-flow dwt in.png --levels 5 --exact exact.png");
  shell.must("tagflow-flow dwt --inverse --levels 5 --check exact.png again.png");
  CHECK((shell.read("again.png") == shell.read("back.png")));

  make_video(shell.path("in.y4m"), 5, "-s 33x21 -pix_fmt yuv420p");
  check_restores(shell, shell.path("in.y4m"), "back.mkv");
  shell.must(on_ranks(2) + "tagflow-flow dwt in.y4m view.mkv --restored spread.mkv");
  CHECK((shell.read("spread.mkv") == shell.read("back.mkv")));
  CHECK(ffprobe(shell.path("view.mkv"), "width,height,nb_read_frames") == "33,21,5");
}

TEST_CASE("the transform of an even picture is its level in the corner, on middle grey") {
  const Shell shell;
  write_file(shell.path("in.pgm"), "P5 3 3 255\n" + std::string(9, 'A'));
  shell.must("tagflow-flow dwt in.pgm view.pgm --levels 1");
  CHECK(decode_with_ffmpeg(shell.path("view.pgm")) == "AA\x80" + std::string("AA\x80\x80\x80\x80"));
}

TEST_CASE("tagflow-flow blends grey with colour, and a picture into each frame of a video") {
  const Shell shell;
  write_file(shell.path("grey.pgm"), "P5 2 1 255\nAI");
  write_file(shell.path("colour.ppm"), "P6 2 1 255\nAEIAEI");
  shell.must("tagflow-flow blend grey.pgm colour.ppm out.ppm --alpha 0.25");
  CHECK(decode_with_ffmpeg(shell.path("out.ppm")) == "ABCGHI");

  make_video(shell.path("in.y4m"), 3, "-pix_fmt yuv420p");
  write_file(shell.path("white.pgm"), "P5 64 48 255\n" + std::string(3072, '\xFF'));
  shell.must("tagflow-flow blend white.pgm in.y4m same.y4m --alpha 1");
  CHECK((decode_with_ffmpeg(shell.path("same.y4m")) == decode_with_ffmpeg(shell.path("in.y4m"))));
  shell.must("tagflow-flow blend white.pgm in.y4m white.y4m --alpha 0");
  const std::string limited_white = std::string(3072, '\xEB') + std::string(1536, '\x80');
  CHECK((decode_with_ffmpeg(shell.path("white.y4m")) ==
         limited_white + limited_white + limited_white));
}

PUBLIC_DATA_CASE("tagflow-flow restores photographs, and filters recordings within tolerance") {
  const Shell shell;
  check_restores(shell, test_data() / "images/coins.png", "back.png");
  check_restores(shell, test_data() / "images/png/interlaced_rgb.png", "back.png");
  for (const char* sound : {"speech_s16_mono.wav", "bass_s24_stereo.wav"}) {
    for (const char* filter : {"fir", "iir"}) {
      const std::string command = fmt::format("tagflow-flow {} {} out.wav --check --block 4000",
                                              filter, shell_word(test_data() / "audio" / sound));
      CHECK(contains(shell.must(command).output, "check passed"));
    }
  }
}

TEST_CASE("blend takes raw video, a variable frame rate and alpha as a viewer shows them") {
  const Shell shell;
  const std::string blend = "tagflow-flow blend --device cpu --alpha 0 ";
  make_video_with_pauses(shell.path("in.mp4"), "-c:v libx264");
  const std::string steady = decode_with_ffmpeg(shell.path("in.mp4"), "-vf fps=30");
  write_file(shell.path("in.yuv"), steady);
  for (const char* inputs : {"in.mp4 in.yuv", "in.yuv in.yuv --fps 30"}) {
    shell.must(blend + inputs + " out.y4m --size 64x48");
    CHECK(ffprobe(shell.path("out.y4m"), "r_frame_rate") == "30/1");
    CHECK((decode_with_ffmpeg(shell.path("out.y4m")) == steady));
  }
  shell.check_fails(blend + "in.yuv in.mp4 out.y4m", 1, "give --size WxH");

  // Black that lets four fifths of the page through.
  make_video(shell.path("in.png"), 1, "-vf format=rgba,lutrgb=0:0:0:51");
  shell.must(blend + "in.png in.png out.ppm");
  CHECK(decode_with_ffmpeg(shell.path("out.ppm")) == std::string(9216, '\xCC'));
}
