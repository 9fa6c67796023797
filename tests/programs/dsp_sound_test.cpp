#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "programs/dsp_numbers.hpp"
#include "programs/shell.hpp"
#include "support/test_data.hpp"

using namespace tagflow::testing;
using namespace std::string_literals;

namespace {

/// It loses nothing of one or two channels, so its output shows how a sound was read.
constexpr const char* smallest_fft = "tagflow-dsp fft --size 2 ";

void make_noise(const Shell& shell, const std::string& name, const std::string& options = "") {
  ffmpeg("-f lavfi -i 'aevalsrc=random(0)-0.5|sin(n/9)/2:s=8000:d=5' " + options + " " +
         shell_word(shell.path(name)));
}

std::vector<float> ffmpeg_samples(const std::filesystem::path& path) {
  return floats_in(ffmpeg("-i " + shell_word(path) + " -f f32le -"));
}

/// What `smallest_fft` must give for the samples that ffmpeg reads.
std::vector<float> sums_and_differences(const std::filesystem::path& path) {
  const std::vector<float> samples = ffmpeg_samples(path);
  const std::size_t channels = std::stoul(ffprobe(path, "channels"));
  std::vector<float> results;
  for (std::size_t first = 0; first + (2 * channels) <= samples.size(); first += 2 * channels) {
    for (const float sign : {1.0F, -1.0F}) {
      results.push_back(samples[first] + (sign * samples[first + channels]));
      results.push_back(channels == 1 ? 0 : samples[first + 1] + (sign * samples[first + 3]));
    }
  }
  return results;
}

void check_gives(const Shell& shell, const std::string& command, const std::vector<float>& expected,
                 double tolerance = 1e-7) {
  CAPTURE(command);
  const std::vector<float> found = floats_in(shell.must(command).output);
  CHECK(found.size() == expected.size());
  CHECK(share_of_peak_missed(found, expected) < tolerance);
}

void check_reads(const Shell& shell, const std::filesystem::path& path, double tolerance = 1e-7) {
  const std::vector<float> expected = sums_and_differences(path);
  check_gives(shell, smallest_fft + shell_word(path) + " -", expected, tolerance);
  check_gives(shell, "cat " + shell_word(path) + " | " + smallest_fft + "- -", expected, tolerance);
}

}  // namespace

PUBLIC_DATA_CASE("tagflow-dsp reads every published WAV as ffmpeg does, also from a pipe") {
  const Shell shell;
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(test_data() / "audio")) {
    check_reads(shell, entry.path());
    ++count;
  }
  CHECK(count >= 8);
}

TEST_CASE("tagflow-dsp reads other formats of sound as ffmpeg does, also from a pipe") {
  const Shell shell;
  for (const std::string name : {"in.aiff", "in.au", "in.caf", "in.flac"}) {
    make_noise(shell, name);
    check_reads(shell, shell.path(name));
  }
  make_noise(shell, "in.ogg");
  check_reads(shell, shell.path("in.ogg"), 1e-5);
}

TEST_CASE("tagflow-dsp reads a WAV to its end if its header has no length") {
  const Shell shell;
  make_noise(shell, "whole.wav", "-c:a pcm_s24le");
  const std::vector<float> expected = sums_and_differences(shell.path("whole.wav"));
  check_gives(shell, "ffmpeg -v error -i whole.wav -c copy -f wav - | "s + smallest_fft + "- -",
              expected);
  const std::string whole = shell.read("whole.wav");
  for (const std::string& length : {"\0\0\0\0"s, "\0\xF0\xFF\x7F"s, "\xFF\xFF\xFF\xFF"s}) {
    std::string file = whole;
    file.replace(4, 4, length).replace(whole.find("data") + 4, 4, length);
    write_file(shell.path("in.wav"), file);
    check_gives(shell, smallest_fft + "in.wav -"s, expected);
    check_gives(shell, smallest_fft + "<(dd if=in.wav bs=101 status=none) -"s, expected);
  }
}

TEST_CASE("tagflow-dsp takes no tag of a WAV for samples, however large it is") {
  const Shell shell;
  make_noise(shell, "whole.wav");
  const std::string whole = shell.read("whole.wav");
  const std::string header = whole.substr(0, whole.find("data"));
  write_file(shell.path("empty.wav"),
             header + "data\0\0\0\0JUNK\x20\0\0\0"s + std::string(32, 'x'));
  CHECK(shell.must(smallest_fft + "empty.wav -"s).output.empty());
  write_file(shell.path("in.wav"),
             header + "JUNK\0\0\x20\0"s + std::string(2 << 20, 'x') + whole.substr(header.size()));
  check_gives(shell, "cat in.wav | "s + smallest_fft + "- -",
              sums_and_differences(shell.path("whole.wav")));
}

TEST_CASE("a sound that is cut short is reported after its whole frames") {
  const Shell shell;
  for (const std::string name : {"in.wav", "in.aiff", "in.flac", "in.ogg"}) {
    CAPTURE(name);
    make_noise(shell, name);
    const std::string whole = shell.must(smallest_fft + name + " -").output;
    std::filesystem::resize_file(shell.path(name), shell.read(name).size() * 2 / 3);
    for (const std::string& input : {name, "<(cat " + name + ")"}) {
      shell.check_fails(smallest_fft + input + " out.f32", 1, "cut short");
      CHECK(shell.read("out.f32").size() > whole.size() / 3);
      CHECK(whole.starts_with(shell.read("out.f32")));
    }
  }
  shell.check_fails("ffmpeg -v quiet -i in.flac -f wav - >in.wav; head -c -1 in.wav | "s +
                        smallest_fft + "- out.f32",
                    1, "partial frame (3 of 4 bytes)");
  shell.check_fails("head -c 42 in.wav | "s + smallest_fft + "- out.f32", 1, "cannot open it");
}

TEST_CASE("a graph for one signal gets the mean of a sound's channels, and says so") {
  const Shell shell;
  make_noise(shell, "in.wav");
  const std::vector<float> frames = ffmpeg_samples(shell.path("in.wav"));
  std::vector<float> means;
  for (std::size_t first = 0; first < frames.size(); first += 2) {
    means.push_back((frames[first] + frames[first + 1]) / 2);
  }
  write_floats(shell.path("means.f32"), means);
  const Finished finished = shell.must("tagflow-dsp filterbank in.wav -");
  CHECK((finished.output == shell.must("tagflow-dsp filterbank means.f32 -").output));
  CHECK(contains(finished.errors, "2 channels were mixed down"));
}

TEST_CASE("audiobeam takes a sound of 15 channels, and no other") {
  const Shell shell;
  write_floats(shell.path("in.f32"), noise_floats(150'000));
  shell.must("ffmpeg -v error -f f32le -ar 16000 -ac 15 -i in.f32 -c copy in.wav");
  check_gives(shell, "tagflow-dsp audiobeam in.wav -",
              floats_in(shell.must("tagflow-dsp audiobeam in.f32 -").output));
  make_noise(shell, "two.wav");
  shell.check_fails("tagflow-dsp audiobeam two.wav out.wav", 1, "takes 15 channels, and it has 2");
}

TEST_CASE("tagflow-dsp writes sound at the right rate, and keeps numbers of any size") {
  const Shell shell;
  write_floats(shell.path("in.f32"), noise_floats(12800, 100));
  const std::vector<float> expected = floats_in(shell.must("tagflow-dsp fft in.f32 -").output);
  for (const std::string name : {"out.wav", "out.aiff", "out.au", "out.rf64", "out.w64"}) {
    CAPTURE(name);
    shell.must("tagflow-dsp fft --rate 22050 in.f32 " + name);
    CHECK(ffprobe(shell.path(name), "sample_rate,channels") == "22050,2");
    CHECK((ffmpeg_samples(shell.path(name)) == expected));
  }
  check_gives(shell, "tagflow-dsp fft in.f32 - --to sound | ffmpeg -v quiet -i - -f f32le -",
              expected);
  shell.must("tagflow-dsp fmradio out.wav radio.wav && tagflow-dsp audiobeam in.f32 beam.wav");
  CHECK(ffprobe(shell.path("radio.wav"), "sample_rate,channels") == "4410,1");
  CHECK(ffprobe(shell.path("beam.wav"), "sample_rate,channels") == "16000,1");
}

TEST_CASE("tagflow-dsp says how many samples FLAC has clipped") {
  const Shell shell;
  write_floats(shell.path("in.f32"), {1, -1, 0.5F, -0.75F});
  CHECK(contains(shell.must(smallest_fft + "in.f32 out.flac"s).errors, "2 of the samples"));
  CHECK(share_of_peak_missed(ffmpeg_samples(shell.path("out.flac")), {1, -1, 0.5F, -0.25F}) < 1e-6);
}

TEST_CASE("tagflow-dsp passes on what has come through a pipe, and a signal ends its wait") {
  const Shell shell;
  make_noise(shell, "in.wav");
  const Finished finished = shell.run(
      "mkfifo pipe; exec 3<>pipe; ffmpeg -v quiet -i in.wav -t 0.1 -f wav - >&3; "s + smallest_fft +
      "pipe out.f32 & until [ \"$(stat -c %s out.f32)\" = 6400 ]; do sleep 0.02; done; "
      "kill $!; wait $!");
  CHECK(finished.status == 128 + 15);
}
