#include <doctest/doctest.h>

#include <string>

#include "programs/dsp_numbers.hpp"
#include "programs/flow_launch.hpp"

using namespace tagflow::testing;

namespace {

void write_model(const Shell& shell, const char* name, const char* parameter, const char* statement,
                 const char* size = "x_size") {
  write_file(shell.path(name), fmt::format(R"(inputs = [{{ name = "x" }}]
outputs = [{{ name = "y", shape = ["{}"] }}]
source = "kernel void copy(global const {}* x, global float* y) {{ {} }}")",
                                           size, parameter, statement));
}

/// Each step of its elimination doubles the last column.
std::string wilkinson_matrix(int side) {
  std::string text;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column + 1 < side; ++column) {
      const int below = column < row ? -1 : 0;
      text += fmt::format("{} ", column == row ? 1 : below);
    }
    text += "1\n";
  }
  return text;
}

}  // namespace

TEST_CASE("each of tagflow-flow's faults gives one error on any number of ranks, and no output") {
  const Shell shell;
  write_file(shell.path("singular.txt"), "1 2 3\n4 5 6\n7 8 9\n");
  write_file(shell.path("old.txt"), "old");
  write_model(shell, "broken.toml", "float", "y[0] = misspelt;");
  write_model(shell, "mistyped.toml", "int", "y[0] = x[0];");
  write_model(shell, "huge.toml", "float", "y[0] = x[0];", "1000000000000");
  for (const int ranks : {0, 3}) {
    const std::string run = on_ranks(ranks) + "tagflow-flow run ";
    shell.check_fails(on_ranks(ranks) + without_opencl + "tagflow-flow fir singular.txt old.txt", 1,
                      "there is no OpenCL platform");
    shell.check_fails(run + "broken.toml singular.txt old.txt", 1, "does not compile");
    shell.check_fails(run + "mistyped.toml singular.txt old.txt", 1,
                      "holds float, but the parameter points to int");
    shell.check_fails(run + "huge.toml singular.txt old.txt", 1, "4000000000000 bytes");
    shell.check_fails(on_ranks(ranks) + "tagflow-flow lu singular.txt old.txt --upper new.txt", 1,
                      "the matrix is singular");
  }
  const std::string broken = "tagflow-flow run broken.toml singular.txt old.txt";
  CHECK(contains(shell.run(with_device_on(1, broken)).errors, "identifier 'misspelt'"));
  shell.check_fails(without_opencl + "tagflow-flow devices", 1, "no rank has a device");
  CHECK(shell.must("ls *.txt").output == "old.txt\nsingular.txt\n");
  CHECK(shell.read("old.txt") == "old");
}

TEST_CASE("tagflow-flow says what is wrong with a matrix or with coefficients") {
  const Shell shell;
  const auto check_refuses = [&shell](const char* command, const char* table, const char* text) {
    write_file(shell.path("table.txt"), table);
    shell.check_fails(fmt::format("tagflow-flow {} table.txt --device cpu", command), 1, text);
  };
  check_refuses("lu", "", "holds no numbers");
  check_refuses("lu", "1 2\r\n\r\n3\r\n", "the row on line 3 has a length of 1");
  check_refuses("lu", "1 2 3\n4 5 6\n", "2 by 3, but the matrix must be square");
  check_refuses("lu", "1 2\n3 nan\n", "line 2 has \"nan\"");
  check_refuses("lu", "1,,2\n", "empty cell");
  check_refuses("lu", "1,5 2\n3 4\n", "line 1 has \"5 2\"");
  check_refuses("lu", "#DIV/0!\n1\n", "line 1 has \"#DIV/0!\"");
  check_refuses("lu", "1.200;2\n3,5;4\n", "both points and commas");
  check_refuses("lu", "1e39\n", "too large for a float");
  check_refuses("lu", "3e38 3e38\n-3e38 3e38\n", "too large for floats");
  check_refuses("lu", ".1 .2 .3\n.4 .5 .6\n.7 .8 .9\n", "singular");
  check_refuses("fir --coefficients", "0,5\n0,25\n", "one row or one column");
  check_refuses("fir --coefficients", "0,25\n", "may be a decimal mark");
  check_refuses("fir --coefficients", "1\n\"\"\n3\n", "line 2 has only empty cells");
  check_refuses("lu", "+-1\n", "line 1 has \"+-1\"");
  check_refuses("lu", wilkinson_matrix(20).c_str(), "partial pivoting is unstable");
  check_refuses("iir --coefficients", "1 0 0 1 -2 1\n", "section 1 is unstable");
}

TEST_CASE("a failed check or a bad end of the input makes tagflow-flow keep no output") {
  const Shell shell;
  // The first product overflows a float, though not a double.
  write_file(shell.path("in.txt"), "1\n2\n3e38\n");
  write_file(shell.path("taps.txt"), "2\n");
  shell.check_fails("tagflow-flow fir in.txt out.f32 --coefficients taps.txt --block 1 --check", 1,
                    "the largest error is inf");
  write_file(shell.path("cut.f32"), std::string(4001, '\0'));
  shell.check_fails("tagflow-flow iir cut.f32 out.wav --block 128", 1, "1 of the 4 bytes");
  make_video(shell.path("in.y4m"), 2, "-pix_fmt yuv420p");
  make_video(shell.path("small.png"), 1, "-s 8x8");
  shell.check_fails("tagflow-flow dwt in.y4m out.png", 1, "name a video");
  shell.check_fails("tagflow-flow blend in.y4m small.png out.mkv", 1, "64x48x3 and another 8x8x3");
  shell.check_fails("tagflow-flow dwt small.png out.pgm", 1, "\"out.pgm\": it would lose");
  shell.check_fails("tagflow-flow dwt --inverse small.png out.png", 1, "no exact transform");
  CHECK(shell.must("ls").output == "cut.f32\nin.txt\nin.y4m\nsmall.png\ntaps.txt\n");
}

TEST_CASE("tagflow-flow takes no text or picture for raw numbers, unless it is told to") {
  const Shell shell;
  write_model(shell, "copy.toml", "float", "y[0] = x[0];");
  write_file(shell.path("in.dat"), "1,2,3\n4,5,6\n");
  shell.check_fails("tagflow-flow fir - out.txt < in.dat", 1, "it looks like text");
  shell.must("tagflow-flow fir in.dat out.txt --from raw --device cpu");
  write_file(shell.path("in.dat"), "\x93NUMPY..");
  shell.check_fails("tagflow-flow run copy.toml in.dat out.txt", 1, "the header of a format");
}

TEST_CASE("tagflow-flow spares a kernel's source, and after Ctrl-C an older output") {
  const Shell shell;
  write_file(shell.path("kernel.txt"), "kernel void k() {}");
  write_file(shell.path("k.toml"),
             "source_file = 'kernel.txt'\ninputs.name = 'x'\noutputs.name = 'y'");
  shell.check_fails("echo 1 | tagflow-flow run k.toml - kernel.txt", 2, "same file as the input");

  write_file(shell.path("old.f32"), "old");
  const std::string errors = shell
                                 .run(R"(
      tagflow-flow fir /dev/zero old.f32 --block 16 --device cpu &
      until [ -s old.partial-$!.f32 ]; do sleep 0.01; done
      kill -TERM $! && wait $!)")
                                 .errors;
  CHECK(contains(errors, "the older file was kept"));
  CHECK(shell.read("old.f32") == "old");
  shell.must("test -s old.partial-*.f32");
}

TEST_CASE("tagflow-flow says that it cannot be resumed") {
  const Shell shell;
  shell.check_fails("tagflow-flow fir --checkpoint saved", 2,
                    "--checkpoint: this program cannot be resumed");
  shell.check_fails("TAGFLOW_CHECKPOINT=saved tagflow-flow fir --device cpu", 1,
                    "cannot be saved in a checkpoint");
}

TEST_CASE("tagflow-flow refuses wrong flags and names with status 2") {
  const Shell shell;
  write_floats(shell.path("in.f32"), noise_floats(8));
  write_model(shell, "copy.toml", "float", "y[0] = x[0];");
  const auto check_refuses = [&shell](const std::string& arguments, const char* text) {
    shell.check_fails("tagflow-flow " + arguments, 2, text);
  };
  check_refuses("", "subcommand is required");
  check_refuses("fir --device gpu", "--device");
  check_refuses("fir --cutoff 1000", "must be a number from");
  check_refuses("fir in.f32 out.png", "is no signal");
  check_refuses("fir in.f32 out.npy", "tells no known format");
  check_refuses("iir in.f32 ./in.f32", "same file as the input");
  check_refuses("lu --lower a.txt --upper a.txt", "named for two outputs");
  check_refuses("dwt --levels 0", "from 1 to 16");
  check_refuses("dwt --restored out.mp4", "out.mp4");
  check_refuses("blend one.png", "requires SECOND");
  check_refuses("run copy.toml in.f32", "needs 2 files, not 1");
  check_refuses("run copy.toml in.f32 out.u8", "holds float, but \"out.u8\" is a file of uchar");
  check_refuses("run copy.toml in.f32 copy.toml --to raw", "same file as the input");
  check_refuses("run copy.toml in.f32 out.f32 --size 4x", "must be W, WxH or WxHxD");
  shell.check_fails(on_ranks(2) + "tagflow-flow fir in.f32 in.f32", 2, "same file as the input");
  CHECK(shell.must("ls").output == "copy.toml\nin.f32\n");
}
