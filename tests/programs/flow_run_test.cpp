#include <doctest/doctest.h>

#include <filesystem>
#include <string>

#include "programs/dsp_numbers.hpp"
#include "programs/flow_launch.hpp"

using namespace tagflow::testing;

namespace {

std::string run_example(const char* name, const char* arguments) {
  return fmt::format("tagflow-flow run {} {}",
                     shell_word(std::filesystem::path(TAGFLOW_FLOW_EXAMPLES) / name), arguments);
}

}  // namespace

TEST_CASE("the saxpy example takes a file for each input, of any kind") {
  const Shell shell;
  write_file(shell.path("x.txt"), "1 2 3\n");
  write_floats(shell.path("y.f32"), {10, 20, 30});
  shell.must(run_example("saxpy.toml", "x.txt y.f32 sum.txt"));
  CHECK(shell.read("sum.txt") == "12\n24\n36\n");
  const std::string piped = "cat y.f32 | " + run_example("saxpy.toml", "x.txt - - --size 2");
  CHECK(floats_in(shell.must(piped).output) == std::vector<float>{12, 24, 36});

  write_file(shell.path("x.txt"), "1 2\n");
  shell.check_fails(run_example("saxpy.toml", "x.txt y.f32 sum.txt"), 1, "gives 2 and another 3");
  shell.must(run_example("saxpy.toml", "x.txt y.f32 sum.txt --uneven"));
  CHECK(shell.read("sum.txt") == "12\n24\n");
}

TEST_CASE("the edges example finds a step, in grey or in each colour") {
  const Shell shell;
  write_file(shell.path("in.pgm"), "P5 4 2 255\n00aa00aa");
  shell.must(run_example("edges.toml", "in.pgm out.pgm"));
  const std::string step{0, 'a' - '0', 'a' - '0', 0};
  CHECK(decode_with_ffmpeg(shell.path("out.pgm")) == step + step);

  write_file(shell.path("in.ppm"), "P6 2 1 255\n000:D0");
  shell.must(run_example("edges.toml", "in.ppm out.ppm"));
  CHECK(decode_with_ffmpeg(shell.path("out.ppm")) == std::string{10, 20, 0, 10, 20, 0});
  shell.must(run_example("edges.toml", "in.ppm out.txt --grey"));
  CHECK(shell.read("out.txt") == "15\n15\n");
}

TEST_CASE("--size cuts numbers into items, of which the last may lack whole rows") {
  const Shell shell;
  write_file(shell.path("in.u8"), "0a0a0a");
  shell.must(run_example("edges.toml", "in.u8 out.txt --size 2x2"));
  CHECK(shell.read("out.txt") == "49 49\n49 49\n49 49\n");
  shell.check_fails(run_example("edges.toml", "in.u8 out.txt --size 4x2"), 1,
                    "ends after 2 of the 4 elements");
  write_file(shell.path("in.txt"), "1 256\n");
  shell.check_fails(run_example("edges.toml", "in.txt out.txt"), 1, "cannot be read as uchar");
  shell.check_fails(run_example("edges.toml", "in.u8 out.txt --device cpu"), 1, "no CPU body");
}

TEST_CASE("a result's shape tells the channels of a sound, and the columns of a table") {
  const Shell shell;
  const auto write_model = [&shell](const char* name, const char* size, const char* element) {
    write_file(shell.path(name), fmt::format(R"(inputs = [{{ name = "x" }}]
outputs = [{{ name = "y", shape = {} }}]
launches = [{{ work = ["y_size"] }}]
source = """kernel void k(global const float* x, global float* y) {{
  const int i = get_global_id(0);
  y[i] = {};
}}""")",
                                             size, element));
  };
  write_model("down.toml", R"(["x_height"])", "x[2 * i] + x[2 * i + 1]");
  write_model("up.toml", R"([2, "x_width"])", "x[i / 2]");
  write_file(shell.path("in.txt"), "0.25 0.25\n0 0.125\n-0.5 0\n");
  shell.must("tagflow-flow run down.toml in.txt mono.txt");
  CHECK(shell.read("mono.txt") == "0.5\n0.125\n-0.5\n");
  shell.must(
      "tagflow-flow run down.toml in.txt mono.wav && tagflow-flow run up.toml mono.wav both.wav");
  const auto channels_in = [&shell](const std::string& name) {
    return shell.must("ffprobe -v error -show_entries stream=channels -of csv=p=0 " + name).output;
  };
  CHECK(channels_in("mono.wav") == "1\n");
  CHECK(channels_in("both.wav") == "2\n");
}

TEST_CASE("the motion example feeds its background back, alone or spread over ranks") {
  const Shell shell;
  write_file(shell.path("in.txt"), "0 64 64 64\n");
  const std::string numbers = run_example("motion.toml", "in.txt change.txt still.txt --size 1");
  for (const std::string& command : {numbers, on_ranks(2) + numbers, with_device_on(1, numbers)}) {
    shell.must("rm -f change.txt still.txt && " + command);
    CHECK(shell.read("still.txt") == "0\n8\n15\n21.125\n");
    CHECK(shell.read("change.txt") == "0\n56\n49\n42.875\n");
  }
  make_video(shell.path("in.mkv"), 4, "-c:v ffv1");
  shell.must(run_example("motion.toml", "in.mkv change.y4m still.mkv --grey"));
  CHECK(ffprobe(shell.path("change.y4m"), "width,pix_fmt,nb_read_frames") == "64,gray,4");
}
