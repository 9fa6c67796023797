#include <doctest/doctest.h>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "programs/shell.hpp"
#include "support/test_data.hpp"

using namespace tagflow::testing;
using nlohmann::json;

namespace {

/// A white square that comes in from the left, over a grey ground with two slanting lines.
void make_scene(const Shell& shell) {
  shell.must(
      "ffmpeg -v error -f lavfi -i "
      "\"color=size=320x200:duration=0.8,format=yuv420p,geq=cb=128:cr=128:"
      "lum='if(between(X,8*N-40,8*N-11)*between(Y,40,69)+"
      "gt(Y,110)*lt(abs(abs(X-160)-1.3*(Y-110)),3),230,90)'\" in.y4m");
}

std::vector<json> lines_of_json(const std::string& text) {
  std::vector<json> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(json::parse(line));
    CHECK(lines.back().at("frame") == lines.size() - 1);
  }
  return lines;
}

}  // namespace

TEST_CASE("label, segment, track and lanes write a line of JSON for each frame") {
  const Shell shell;
  make_scene(shell);
  const auto tenth_line_of = [&shell](const std::string& command) {
    const std::vector<json> lines = lines_of_json(
        shell.must("tagflow-vision " + command + " in.y4m -o - --draw out.mkv").output);
    CHECK(ffprobe(shell.path("out.mkv"), "width,height,nb_read_frames") == "320,200,20");
    REQUIRE(lines.size() == 20);
    return lines[10];
  };
  json square =
      json::parse(R"({"area":900, "perimeter":120, "box":[40,40,30,30], "centroid":[54.5,54.5]})");
  CHECK(tenth_line_of("label").at("regions").at(0) == square);
  square["level"] = 249;
  CHECK(tenth_line_of("segment").at("regions").at(1) == square);

  const json tracks = tenth_line_of("track").at("tracks");
  REQUIRE(tracks.size() == 1);
  CHECK(tracks[0].at("id") == 1);
  CHECK(tracks[0].at("box") == square.at("box"));
  CHECK(tracks[0].at("centre") == square.at("centroid"));

  const json lane = tenth_line_of("lanes");
  CHECK(lane.at("left").at(0).at(0).get<double>() ==
        doctest::Approx(160 - (1.3 * 89)).epsilon(0.03));
  CHECK(lane.at("right").at(0).at(1) == 199);
  CHECK(lane.at("offset").get<double>() == doctest::Approx(0).epsilon(0.005));
}

TEST_CASE("filter, binarize and segment write a picture or a video") {
  const Shell shell;
  write_file(shell.path("in.pgm"), "P5\n4 1\n255\n\x10\x20\xA0\xA2");
  const auto pixels_from = [&shell](const std::string& command) {
    shell.must("tagflow-vision " + command);
    return decode_with_ffmpeg(shell.path("out.png"));
  };
  CHECK(pixels_from("filter in.pgm out.png --ops dilate,invert") == "\xDF\x5F\x5D\x5D");
  CHECK(pixels_from("binarize in.pgm out.png") == std::string("\0\0\xFF\xFF", 4));
  CHECK(pixels_from("segment in.pgm out.png --tolerance 2") == "\x10\x20\xA1\xA1");
  make_scene(shell);
  shell.must("tagflow-vision filter - - --ops sobel <in.y4m | tagflow-vision binarize - out.avi");
  CHECK(ffprobe(shell.path("out.avi"), "width,height,nb_read_frames") == "320,200,20");
}

TEST_CASE("every command of tagflow-vision writes the same bytes on 1 to 4 ranks") {
  const Shell shell;
  make_scene(shell);
  const auto outputs_of = [&shell](const std::string& program, int tiles) {
    return shell
        .must(fmt::format(
            "{0} filter in.y4m 1.y4m --ops gauss:2,equalise,sobel --tiles {1} && "
            "{0} binarize in.y4m 2.y4m --tiles {1} && {0} label in.y4m -o 3.txt --tiles {1} && "
            "{0} segment in.y4m 4.y4m -o 5.txt && {0} track in.y4m -o 6.txt --draw 7.y4m && "
            "{0} lanes in.y4m -o 8.txt && md5sum ?.* && rm ?.*",
            program, tiles))
        .output;
  };
  const std::string expected = outputs_of("tagflow-vision --sequential", 1);
  CHECK(std::ranges::count(expected, '\n') == 8);
  for (const int ranks : {1, 2, 3, 4}) {
    CAPTURE(ranks);
    CHECK(outputs_of(on_ranks(ranks) + fmt::format("tagflow-vision --workers {}", 1 + (ranks % 2)),
                     3 * ranks) == expected);
  }
}

TEST_CASE("every command of tagflow-vision takes a single pixel, and an empty video") {
  const Shell shell;
  write_file(shell.path("dot.pgm"), "P5\n1 1\n255\n\xFF");
  write_file(shell.path("empty.y4m"), "YUV4MPEG2 W8 H8 F25:1\n");
  for (const std::string command : {"label", "segment", "track", "lanes"}) {
    CAPTURE(command);
    CHECK(lines_of_json(
              shell.must("tagflow-vision " + command + " dot.pgm -o - --draw out.png").output)
              .size() == 1);
    shell.must("echo old >out.txt; tagflow-vision " + command + " empty.y4m -o out.txt");
    CHECK(shell.read("out.txt").empty());
  }
}

TEST_CASE("tagflow-vision names what is wrong, and loses nothing") {
  const Shell shell;
  make_scene(shell);
  const auto check_fails = [&shell](const std::string& arguments, int status, const char* text) {
    shell.check_fails("tagflow-vision --progress off " + arguments, status, text);
  };
  check_fails("filter in.y4m out.mkv", 2, "--ops is required");
  check_fails("filter in.y4m out.mkv --ops gauss,median:4", 2, "median takes an odd number");
  check_fails("binarize in.y4m out.mp4", 2, "must end in one of .avi");
  check_fails("label in.y4m", 2, "such as -o FILE or --draw FILE");
  check_fails("track in.y4m -o old.mp4", 2, "it gets text");
  check_fails("label in.y4m -o /dev/stdout --draw -", 2, "named for two outputs");
  check_fails("lanes in.y4m -o out --road-top 1", 2, "from 0 to 0.95");
  check_fails("binarize in.y4m ./in.y4m", 2, "same file as the input");
  check_fails("segment in.y4m out.mkv --draw out.mkv", 2, "named for two outputs");
  check_fails("binarize in.y4m out.png", 1, "holds only the first frame");
  check_fails("label in.y4m -o /dev/full", 1, "No space left");
  shell.must("echo old >out.txt && head -c 200000 in.y4m >cut.y4m");
  check_fails("track gone.mp4 -o out.txt", 1, "\"gone.mp4\": No such file");
  CHECK(shell.read("out.txt") == "old\n");
  check_fails("track cut.y4m -o out.txt", 1, "after 2 whole frames");
  CHECK(lines_of_json(shell.read("out.txt")).size() == 2);
}

PUBLIC_DATA_CASE("the vision benchmark's contenders come to the same results") {
  const Finished finished = Shell().must("tagflow-bench vision --rounds 1 --seconds 0.01 --data " +
                                         shell_word(test_data()));
  CHECK(contains(finished.output, "labelling noise"));
}
