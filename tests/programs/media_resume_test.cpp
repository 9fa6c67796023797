#include <doctest/doctest.h>
#include <fmt/core.h>

#include <filesystem>
#include <string>
#include <vector>

#include "programs/shell.hpp"

using namespace tagflow::testing;

namespace {

constexpr const char* saving_flags = " --progress off --checkpoint saved --checkpoint-every 20ms";

/// Kills `command` as soon as it has written a new checkpoint, unless it ends first.
void kill_after_checkpoint(const Shell& shell, const std::string& command) {
  shell.run(fmt::format(
      "touch begun; {}{} & while kill -0 $! && ! [ saved -nt begun ]; do sleep 0.005; done; "
      "sleep 0.01; kill -KILL $!; wait",
      command, saving_flags));
}

/// Runs `command` to its end in several jobs, and gives the last one.
Finished run_in_pieces(const Shell& shell, const std::string& command) {
  kill_after_checkpoint(shell, command);
  const Finished stopped = shell.run(on_ranks(2) + command + saving_flags + " --time-limit 40ms");
  INFO(stopped.errors);
  // A fast machine may be done by then.
  CHECK((stopped.status == 75 || !std::filesystem::exists(shell.path("saved"))));
  kill_after_checkpoint(shell, command);
  Finished last = shell.run(command + saving_flags);
  CHECK_FALSE(std::filesystem::exists(shell.path("saved")));
  return last;
}

/// `command` must put all its results into the folder "out".
void check_resumes(const Shell& shell, const std::string& command) {
  INFO(command);
  shell.must("rm -rf out whole; mkdir out");
  shell.must(command);
  shell.must("mv out whole; mkdir out");
  const Finished last = run_in_pieces(shell, command);
  INFO(last.errors);
  CHECK(last.status == 0);
  shell.must("diff -r whole out >&2");
}

void make_long_clip(const Shell& shell) {
  shell.must("ffmpeg -v error -f lavfi -i testsrc2=size=320x240 -frames:v 300 in.y4m");
}

/// Pictures 1 to 60, of which 3, 20 and 59 are bad.
void make_spoilt_folder(const Shell& shell) {
  shell.must(
      "mkdir in && ffmpeg -v error -f lavfi -i testsrc2=size=322x240 -frames:v 60 in/%d.png && "
      "truncate -s 200 in/3.png && ln -sf gone in/20.png && echo words >in/59.png");
}

void check_lists_bad_files(const Finished& finished) {
  INFO(finished.errors);
  CHECK(finished.status == 1);
  std::vector<std::string> complaints;
  for (const std::string& message : finished.messages) {
    if (contains(message, "cannot read")) {
      complaints.push_back(message);
    }
  }
  REQUIRE(complaints.size() == 3);
  CHECK(contains(complaints[0], "in/3.png"));
  CHECK(contains(complaints[1], "\"in/20.png\": No such file"));
  CHECK(contains(complaints[2], "\"in/59.png\": it is not in any known"));
  CHECK(finished.messages.back().ends_with(": 3 bad files were skipped"));
}

}  // namespace

TEST_CASE("tagflow-mjpeg gives the same bytes when it is killed, stopped and resumed") {
  const Shell shell;
  make_long_clip(shell);
  check_resumes(shell, "tagflow-mjpeg in.y4m out/a.mjpeg --tune psnr");
  check_resumes(shell, "tagflow-mjpeg --pattern 640x360:400 out/a.avi --strips 3");
}

TEST_CASE("tagflow-vision gives the same bytes when it is killed, stopped and resumed") {
  const Shell shell;
  make_long_clip(shell);
  check_resumes(shell, "tagflow-vision track in.y4m -o out/a.jsonl --draw out/a.mov");
  check_resumes(shell, "tagflow-vision lanes in.y4m -o out/a.jsonl --draw out/a.y4m");
  check_resumes(shell, "tagflow-vision filter in.y4m out/a.mkv --ops median:5,equalise");
}

TEST_CASE("a full disk leaves a checkpoint and an output that can be resumed") {
  const Shell shell;
  const std::string encode = "tagflow-mjpeg --pattern 640x360:400 --workers 1 ";
  for (const std::string name : {"a.avi", "a.mjpeg"}) {
    CAPTURE(name);
    shell.must(fmt::format("{}whole-{}", encode, name));
    const auto limit = std::filesystem::file_size(shell.path("whole-" + name)) * 9 / 10 / 1024;
    const Finished full = shell.run(
        fmt::format("trap '' XFSZ; ulimit -f {}; {}{}{}", limit, encode, name, saving_flags));
    CHECK(full.status == 1);
    CHECK(contains(full.errors, "File too large"));
    CHECK(contains(shell.must(encode + name + saving_flags).errors, "resuming from"));
    shell.must(fmt::format("cmp {0} whole-{0}", name));
  }
}

TEST_CASE("a pipe is refused before the run starts, and so is a video that has changed") {
  const Shell shell;
  make_long_clip(shell);
  shell.must("echo old >old.avi");
  shell.check_fails(fmt::format("tagflow-mjpeg - old.avi{} < <(cat in.y4m)", saving_flags), 1,
                    "a checkpoint cannot resume it");
  CHECK(shell.read("old.avi") == "old\n");
  shell.check_fails(fmt::format("tagflow-mjpeg in.y4m -{} | cat", saving_flags), 1,
                    "a checkpoint cannot resume it");

  // A video that is cut short never completes, and so leaves its checkpoint.
  const std::string encode =
      "tagflow-mjpeg in.y4m out.avi --checkpoint saved --checkpoint-every 1ms";
  CHECK(shell.run("truncate -s -9 in.y4m; " + encode).status == 1);
  shell.must("test -f saved && cp out.avi before && truncate -s -9 in.y4m");
  CHECK(contains(shell.run(encode).errors, "made with other input"));
  shell.must("cmp before out.avi");
}

TEST_CASE("tagflow-sift --keep-going lists each bad file once and in order, also when resumed") {
  const Shell shell;
  make_spoilt_folder(shell);
  const std::string detect = "tagflow-sift detect in -o out --keep-going";
  check_lists_bad_files(shell.run(on_ranks(2) + detect));
  CHECK(shell.must("ls out | wc -l; mv out whole").output == "57\n");
  check_lists_bad_files(run_in_pieces(shell, detect));
  shell.must("diff -r whole out >&2");
}

TEST_CASE("tagflow-mjpeg and tagflow-vision read a folder, and can keep going past bad files") {
  const Shell shell;
  make_spoilt_folder(shell);
  shell.check_fails("tagflow-mjpeg in out.avi --progress off", 1, "in/3.png");
  check_lists_bad_files(run_in_pieces(shell, "tagflow-mjpeg in out.avi --keep-going"));
  CHECK(ffprobe(shell.path("out.avi"), "nb_read_frames") == "57");
  check_lists_bad_files(shell.run("tagflow-vision label in -o out.jsonl --keep-going"));
  CHECK(shell.must("wc -l <out.jsonl").output == "57\n");
  shell.check_fails("tagflow-vision binarize in in/2.png", 2, "same file as the input");
}

TEST_CASE("--verify accuses no kernel of the media programs") {
  const Shell shell;
  shell.must(
      "ffmpeg -v error -f lavfi -i testsrc2=size=322x242 -frames:v 6 in.avi && mkdir in && "
      "ffmpeg -v error -i in.avi -frames:v 3 in/%d.png");
  for (const std::string command :
       {"mjpeg in.avi out.avi --strips 3", "vision track in.avi -o out.jsonl --draw out.avi",
        "vision filter in.avi out.avi --ops gauss,median,sobel,equalise",
        "sift detect in -o features --draw marks"}) {
    // The C library then fills new memory, with another byte on each rank.
    shell.must(fmt::format("{}bash -c 'MALLOC_PERTURB_=$((RANDOM % 250 + 1)) tagflow-{} --verify'",
                           on_ranks(2), command));
  }
}
