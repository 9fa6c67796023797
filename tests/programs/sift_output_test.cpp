#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <numbers>
#include <sstream>
#include <string>
#include <vector>

#include "programs/shell.hpp"
#include "support/test_data.hpp"

using namespace tagflow::testing;

namespace {

using Rows = std::vector<std::vector<double>>;

Rows rows_of_numbers(const std::string& text) {
  Rows rows;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream numbers(line);
    rows.emplace_back(std::istream_iterator<double>(numbers), std::istream_iterator<double>());
    REQUIRE(numbers.eof());
  }
  return rows;
}

/// Checks COLMAP's format, and returns the lines after the first.
Rows read_features(const std::string& text, int width, int height) {
  Rows rows = rows_of_numbers(text);
  REQUIRE(text.starts_with(fmt::format("{} 128\n", rows.size() - 1)));
  rows.erase(rows.begin());
  const auto is_byte = [](double value) {
    return value >= 0 && value <= 255 && value == std::floor(value);
  };
  CHECK(std::ranges::all_of(rows, [&](const std::vector<double>& row) {
    return row.size() == 132 && row[0] > 0 && row[0] < width && row[1] > 0 && row[1] < height &&
           row[2] > 0.8 && row[3] >= 0 && row[3] < 2 * std::numbers::pi &&
           std::all_of(row.begin() + 4, row.end(), is_byte);
  }));
  return rows;
}

/// Makes so many frames of blotches, with a different pattern in each.
std::string make_blotches(const std::string& size, int frames, const std::string& output) {
  return fmt::format(
      "ffmpeg -v error -f lavfi -i color=gray:size={},scale=iw/6:ih/6,noise=alls=100:allf=t+u,"
      "scale=s={} -frames:v {} {}",
      size, size, frames, output);
}

std::string size_of_picture(const Shell& shell, const std::string& name) {
  return ffprobe(shell.path(name), "width,height,nb_read_frames");
}

}  // namespace

TEST_CASE("a picture gives a file in COLMAP's format, and a cap gives its first lines") {
  const Shell shell;
  shell.must(make_blotches("300x200", 1, "in.png"));
  const Finished finished = shell.must("tagflow-sift detect in.png -o all.txt --draw marks.jpg");
  const Rows all = read_features(shell.read("all.txt"), 300, 200);
  REQUIRE(all.size() > 100);
  CHECK(finished.output.empty());
  CHECK(contains(finished.errors, fmt::format("{} features in 1 picture", all.size())));
  CHECK(size_of_picture(shell, "marks.jpg") == "300,200,1");

  const auto features_with = [&](const std::string& flags) {
    return read_features(shell.must("tagflow-sift detect - -o - <in.png " + flags).output, 300,
                         200);
  };
  CHECK(features_with("--max-features 0") == all);
  CHECK(features_with("--max-features 40") == Rows(all.begin(), all.begin() + 40));
  CHECK(features_with("--contrast-threshold 0.1").size() < all.size());
  CHECK(features_with("--edge-threshold 2").size() < all.size());
}

TEST_CASE("a video or a folder gives each picture's own file, and drawings to match") {
  const Shell shell;
  shell.must(make_blotches("120x90", 3, "-pix_fmt gray -c:v ffv1 -color_range pc in.mkv"));
  shell.must("mkdir photos && ffmpeg -v error -i in.mkv 'photos/é %d.PNG' && touch photos/notes");
  shell.must("tagflow-sift detect in.mkv -o of/video --draw marks.mkv");
  const Finished finished = shell.must("tagflow-sift detect photos -o photos --draw marks");
  CHECK(contains(finished.errors, "skipping what has no picture's name in \"photos\": 1 item\n"));
  CHECK(shell.must("ls of/video").output == "000000.txt\n000001.txt\n000002.txt\n");
  CHECK(shell.read("of/video/000000.txt") != shell.read("of/video/000001.txt"));
  for (int frame = 0; frame < 3; ++frame) {
    CHECK(shell.read(fmt::format("of/video/00000{}.txt", frame)) ==
          shell.read(fmt::format("photos/é {}.PNG.txt", frame + 1)));
  }
  CHECK(size_of_picture(shell, "marks.mkv") == "120,90,3");
  CHECK(size_of_picture(shell, "marks/é 3.PNG.png") == "120,90,1");

  shell.must("tagflow-sift detect 'photos/é 2.PNG' -o one/");
  CHECK(shell.read("one/é 2.PNG.txt") == shell.read("of/video/000001.txt"));
  shell.must("printf 'YUV4MPEG2 W8 H8 F25:1\\n' | tagflow-sift detect - -o none && rmdir none");
}

TEST_CASE("any ranks and workers write the same features and matches, with and without a cap") {
  const Shell shell;
  shell.must(make_blotches("420x300", 5, "in.y4m"));
  shell.must("mkdir photos && ffmpeg -v error -i in.y4m photos/%d.jpg");
  shell.must("ffmpeg -v error -i photos/1.jpg -vf rotate=0.4 turned.png");
  const auto outputs_of = [&](const std::string& program) {
    return shell
        .must(fmt::format("rm -rf out && mkdir out && {0} detect in.y4m -o out/video && "
                          "{0} detect photos -o out/capped --max-features 100 && "
                          "{0} match photos/1.jpg turned.png -o out/m.txt --draw out/m.png && "
                          "md5sum out/*/* out/m.*",
                          program))
        .output;
  };
  const std::string expected = outputs_of("tagflow-sift --sequential");
  CHECK(std::ranges::count(expected, '\n') == 3 + 12);
  CHECK(outputs_of("tagflow-sift --workers 7") == expected);
  for (const int ranks : {1, 2, 3, 4}) {
    CAPTURE(ranks);
    CHECK(outputs_of(on_ranks(ranks) + fmt::format("tagflow-sift --workers {}", 1 + (ranks % 2))) ==
          expected);
  }
}

TEST_CASE("a flat, tiny or thin picture gives a valid result, and no matches are an answer") {
  const Shell shell;
  shell.must(make_blotches("120x90", 1, "blotches.png"));
  shell.must("ffmpeg -v error -f lavfi -i color=size=100x80 -frames:v 1 flat.png");
  for (const std::string size : {"1x1", "500x1", "1x500", "8x8"}) {
    CAPTURE(size);
    shell.must("ffmpeg -v error -y -i blotches.png -s " + size + " in.png");
    read_features(shell.must("tagflow-sift detect in.png -o - --draw marks.png").output, 8, 8);
    CHECK(shell.must("tagflow-sift match in.png in.png -o - --draw marks.jpg").output.empty());
  }
  CHECK(shell.must("tagflow-sift detect flat.png -o -").output == "0 128\n");
  for (const std::string pair : {"flat.png blotches.png", "blotches.png flat.png"}) {
    const Finished finished = shell.must("echo old >m.txt; tagflow-sift match -o m.txt " + pair);
    CHECK(shell.read("m.txt").empty());
    CHECK(finished.output.empty());
    CHECK(contains(finished.errors, "0 matches; no homography"));
  }
}

TEST_CASE("match writes four numbers a line, and prints the homography from A to B") {
  const Shell shell;
  shell.must(make_blotches("300x200", 1, "a.png"));
  shell.must("ffmpeg -v error -i a.png -vf crop=200:150:70:30 b.png");
  const Rows homography =
      rows_of_numbers(shell.must("tagflow-sift match a.png b.png -o m.txt --draw m.png").output);
  const Rows expected{{1, 0, -70}, {0, 1, -30}, {0, 0, 1}};
  REQUIRE(homography.size() == 3);
  for (std::size_t i = 0; i < 9; ++i) {
    CHECK(std::abs(homography[i / 3].at(i % 3) - expected[i / 3][i % 3]) <
          (i % 3 == 2 ? 0.3 : 0.005));
  }
  const Rows matches = rows_of_numbers(shell.read("m.txt"));
  const auto is_right = [](const std::vector<double>& row) {
    return row.size() == 4 && std::hypot(row[0] - 70 - row[2], row[1] - 30 - row[3]) < 1;
  };
  CHECK(std::ranges::count_if(matches, is_right) > std::ssize(matches) * 9 / 10);
  CHECK(size_of_picture(shell, "m.png") == "500,200,1");
  CHECK(shell.must("tagflow-sift match a.png b.png -o - --ratio 0").output.empty());
}

TEST_CASE("a photo of 50 megapixels needs under a gigabyte" * doctest::test_suite("slow")) {
  const Shell shell;
  shell.must(make_blotches("544x384", 1, "-s 8704x5760 -q:v 3 in.jpg"));
  shell.must("command time -o peak -f %M tagflow-sift detect in.jpg -o out.txt --workers 2");
  const Rows features = read_features(shell.read("out.txt"), 8704, 5760);
  CHECK(std::ranges::any_of(features,
                            [](const auto& row) { return row[0] > 8000 && row[1] > 5000; }));
  CHECK(std::stol(shell.read("peak")) < 1'000'000);
}

PUBLIC_DATA_CASE("coordinates refer to the upright picture, in all eight orientations") {
  const Shell shell;
  const std::string hopper = shell_word(test_data() / "images/jpeg/exif/hopper_orientation_");
  for (int orientation = 2; orientation <= 8; ++orientation) {
    CAPTURE(orientation);
    shell.must(fmt::format("tagflow-sift match {0}1.jpg {0}{1}.jpg -o m.txt", hopper, orientation));
    const auto stays_in_place = [](const std::vector<double>& row) {
      return std::hypot(row[0] - row[2], row[1] - row[3]) < 1;
    };
    CHECK(std::ranges::count_if(rows_of_numbers(shell.read("m.txt")), stays_in_place) > 50);
  }
}

PUBLIC_DATA_CASE("the benchmark's contenders find as many features as each other") {
  const Finished finished = Shell().must("tagflow-bench sift --rounds 1 --seconds 0.01 --data " +
                                         shell_word(test_data()));
  CHECK(contains(finished.output, "tagflow, 2 ranks / tagflow, 1 worker"));
}
