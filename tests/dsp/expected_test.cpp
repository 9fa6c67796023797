// The outputs that MIT published with its StreamIt programs.

#include <doctest/doctest.h>

#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "dsp/graphs/graphs.hpp"
#include "dsp/streams.hpp"
#include "support/test_data.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using dsp::Direction;
namespace plain = bench::plain;

namespace {

/// The last of each line's `columns`.
std::vector<float> read_text(const std::string& name, std::size_t columns = 1) {
  std::ifstream file(test_data() / "streamit" / name);
  const std::vector<float> all(std::istream_iterator<float>(file), {});
  REQUIRE(file.eof());
  std::vector<float> numbers;
  for (std::size_t i = columns - 1; i < all.size(); i += columns) {
    numbers.push_back(all[i]);
  }
  return numbers;
}

std::vector<float> ramps(std::size_t count, std::size_t period) {
  std::vector<float> samples(count);
  for (std::size_t n = 0; n < count; ++n) {
    samples[n] = static_cast<float>(n % period);
  }
  return samples;
}

/// The originals were stopped after so many outputs, so there may be more than are expected.
void check_both(const filters::FilterGraph<float, float>& graph, const plain::Loop<float>& loop,
                const std::vector<float>& input, const std::vector<float>& expected) {
  REQUIRE(peak_of(expected) > 0);
  const std::vector<float> ours = outputs_of(graph, input);
  const std::vector<float> looped = outputs_of(loop, input);
  REQUIRE(ours.size() == looped.size());
  REQUIRE(ours.size() >= expected.size());
  check_close(std::span(ours).first(expected.size()), expected);
  check_close(std::span(looped).first(expected.size()), expected);
}

}  // namespace

PUBLIC_DATA_CASE("the FM radio gives StreamIt's outputs") {
  check_both(dsp::fm_radio(10, 64), plain::fm_radio(10, 64), ramps(50400, 50400),
             read_text("fm/FMRadio_10bands_64taps.txt"));
  check_both(dsp::fm_radio(6, 128), plain::fm_radio(6, 128), read_streamit_floats("fm/input.f32"),
             read_streamit_floats("fm/FMRadio5_6bands_128taps.f32"));
}

PUBLIC_DATA_CASE("both filter banks give StreamIt's outputs") {
  check_both(dsp::filter_bank(8, 128), plain::filter_bank(8, 128),
             read_streamit_floats("filterbank/input.f32"),
             read_streamit_floats("filterbank/FilterBank6_8ch_128taps.f32"));
  check_both(dsp::causal_filter_bank(8, 32), plain::causal_filter_bank(8, 32), ramps(1002, 1002),
             read_text("filterbank/FilterBankNew.txt"));
}

PUBLIC_DATA_CASE("the FFT gives StreamIt's outputs, with either sign") {
  constexpr std::size_t block = 128;
  std::vector<float> impulses(100 * block);
  for (std::size_t start = 0; start < impulses.size(); start += block) {
    impulses[start + 2] = 1;
  }
  check_both(dsp::fft(64, Direction::forward), plain::fft(64, Direction::forward), impulses,
             read_text("fft/FFT2_64.txt"));
  check_both(dsp::fft(256, Direction::inverse), plain::fft(256, Direction::inverse),
             read_streamit_floats("fft/FFT5_input.f32"), read_streamit_floats("fft/FFT5_256.f32"));
}

PUBLIC_DATA_CASE("the audio beam gives StreamIt's outputs, and no more") {
  for (const std::string name : {"audiobeam/data1", "audiobeam/data2"}) {
    const std::vector<float> input = read_streamit_floats(name + ".f32");
    const std::vector<float> expected = read_text(name + "_expected.txt", 2);
    check_both(dsp::audio_beam(), plain::audio_beam(), input, expected);
    CHECK(dsp::audio_beam().outputs_for(input.size()) == expected.size());
  }
}
