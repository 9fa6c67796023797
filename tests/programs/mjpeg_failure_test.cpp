#include <doctest/doctest.h>

#include "programs/shell.hpp"

using namespace tagflow::testing;

namespace {

/// A shell whose folder holds in.y4m, of 10 frames, and an old.avi that must survive.
struct WithFiles {
  WithFiles() {
    make_video(shell.path("in.y4m"), 10, "-pix_fmt yuv420p");
    write_file(shell.path("old.avi"), "precious");
  }

  Shell shell;
};

std::string mjpeg(int ranks, const std::string& arguments) {
  return on_ranks(ranks) + "tagflow-mjpeg --progress off " + arguments;
}

}  // namespace

TEST_CASE_FIXTURE(WithFiles,
                  "an input that cannot be read is named, and the output is not touched") {
  shell.must("echo not a video > junk.y4m && mkdir folder");
  for (const int ranks : {0, 3}) {
    shell.check_fails(mjpeg(ranks, "missing.y4m old.avi"), 1, "missing.y4m");
    shell.check_fails(mjpeg(ranks, "junk.y4m old.avi"), 1, "junk.y4m");
  }
  shell.check_fails(mjpeg(0, "folder old.avi"), 1, "folder");
  shell.check_fails(mjpeg(0, "- old.avi"), 1, "standard input");
  CHECK(shell.read("old.avi") == "precious");
}

TEST_CASE_FIXTURE(WithFiles,
                  "a failure before the first frame leaves an existing output as it was") {
  shell.must("head -c 100 in.y4m > cut.y4m");
  shell.must("(echo YUV4MPEG2 W70000 H2 Cmono; echo FRAME; head -c 140000 /dev/zero) > wide.y4m");
  for (const int ranks : {0, 2}) {
    shell.check_fails(mjpeg(ranks, "cut.y4m old.avi"), 1, "cut short");
    shell.check_fails(mjpeg(ranks, "wide.y4m old.avi"), 1, "65500");
  }
  CHECK(shell.read("old.avi") == "precious");
}

TEST_CASE_FIXTURE(WithFiles, "closed standard streams do not put messages into the output") {
  shell.must(mjpeg(0, "in.y4m expected.mjpeg"));
  shell.must("tagflow-mjpeg --progress lines in.y4m out.mjpeg >&- 2>&-");
  CHECK((shell.read("out.mjpeg") == shell.read("expected.mjpeg")));
  shell.check_fails(mjpeg(0, "in.y4m - >&-"), 1, "cannot write standard output");
}

TEST_CASE_FIXTURE(WithFiles, "an output that cannot be written stops even an endless input") {
  shell.must("ln -s /dev/full full.avi");
  const std::string endless = "--pattern 320x240:9000000000 ";
  for (const int ranks : {0, 3}) {
    shell.check_fails(mjpeg(ranks, endless + "full.avi"), 1, "No space left on device");
    shell.check_fails(mjpeg(ranks, endless + "no/out.avi"), 1, "No such file or directory");
  }
  shell.check_fails(mjpeg(0, "in.y4m full.avi"), 1, "No space left on device");
  shell.check_fails(mjpeg(0, endless + "- | head -c 1"), 1, "Broken pipe");
}

TEST_CASE_FIXTURE(WithFiles, "a wrong command line gives one message and status 2") {
  for (const int ranks : {0, 3}) {
    shell.check_fails(mjpeg(ranks, "in.y4m old.avi --quality 101"), 2, "--quality");
    shell.check_fails(mjpeg(ranks, "in.y4m old.avi --qualty 80"), 2, "--qualty");
  }
  shell.check_fails(mjpeg(0, ""), 2, "IN is required");
  shell.check_fails(mjpeg(0, "in.y4m"), 2, "OUT is required");
  shell.check_fails(mjpeg(0, "in.y4m out.gif"), 2, ".avi");
  shell.check_fails(mjpeg(0, "in.y4m old.avi --tune ssim"), 2, "--tune");
  shell.check_fails(mjpeg(0, "in.y4m old.avi --strips -1"), 2, "--strips");
  shell.check_fails(mjpeg(0, "in.y4m old.avi --workers 0"), 2, "--workers");
  shell.check_fails(mjpeg(0, "--pattern 64x48 old.avi"), 2, "WxH:FRAMES");
  shell.check_fails(mjpeg(0, "--pattern 64x48:1 in.y4m old.avi"), 2, "only OUT");
  CHECK(shell.read("old.avi") == "precious");
}

TEST_CASE("help and the version are printed once, and are no failure") {
  const Shell shell;
  const std::string help = shell.must(mjpeg(0, "--help")).output;
  CHECK(contains(help, "--quality"));
  CHECK(shell.must(mjpeg(3, "--help")).output == help);
  CHECK(shell.must(mjpeg(0, "--version")).output.starts_with("tagflow-mjpeg 0."));
}

TEST_CASE_FIXTURE(WithFiles, "an output that is the input is refused, under any name") {
  shell.must(mjpeg(0, "in.y4m a.avi") + " && ln a.avi hard.avi && ln -s a.avi soft.avi");
  const std::string before = shell.read("a.avi");
  for (const char* arguments : {"a.avi ./a.avi", "a.avi hard.avi", "soft.avi a.avi",
                                "- a.avi < a.avi", "a.avi - >> a.avi"}) {
    shell.check_fails(mjpeg(0, arguments), 2, "same file as the input");
  }
  shell.check_fails(mjpeg(3, "a.avi a.avi"), 2, "same file as the input");
  CHECK(shell.read("a.avi") == before);
}

TEST_CASE_FIXTURE(WithFiles, "an input that is cut short gives its whole frames, and fails") {
  shell.must("head -c -100 in.y4m > cut.y4m");
  for (const int ranks : {0, 2}) {
    shell.check_fails(mjpeg(ranks, "cut.y4m out.avi"), 1, "failed at age 9");
    CHECK(ffprobe(shell.path("out.avi"), "nb_read_frames") == "9");
  }
}

TEST_CASE_FIXTURE(WithFiles, "a signal ends the wait for a silent pipe, and leaves a whole file") {
  const Finished finished =
      shell.run("mkfifo pipe; exec 3<> pipe; cat in.y4m >&3; " + mjpeg(0, "pipe out.avi & ") +
                "until [ -e out.avi ]; do sleep 0.01; done; sleep 0.2; kill $!; wait $!");
  CHECK(finished.status == 143);
  REQUIRE(finished.messages.size() == 2);
  const std::string frames = ffprobe(shell.path("out.avi"), "nb_read_frames");
  CHECK(finished.messages[0].starts_with("tagflow-mjpeg: " + frames + " frame"));
  CHECK(finished.messages[1] == "tagflow: stopped by SIGTERM");
}

TEST_CASE_FIXTURE(WithFiles, "a signal ends the wait for a pipe that has given nothing yet") {
  // The graph is written once the run has started.
  shell.check_fails("mkfifo pipe; " + mjpeg(0, "--graph started pipe old.avi & ") +
                        "until [ -e started ]; do sleep 0.01; done; sleep 0.2; kill $!; wait $!",
                    143, "stopped by SIGTERM");
  CHECK(shell.read("old.avi") == "precious");
}
