// The encoder in the kernel language.

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <map>
#include <string>

#include "kernel_language/everywhere.hpp"
#include "programs/shell.hpp"
#include "support/frames.hpp"
#include "support/test_data.hpp"

using namespace tagflow::testing;

namespace {

/// How much better `tagflow-mjpeg` encodes in.y4m, in decibels.
double loss_of_blocks(const Shell& shell, const std::string& full_range_format) {
  shell.must("mjpeg-blocks --input in.y4m --output blocks.avi && tagflow-mjpeg in.y4m frames.avi");
  const std::string original =
      decode_with_ffmpeg(shell.path("in.y4m"), "-pix_fmt " + full_range_format);
  const auto psnr_of = [&](const char* name) {
    return psnr(original, decode_with_ffmpeg(shell.path(name), "-pix_fmt " + full_range_format));
  };
  return psnr_of("frames.avi") - psnr_of("blocks.avi");
}

}  // namespace

TEST_CASE("the block encoder gives the same bytes sequentially and on 1 to 4 ranks") {
  const Shell shell;
  ffmpeg("-f lavfi -i testsrc2=size=202x118 -frames:v 20 " + shell_word(shell.path("in.y4m")));
  shell.must("mjpeg-blocks --input in.y4m --output first.avi");
  CHECK(ffprobe(shell.path("first.avi"), "nb_read_frames") == "20");
  check_prints_everywhere("mjpeg-blocks --input in.y4m --output out.avi && cmp first.avi out.avi",
                          "", shell);
}

TEST_CASE("the block encoder is as good as tagflow-mjpeg in every layout, at an odd size") {
  const std::map<std::string, std::string> full_range_formats{
      {"gray", "gray"}, {"yuv420p", "yuvj420p"}, {"yuv422p", "yuvj422p"}, {"yuv444p", "yuvj444p"}};
  for (const auto& [format, full_range_format] : full_range_formats) {
    const Shell shell;
    ffmpeg("-f lavfi -i testsrc=size=101x67 -frames:v 3 -pix_fmt " + format + " " +
           shell_word(shell.path("in.y4m")));
    CHECK_MESSAGE(std::abs(loss_of_blocks(shell, full_range_format)) < 0.3, format);
  }
}

TEST_CASE("the block encoder reports a bad quality, a missing input and a full disk") {
  const Shell shell;
  make_video(shell.path("in.y4m"), 2, "-pix_fmt yuv420p");
  shell.must("ln -s /dev/full full.avi");
  shell.check_fails("mjpeg-blocks --input in.y4m --output out.avi --quality 0", 1, "quality 0");
  shell.check_fails("mjpeg-blocks --input none.y4m --output out.avi", 1, "none.y4m");
  shell.check_fails("mjpeg-blocks --input in.y4m --output full.avi", 1, "No space left on device");
}

PUBLIC_DATA_CASE("50 frames of Foreman, at 2,376 blocks each, are within 0.3 dB of tagflow-mjpeg") {
  const Shell shell;
  ffmpeg("-i " + shell_word(test_data() / "video/foreman_cif.264") + " -frames:v 50 " +
         shell_word(shell.path("in.y4m")));
  const double loss = loss_of_blocks(shell, "yuvj420p");
  CHECK(std::abs(loss) < 0.3);

  shell.must(on_ranks(2) + "mjpeg-blocks --input in.y4m --output out.avi --trace run.trace");
  const auto summary =
      nlohmann::json::parse(shell.must("tagflow trace summary run.trace --json").output);
  int blocks = 0;
  for (const nlohmann::json& node : summary.at("nodes")) {
    blocks += node.at("name").get<std::string>().ends_with("Dct") ? node.at("count").get<int>() : 0;
  }
  CHECK(blocks == 50 * 2376);
}

PUBLIC_DATA_CASE("the contenders of the benchmark of fields agree") {
  const auto sections = nlohmann::json::parse(
      Shell().must("tagflow-bench fields --json --rounds 1 --seconds 0.01").output);
  CHECK(sections.size() == 3);
}
