#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <string>
#include <vector>

#include "programs/dsp_numbers.hpp"
#include "programs/shell.hpp"
#include "support/test_data.hpp"

using namespace tagflow::testing;

namespace {

std::filesystem::path streamit_file(const std::string& name) {
  return test_data() / "streamit" / name;
}

std::vector<float> streamit_numbers(const std::string& name) {
  const std::string contents = read_file(streamit_file(name));
  return name.ends_with(".txt") ? numbers_in_text(contents) : floats_in(contents);
}

std::vector<float> dsp_output(const std::string& command, const std::vector<float>& input) {
  const Shell shell;
  write_floats(shell.path("in.f32"), input);
  shell.must("tagflow-dsp " + command + " in.f32 out.f32");
  return floats_in(shell.read("out.f32"));
}

std::vector<float> sawtooth(std::size_t count, std::size_t period) {
  std::vector<float> numbers(count);
  for (std::size_t index = 0; index < count; ++index) {
    numbers[index] = static_cast<float>(index % period);
  }
  return numbers;
}

void check_reproduces(const std::string& command, const std::vector<float>& input,
                      const std::string& expected) {
  CAPTURE(expected);
  CHECK(share_of_peak_missed(dsp_output(command, input), streamit_numbers(expected)) < 1e-5);
}

/// By the definition, before rounding.
double inverse_dct_at(const float* coefficients, int x, int y) {
  const auto basis = [](int frequency, int place) {
    const double weight = frequency == 0 ? std::sqrt(0.125) : 0.5;
    return weight * std::cos(std::numbers::pi * frequency * ((2 * place) + 1) / 16);
  };
  double level = 0;
  for (int index = 0; index < 64; ++index) {
    level += coefficients[index] * basis(index % 8, x) * basis(index / 8, y);
  }
  return level;
}

}  // namespace

PUBLIC_DATA_CASE("fmradio, filterbank and fft give StreamIt's outputs within 1e-5 of their peaks") {
  check_reproduces("fmradio", sawtooth(50400, 50400), "fm/FMRadio_10bands_64taps.txt");
  check_reproduces("fmradio --bands 6 --taps 128", streamit_numbers("fm/input.f32"),
                   "fm/FMRadio5_6bands_128taps.f32");
  check_reproduces("filterbank", streamit_numbers("filterbank/input.f32"),
                   "filterbank/FilterBank6_8ch_128taps.f32");
  check_reproduces("filterbank --form 2", sawtooth(2000, 1002), "filterbank/FilterBankNew.txt");
  check_reproduces("fft --size 256 --inverse", streamit_numbers("fft/FFT5_input.f32"),
                   "fft/FFT5_256.f32");
  std::vector<float> impulses = sawtooth(12800, 128);
  std::ranges::transform(impulses, impulses.begin(), [](float place) { return place == 2; });
  check_reproduces("fft", impulses, "fft/FFT2_64.txt");
}

PUBLIC_DATA_CASE("audiobeam gives StreamIt's outputs within 1e-5 of their peaks") {
  for (const std::string name : {"audiobeam/data1", "audiobeam/data2"}) {
    CAPTURE(name);
    const std::vector<float> times_and_values = streamit_numbers(name + "_expected.txt");
    std::vector<float> expected;
    for (std::size_t index = 1; index < times_and_values.size(); index += 2) {
      expected.push_back(times_and_values[index]);
    }
    const std::vector<float> found = dsp_output("audiobeam", streamit_numbers(name + ".f32"));
    CHECK(found.size() == expected.size());
    CHECK(share_of_peak_missed(found, expected) < 1e-5);
  }
}

PUBLIC_DATA_CASE("dct --inverse rounds what the definition gives for StreamIt's coefficients") {
  const std::vector<float> coefficients = streamit_numbers("dct/idct_input.f32");
  const std::vector<float> levels = dsp_output("dct --inverse", coefficients);
  REQUIRE(levels.size() == coefficients.size());
  double error = 0;
  for (std::size_t index = 0; index < levels.size(); ++index) {
    const auto place = static_cast<int>(index % 64);
    const double exact = inverse_dct_at(&coefficients[index / 64 * 64], place % 8, place / 8);
    error = std::max(error, std::abs(levels[index] - exact));
  }
  CHECK(error < 0.501);
}

TEST_CASE("every graph of tagflow-dsp writes the same bytes on any ranks and workers") {
  const Shell shell;
  write_floats(shell.path("in.f32"), noise_floats(200'000, 100));
  make_video(shell.path("in.png"), 1, "-s 300x230 -pix_fmt gray");
  const auto outputs_of = [&shell](const std::string& program) {
    return shell
        .must(fmt::format("{0} fmradio in.f32 1.wav && {0} filterbank in.f32 2.f32 && "
                          "{0} fft in.f32 3.f32 && {0} dct in.png 4.f32 && "
                          "{0} audiobeam in.f32 5.txt && {0} rgb2yuv in.f32 6.f32 && "
                          "{0} predict in.png 7.pgm && md5sum ?.* && rm ?.*",
                          program))
        .output;
  };
  const std::string expected = outputs_of("tagflow-dsp --sequential");
  CHECK(std::ranges::count(expected, '\n') == 7);
  CHECK(outputs_of("tagflow-dsp --workers 1") == expected);
  CHECK(outputs_of("tagflow-dsp --workers 2") == expected);
  CHECK(outputs_of(on_ranks(2) + "tagflow-dsp --workers 2") == expected);
  CHECK(outputs_of(on_ranks(3) + "tagflow-dsp --workers 1") == expected);
}

TEST_CASE("tagflow-dsp gives the same numbers through pipes, as text, and wherever its flags are") {
  const Shell shell;
  write_floats(shell.path("in.f32"), noise_floats(100'000));
  const std::string expected = shell.must("tagflow-dsp fmradio --taps 20 in.f32 -").output;
  REQUIRE(floats_in(expected).size() == (((100'000 - 20) / 5) + 1) - 1 - 19);
  for (const std::string command :
       {"tagflow-dsp fmradio in.f32 - --taps 20 --workers 2",
        "dd if=in.f32 bs=997 status=none | tagflow-dsp fmradio - --taps 20 -",
        "tagflow-dsp fmradio --taps 20 <(cat in.f32) >(cat); wait $!",
        "cp in.f32 in.wav && tagflow-dsp fmradio --taps 20 --from raw in.wav -",
        "od -v -An -f in.f32 | tagflow-dsp fmradio --taps 20 --from text - -"}) {
    CAPTURE(command);
    CHECK((shell.must(command).output == expected));
  }
  shell.must("tagflow-dsp fmradio --taps 20 in.f32 out.txt");
  CHECK((numbers_in_text(shell.read("out.txt")) == floats_in(expected)));
}

TEST_CASE("tagflow-dsp reads text as Windows saves it, and no number with two signs") {
  const Shell shell;
  shell.must("seq 64 >plain.txt; tagflow-dsp dct plain.txt plain.f32");
  shell.must(R"({ printf '\xef\xbb\xbf'; sed 's/$/\r/' plain.txt; } >saved.txt)");
  shell.must("tagflow-dsp dct saved.txt saved.f32");
  CHECK(shell.read("saved.f32") == shell.read("plain.f32"));
  shell.check_fails("echo +-1 >signs.txt; tagflow-dsp dct signs.txt out.f32", 1, "no number");
}

TEST_CASE("tagflow-dsp says once that some input gave no output") {
  const Shell shell;
  write_floats(shell.path("in.f32"), noise_floats(200));
  const auto check_tells = [&shell](const std::string& command, std::size_t outputs,
                                    const std::string& text) {
    CAPTURE(command);
    const Finished finished = shell.must(command + " in.f32 out.f32");
    CHECK(floats_in(shell.read("out.f32")).size() == outputs);
    REQUIRE(finished.messages.size() == 1);
    CHECK(contains(finished.messages.front(), text));
  };
  check_tells("tagflow-dsp fft", 128, "the last 72 of the input's 200 numbers");
  check_tells(on_ranks(2) + "tagflow-dsp dct", 192, "the last 8 of");
  check_tells("tagflow-dsp audiobeam", 0, "the last 5 of");
  check_tells("tagflow-dsp rgb2yuv", 198, "the last 2 of");
  check_tells("tagflow-dsp fmradio", 0, "too short");
  CHECK(shell.must("tagflow-dsp fft --size 4 in.f32 out.f32").messages.empty());
}

TEST_CASE("tagflow-dsp makes an empty output of an empty input") {
  const Shell shell;
  for (const std::string graph : {"fmradio", "filterbank", "fft", "dct", "audiobeam", "rgb2yuv"}) {
    CAPTURE(graph);
    const Finished finished =
        shell.must(": >in.f32; echo old >out.f32; tagflow-dsp " + graph + " in.f32 out.f32");
    CHECK(finished.messages.empty());
    CHECK(shell.read("out.f32").empty());
  }
  CHECK(shell.must("echo old >out.txt; : | tagflow-dsp fft - out.txt; cat out.txt").output.empty());
  CHECK(shell.must("tagflow-dsp fft in.f32 out.wav && tagflow-dsp fft out.wav -").output.empty());
}
