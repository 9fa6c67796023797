// A graph's bytes depend neither on how its input is cut into calls nor on the workers.

#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <span>
#include <vector>

#include "bench/dsp/made_signals.hpp"
#include "dsp/graphs/graphs.hpp"
#include "dsp/streams.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using dsp::Direction;

namespace {

/// Calls are from 0 to `longest` items long, but for the last, which takes whatever is left.
template <class Item>
std::vector<Item> outputs_in_pieces(const filters::FilterGraph<Item, Item>& graph,
                                    std::span<const Item> input, std::size_t longest, int workers) {
  Runtime runtime(Options{.workers = workers});
  filters::FilterModule module(runtime, graph);
  std::mt19937 random(static_cast<unsigned>(workers));
  std::vector<Item> outputs(input.size());
  std::size_t count = 0;
  for (int call = 0; call < 1500 && !input.empty(); ++call) {
    const std::size_t length = std::min<std::size_t>(random() % (longest + 1), input.size());
    count += module.call(input.first(length), std::span(outputs).subspan(count));
    input = input.subspan(length);
  }
  count += module.call(input, std::span(outputs).subspan(count));
  outputs.resize(count);
  return outputs;
}

template <class Item>
bool are_same_bytes(const std::vector<Item>& left, const std::vector<Item>& right) {
  return std::ranges::equal(std::as_bytes(std::span(left)), std::as_bytes(std::span(right)));
}

template <class Item>
void check_cuttings(const filters::FilterGraph<Item, Item>& graph, const std::vector<Item>& input) {
  const std::vector<Item> whole = outputs_of(graph, input, 1);
  REQUIRE(whole.size() > input.size() / 20);
  CHECK(are_same_bytes(outputs_of(graph, input, 3), whole));
  for (const int workers : {1, 3}) {
    for (const std::size_t longest : {1U, 50U, 1500U, 15000U}) {
      CAPTURE(workers);
      CAPTURE(longest);
      CHECK(are_same_bytes(outputs_in_pieces<Item>(graph, input, longest, workers), whole));
    }
  }
}

constexpr std::size_t stream_length = 20011;

}  // namespace

TEST_CASE("the FM radio gives the same bytes however it is called") {
  check_cuttings(dsp::fm_radio(10, 64), bench::make_broadcast(stream_length));
}

TEST_CASE("the filter banks give the same bytes however they are called") {
  check_cuttings(dsp::filter_bank(4, 31), bench::make_hiss(stream_length));
  check_cuttings(dsp::causal_filter_bank(8, 32), bench::make_hiss(stream_length));
}

TEST_CASE("the transforms give the same bytes however they are called") {
  check_cuttings(dsp::fft(64, Direction::forward), bench::make_hiss(stream_length));
  check_cuttings(dsp::dct(8, Direction::inverse), bench::make_hiss(stream_length));
}

TEST_CASE("the audio beam gives the same bytes however it is called") {
  check_cuttings(dsp::audio_beam(), bench::make_hiss(stream_length));
}

TEST_CASE("RGB to YUV gives the same bytes however it is called") {
  check_cuttings(dsp::rgb_to_yuv(), bench::make_levels(stream_length));
}

TEST_CASE("the predictor and its inverse give the same bytes however they are called") {
  check_cuttings(dsp::predictor(50, Direction::forward), bench::make_plane(50, stream_length));
  check_cuttings(dsp::predictor(50, Direction::inverse), bench::make_plane(50, stream_length));
}
