#include <doctest/doctest.h>

#include <filesystem>
#include <string>

#include "programs/dsp_numbers.hpp"
#include "programs/shell.hpp"

using namespace tagflow::testing;

TEST_CASE("tagflow-dsp refuses wrong flags and names with status 2, and writes nothing") {
  const Shell shell;
  write_floats(shell.path("in.f32"), noise_floats(256));
  make_video(shell.path("in.png"), 1, "-pix_fmt rgba");
  const auto check_refuses = [&shell](const std::string& arguments, const char* text) {
    shell.check_fails("tagflow-dsp " + arguments, 2, text);
  };
  check_refuses("", "subcommand is required");
  check_refuses("fft in.f32", "OUT is required");
  check_refuses("fft in.f32 ''", "the name is empty");
  check_refuses("fft in.f32 out.f32 --size 48", "power of two from 2 to");
  check_refuses("fft in.f32 out.f32 --size 4294967296", "power of two from 2 to");
  check_refuses("fft in.f32 out.f32 --taps 4", "--taps");
  check_refuses("fmradio in.f32 out.f32 --bands 0", "whole number from 1 to");
  check_refuses("fmradio in.f32 out.f32 --taps 2.5", "whole number from 2 to");
  check_refuses("filterbank in.f32 out.f32 --channels 100000", "whole number from 1 to");
  check_refuses("filterbank in.f32 out.f32 --form 3", "from 1 to 2");
  check_refuses("fft in.f32 out.f32 --from video", "--from");
  check_refuses("fft in.f32 out.mp3", "sound is written as");
  check_refuses("fft in.png out.f32", "is for signals");
  check_refuses("dct in.f32 out.png", "add --width");
  check_refuses("dct in.png out.png --width 8", "the input is a picture");
  check_refuses("rgb2yuv in.png out.pgm", "would lose the picture's colour");
  check_refuses("predict in.f32 out.png", "is for pictures");
  check_refuses("predict in.png out.jpg", "to keep every sample");
  check_refuses("predict in.png out.ppm", "would lose the picture's alpha");
  check_refuses("fft in.f32 ./in.f32", "same file as the input");
  check_refuses("fft - in.f32 <in.f32", "same file as the input");
  shell.check_fails(on_ranks(2) + "tagflow-dsp predict in.png in.png", 2, "same file as the input");
  CHECK(shell.must("ls").output == "in.f32\nin.png\n");
  CHECK(floats_in(shell.read("in.f32")) == noise_floats(256));
}

TEST_CASE("a partial last sample is reported after all whole ones have been written") {
  const Shell shell;
  write_floats(shell.path("in.f32"), noise_floats(128'000));
  const std::string expected = shell.must("tagflow-dsp fft in.f32 -").output;
  shell.must("printf abc >>in.f32");
  for (const std::string& command :
       {std::string("tagflow-dsp fft in.f32"), std::string("cat in.f32 | tagflow-dsp fft -"),
        on_ranks(3) + "tagflow-dsp fft in.f32"}) {
    shell.check_fails("rm -f out.f32; " + command + " out.f32", 1,
                      "partial sample (3 of 4 bytes) after 128000 whole samples");
    CHECK((shell.read("out.f32") == expected));
  }
}

TEST_CASE("a line that is no number is reported after those before it") {
  const Shell shell;
  write_file(shell.path("in.txt"), "1\r\n+2\n\n3e0 4\n5,6\n7\n");
  shell.check_fails("tagflow-dsp fft --size 2 in.txt out.txt", 1, "\"in.txt\": line 5");
  CHECK(shell.read("out.txt") == "4\n6\n-2\n-2\n");
}

TEST_CASE("an input that tagflow-dsp cannot read is named, and costs no old output") {
  const Shell shell;
  shell.must("mkdir folder; : >empty.wav; seq 100 >words.wav; echo old | tee old.f32 >old.png");
  make_video(shell.path("in.png"), 1, "");
  shell.check_fails("tagflow-dsp fft gone.f32 old.f32", 1, "\"gone.f32\": No such file");
  shell.check_fails("tagflow-dsp fft folder old.f32", 1, "\"folder\": it is a folder");
  shell.check_fails("tagflow-dsp fft empty.wav old.f32", 1, "\"empty.wav\": it is empty");
  shell.check_fails("tagflow-dsp fft words.wav old.f32", 1, "libsndfile cannot open it");
  shell.check_fails("tagflow-dsp dct - old.f32 <in.png", 1, "add --from picture");
  shell.check_fails(on_ranks(2) + "tagflow-dsp predict gone.png old.png", 1, "No such file");
  CHECK(shell.read("old.f32") + shell.read("old.png") == "old\nold\n");
}

TEST_CASE("an output that tagflow-dsp cannot write is named, in every kind of file") {
  const Shell shell;
  make_video(shell.path("in.pgm"), 1, "");
  for (const std::string name : {"out.f32", "out.txt", "out.wav", "out.flac", "out.png"}) {
    shell.check_fails("tagflow-dsp dct in.pgm gone/" + name, 1, name + "\": No such file");
    std::filesystem::create_symlink("/dev/full", shell.path(name));
    shell.check_fails("tagflow-dsp dct in.pgm " + name, 1, name + "\": No space left");
  }
  shell.check_fails("tagflow-dsp predict in.pgm out.png", 1, "No space left");
  shell.check_fails("tagflow-dsp fft /dev/zero - | head -c 1", 1, "Broken pipe");
  shell.check_fails("tagflow-dsp fft /dev/zero - --to sound | head -c 1", 1, "Broken pipe");
}

TEST_CASE("a signal ends tagflow-dsp's wait for a picture or a sound's header") {
  const Shell shell;
  shell.must("mkfifo pipe");
  for (const std::string command : {"predict pipe out.png", "fft pipe out.wav"}) {
    // Opening the pipe returns once the program has opened it too.
    shell.check_fails("tagflow-dsp " + command + " & exec 3>pipe; kill $!; wait $!", 128 + 15,
                      "stopped by SIGTERM");
  }
  CHECK(shell.must("ls").output == "pipe\n");
}
