#include <doctest/doctest.h>

#include <filesystem>
#include <string>

#include "programs/shell.hpp"

using namespace tagflow::testing;

namespace {

void make_sift_inputs(const Shell& shell) {
  make_video(shell.path("in.png"), 1, "");
  make_video(shell.path("in.y4m"), 3, "");
}

}  // namespace

TEST_CASE("tagflow-sift refuses wrong arguments with status 2, once") {
  const Shell shell;
  shell.check_fails("tagflow-sift", 2, "subcommand is required");
  shell.check_fails(on_ranks(2) + "tagflow-sift detect in.png", 2, "--output is required");
  shell.check_fails("tagflow-sift match a.png -o m.txt", 2, "B is required");
  shell.check_fails("tagflow-sift detect a.png -o b.png", 2, "use --draw for a picture");
  shell.check_fails("tagflow-sift match a.png b.png -o m --draw m.gif", 2, "must end in one of");
  for (const std::string flag : {"--max-features -1", "--max-features 1.5", "--edge-threshold 0",
                                 "--contrast-threshold nan", "--ratio 8", "--seed x"}) {
    shell.check_fails("tagflow-sift match a.png b.png -o m " + flag, 2, flag.substr(0, 6));
  }
}

TEST_CASE("tagflow-sift overwrites no input, under any name") {
  const Shell shell;
  make_sift_inputs(shell);
  const std::string picture = shell.read("in.png");
  shell.must("ln in.png link && mkdir photos && cp in.png photos");
  shell.check_fails("tagflow-sift detect in.png -o link", 2, "same file as the input");
  shell.check_fails("tagflow-sift detect - -o link <in.png", 2, "same file as the input");
  shell.check_fails("tagflow-sift detect in.png -o f --draw ./in.png", 2, "same file as the input");
  shell.check_fails("tagflow-sift detect photos -o f --draw photos/", 2, "same file as the input");
  shell.check_fails("tagflow-sift match photos/in.png link -o m --draw in.png", 2,
                    "same file as the input");
  CHECK(shell.read("in.png") == picture);
}

TEST_CASE("an input that tagflow-sift cannot read is named, and the old output stays") {
  const Shell shell;
  make_sift_inputs(shell);
  shell.must(
      "echo old >out.txt && echo words >text.png && head -c 200 in.png >cut.png; mkdir empty");
  shell.check_fails("tagflow-sift detect gone.png -o out.txt", 1, "\"gone.png\": No such file");
  shell.check_fails("tagflow-sift detect text.png -o out.txt", 1, "not in any known");
  shell.check_fails(on_ranks(2) + "tagflow-sift detect cut.png -o out.txt", 1, "\"cut.png\"");
  shell.check_fails("tagflow-sift detect empty -o out", 1, "holds no pictures");
  shell.check_fails("tagflow-sift match in.png in.y4m -o out.txt", 1, "it is a video");
  shell.check_fails("tagflow-sift match gone.png in.png -o out.txt", 1, "\"gone.png\"");
  CHECK(shell.read("out.txt") == "old\n");
}

TEST_CASE("a damaged picture in a folder ends the run, after those before it") {
  const Shell shell;
  make_sift_inputs(shell);
  shell.must(
      "mkdir in && cp in.png in/1.png && head -c 200 in.png >in/2.png && cp in.png in/10.png");
  shell.check_fails(on_ranks(2) + "tagflow-sift detect in -o out --progress off", 1, "in/2.png");
  CHECK(shell.must("ls out").output == "1.png.txt\n");
}

TEST_CASE("an output that does not suit the input, or cannot be written, is named") {
  const Shell shell;
  make_sift_inputs(shell);
  const std::string detect = "tagflow-sift --progress off detect ";
  shell.check_fails(detect + "in.y4m -o out.txt", 1, "--output must name a folder");
  shell.check_fails(detect + "in.y4m -o out --draw out.png", 1, "--draw must name a folder");
  shell.check_fails(detect + "in.y4m -o out --draw out.mp4", 1, "must end in one of .avi");
  shell.check_fails(detect + "in.png -o out --draw out.mkv", 1, "must end in one of .bmp");
  CHECK_FALSE(std::filesystem::exists(shell.path("out")));
  shell.check_fails(detect + "in.y4m -o in.png/out", 1, "cannot make the folder");
  shell.check_fails(detect + "in.png -o gone/out.txt", 1, "\"gone/out.txt\": No such file");
  shell.check_fails(detect + "in.png -o /dev/full", 1, "No space left");
  shell.check_fails(detect + "in.png -o - >/dev/full", 1, "standard output: No space left");
}
