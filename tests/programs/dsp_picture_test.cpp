#include <doctest/doctest.h>
#include <fmt/core.h>
#include <tagflow/media/picture.hpp>
#include <tagflow/media/raster.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "programs/dsp_numbers.hpp"
#include "programs/shell.hpp"
#include "support/test_data.hpp"

using namespace tagflow::testing;

namespace {

std::vector<float> levels_in(const std::filesystem::path& picture, const std::string& format) {
  const std::string bytes = decode_with_ffmpeg(picture, "-pix_fmt " + format);
  std::vector<float> levels(bytes.size());
  std::ranges::transform(bytes, levels.begin(), [](unsigned char level) { return level; });
  return levels;
}

void check_restored(const Shell& shell, const std::filesystem::path& picture,
                    const std::string& extension) {
  CAPTURE(picture);
  shell.must(
      fmt::format("tagflow-dsp predict {0} errors.{1} && "
                  "tagflow-dsp predict --inverse errors.{1} back.{1}",
                  shell_word(picture), extension));
  const std::string original = decode_with_ffmpeg(picture, "-pix_fmt rgba64");
  CHECK((decode_with_ffmpeg(shell.path("back." + extension), "-pix_fmt rgba64") == original));
}

}  // namespace

TEST_CASE("predict and its inverse restore a picture of any format exactly") {
  const Shell shell;
  for (const auto& [extension, options] :
       {std::pair("pgm", "-s 67x33"), std::pair("ppm", "-s 1x9"),
        std::pair("bmp", "-s 9x1 -pix_fmt bgr24"), std::pair("pgm", "-pix_fmt gray16be"),
        std::pair("png", "-pix_fmt rgb24"), std::pair("png", "-pix_fmt ya8"),
        std::pair("png", "-pix_fmt rgba64be")}) {
    const std::filesystem::path picture = shell.path(std::string("in.") + extension);
    make_video(picture, 1, options);
    check_restored(shell, picture, extension);
  }
}

TEST_CASE("a grey picture's residuals may pass through a colour file, a pipe and several ranks") {
  const Shell shell;
  make_video(shell.path("in.pgm"), 1, "");
  shell.must("tagflow-dsp predict - errors.ppm <in.pgm && cat errors.ppm | " + on_ranks(3) +
             "tagflow-dsp predict - back.png --inverse");
  CHECK((levels_in(shell.path("back.png"), "rgb24") == levels_in(shell.path("in.pgm"), "rgb24")));
}

PUBLIC_DATA_CASE(
    "predict leaves small residuals of a photograph, and restores published pictures") {
  const Shell shell;
  check_restored(shell, test_data() / "images/coins.png", "png");
  const std::vector<float> errors = levels_in(shell.path("errors.png"), "gray");
  const auto is_small = [](float error) { return std::abs(error - 128) < 8; };
  CHECK(std::ranges::count_if(errors, is_small) > std::ssize(errors) * 2 / 3);

  check_restored(shell, test_data() / "images/pnm/testorig.ppm", "ppm");
  for (const auto& picture : tagflow::media::list_pictures(test_data() / "images/png")) {
    shell.must("tagflow-dsp predict " + shell_word(picture) +
               " errors.png && tagflow-dsp predict --inverse errors.png back.png");
    CHECK(tagflow::media::read_raster(shell.path("back.png")) ==
          tagflow::media::read_raster(picture));
  }
}

TEST_CASE("rgb2yuv works on a picture's true red, green and blue") {
  const Shell shell;
  make_video(shell.path("in.png"), 1, "-s 200x150 -pix_fmt rgb24");
  const std::vector<float> rgb = levels_in(shell.path("in.png"), "rgb24");
  std::vector<float> expected;
  for (std::size_t red = 0; red < rgb.size(); red += 3) {
    const float y = (0.299F * rgb[red]) + (0.587F * rgb[red + 1]) + (0.114F * rgb[red + 2]);
    expected.push_back(255 * y);
    expected.push_back(255 * ((0.492F * (rgb[red + 2] - y)) + 111.18F) / 0.872F);
    expected.push_back(255 * ((0.877F * (rgb[red] - y)) + 131.325F) / 1.23F);
  }
  const std::vector<float> found = floats_in(shell.must("tagflow-dsp rgb2yuv in.png -").output);
  CHECK(found.size() == expected.size());
  CHECK(share_of_peak_missed(found, expected) < 1e-5);

  CHECK(contains(shell.must("tagflow-dsp rgb2yuv in.png out.ppm").errors, "were clipped"));
  std::ranges::transform(expected, expected.begin(),
                         [](float number) { return std::max(number / 255, 0.0F); });
  CHECK(share_of_peak_missed(levels_in(shell.path("out.ppm"), "rgb24"), expected) < 0.51 / 250);
}

TEST_CASE("dct takes a picture's blocks row by row, and repeats its edges to fill them") {
  const Shell shell;
  write_file(shell.path("in.pgm"), "P2 3 3 255\n1 2 3\n4 5 6\n7 8 9\n");
  write_floats(shell.path("in.f32"), {1, 2, 4, 5, 3, 3, 6, 6, 7, 8, 7, 8, 9, 9, 9, 9});
  const std::string expected = shell.must("tagflow-dsp dct --size 2 in.f32 -").output;
  CHECK(floats_in(expected).size() == 16);
  CHECK((shell.must("tagflow-dsp dct --size 2 in.pgm -").output == expected));
}

TEST_CASE("dct and its inverse give a picture back, but for the rounding of the coefficients") {
  const Shell shell;
  make_video(shell.path("in.pgm"), 1, "-s 331x205");
  shell.must(
      "tagflow-dsp dct in.pgm out.f32 && "
      "tagflow-dsp dct --inverse out.f32 back.png --width 331 --height 205 && "
      "tagflow-dsp dct --inverse out.f32 padded.png --width 331");
  CHECK(share_of_peak_missed(levels_in(shell.path("back.png"), "gray"),
                             levels_in(shell.path("in.pgm"), "gray")) < 0.01);
  CHECK(ffprobe(shell.path("back.png"), "width,height") == "331,205");
  CHECK(ffprobe(shell.path("padded.png"), "width,height") == "331,208");
  shell.check_fails("tagflow-dsp dct --inverse out.f32 back.png --width 320", 1, "check --width");
}

TEST_CASE("dct says what it has left out of a picture") {
  const Shell shell;
  make_video(shell.path("in.png"), 1, "-pix_fmt rgba64be");
  const Finished finished = shell.must("tagflow-dsp dct in.png out.f32");
  for (const std::string remark : {"turned to grey", "alpha was left out", "16-bit"}) {
    CHECK(contains(finished.errors, remark));
  }
}
