#include "flow/models/iir.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "flow/models/vector_loops.hpp"

// The filter is linear, so the state after a piece is what the piece leaves in a silent filter,
// plus a fixed matrix times the state before it. That gives three steps, and only the short one in
// the middle is serial: filter each piece from silence, carry the state from piece to piece, and
// filter each piece again from its true state.

namespace tagflow::flow_app {
namespace {

constexpr const char* iir_source = R"(
#pragma OPENCL FP_CONTRACT OFF

float pass_sections(constant float* sections, float* state, float sample) {
#pragma unroll
  for (int number = 0; number < ORDER; number += 2) {
    constant float* section = sections + 7 * (number / 2);
    const float gain = section[0];
    const float high = (sample - section[1] * state[number] - state[number + 1]) * section[2];
    const float band = gain * high + state[number];
    const float low = gain * band + state[number + 1];
    state[number] = section[6] * (gain * high + band);
    state[number + 1] = section[6] * (gain * band + low);
    sample = section[3] * high + section[4] * band + section[5] * low;
  }
  return sample;
}

kernel void excite(global const float* samples, global float* starts, constant float* sections,
                   long samples_width, long starts_width) {
  const long piece = get_global_id(0);
  const long channel = get_global_id(1);
  if (piece + 1 < starts_width) {
    float now[ORDER] = {0};
    for (int time = 0; time < PIECE; ++time) {
      pass_sections(sections, now, samples[channel * samples_width + piece * PIECE + time]);
    }
    for (int number = 0; number < ORDER; ++number) {
      starts[(channel * ORDER + number) * starts_width + piece + 1] = now[number];
    }
  }
}

kernel void carry(global const float* state, global float* starts, constant float* decay,
                  long starts_width) {
  const long channel = get_global_id(0);
  global float* own = starts + channel * ORDER * starts_width;
  float before[ORDER];
  for (int number = 0; number < ORDER; ++number) {
    before[number] = state[channel * ORDER + number];
    own[number * starts_width] = before[number];
  }
  for (long piece = 1; piece < starts_width; ++piece) {
    float after[ORDER];
    for (int number = 0; number < ORDER; ++number) {
      after[number] = own[number * starts_width + piece];
      for (int cause = 0; cause < ORDER; ++cause) {
        after[number] += decay[cause * ORDER + number] * before[cause];
      }
    }
    for (int number = 0; number < ORDER; ++number) {
      before[number] = after[number];
      own[number * starts_width + piece] = after[number];
    }
  }
}

kernel void respond(global const float* samples, global const float* starts, global float* filtered,
                    global float* next_state, constant float* sections, long samples_width,
                    long starts_width) {
  const long piece = get_global_id(0);
  const long channel = get_global_id(1);
  if (piece < starts_width) {
    float now[ORDER];
    for (int number = 0; number < ORDER; ++number) {
      now[number] = starts[(channel * ORDER + number) * starts_width + piece];
    }
    const long row = channel * samples_width;
    const long end = row + min((piece + 1) * PIECE, samples_width);
    for (long time = row + piece * PIECE; time < end; ++time) {
      filtered[time] = pass_sections(sections, now, samples[time]);
    }
    for (int number = 0; number < ORDER && piece + 1 == starts_width; ++number) {
      next_state[channel * ORDER + number] = now[number];
    }
  }
}
)";

/// The same response. In floats, a biquad's own form loses most of its digits at a low cutoff.
StateVariableSection in_state_variables(Biquad section) {
  // This form is at its best below a quarter of the sample rate, so higher poles are mirrored.
  const float turn = section.a1 > 0 ? -1 : 1;
  section.a1 *= turn;
  section.b1 *= turn;
  const double at_zero = 1 + section.a1 + section.a2;
  const double at_nyquist = 1 - section.a1 + section.a2;
  const double gain = std::sqrt(at_zero / at_nyquist);
  const double damping = gain + (2 * (1 - section.a2) / (at_nyquist * gain));
  return {.gain = static_cast<float>(gain),
          .damping = static_cast<float>(damping),
          .scale = static_cast<float>(1 / (1 + gain * damping)),
          .high_weight = static_cast<float>((section.b0 - section.b1 + section.b2) / at_nyquist),
          .band_weight = static_cast<float>(2 * (section.b0 - section.b2) / (at_nyquist * gain)),
          .low_weight = static_cast<float>((section.b0 + section.b1 + section.b2) / at_zero),
          .turn = turn};
}

class Cascade {
 public:
  explicit Cascade(const std::vector<Biquad>& sections)
      : sections_(sections.size()), order_(2 * sections.size()), decay_(order_ * order_) {
    std::ranges::transform(sections, sections_.begin(), in_state_variables);
    const std::vector<float> silence(iir_piece_length);
    for (std::size_t cause = 0; cause < order_; ++cause) {
      float* state = &decay_[cause * order_];
      state[cause] = 1;
      filter_pieces(sections_, {1, silence.size(), silence.data(), nullptr, state, 1});
    }
  }

  std::vector<opencl::Constant> constants() const {
    std::vector<double> numbers;
    for (const auto& [gain, damping, scale, high, band, low, turn] : sections_) {
      numbers.insert(numbers.end(), {gain, damping, scale, high, band, low, turn});
    }
    return {{"sections", numbers}, {"decay", {decay_.begin(), decay_.end()}}};
  }

  /// The CPU body.
  void operator()(const opencl::CpuLaunch& launch) const {
    const opencl::Shape shape = launch.shape("samples");
    const std::size_t stride = launch.shape("starts").width;
    for (std::size_t channel = 0; channel < shape.height; ++channel) {
      const Pieces whole{
          .count = stride - 1,
          .length = iir_piece_length,
          .samples = launch.input<float>("samples").data() + (channel * shape.width),
          .filtered = launch.output<float>("filtered").data() + (channel * shape.width),
          .states = &launch.output<float>("starts")[channel * order_ * stride],
          .state_stride = stride};
      excite(whole);
      carry(&launch.input<float>("state")[channel * order_], whole);
      respond(whole, shape.width, &launch.output<float>("next_state")[channel * order_]);
    }
  }

 private:
  /// The library has set the states to zero.
  void excite(Pieces whole) const {
    whole.filtered = nullptr;
    ++whole.states;
    filter_pieces(sections_, whole);
  }

  void carry(const float* first_state, const Pieces& whole) const {
    const std::size_t stride = whole.state_stride;
    for (std::size_t number = 0; number < order_; ++number) {
      whole.states[number * stride] = first_state[number];
    }
    for (float* before = whole.states; before < whole.states + whole.count; ++before) {
      for (std::size_t number = 0; number < order_; ++number) {
        float after = before[(number * stride) + 1];
        for (std::size_t cause = 0; cause < order_; ++cause) {
          after += decay_[(cause * order_) + number] * before[cause * stride];
        }
        before[(number * stride) + 1] = after;
      }
    }
  }

  void respond(const Pieces& whole, std::size_t width, float* next_state) const {
    for (std::size_t number = 0; number < order_; ++number) {
      next_state[number] = whole.states[(number * whole.state_stride) + whole.count];
    }
    filter_pieces(sections_, whole);
    const std::size_t done = whole.count * whole.length;
    filter_pieces(sections_,
                  {1, width - done, whole.samples + done, whole.filtered + done, next_state, 1});
  }

  std::vector<StateVariableSection> sections_;
  std::size_t order_;
  /// Row `i` is what a silent piece makes of the state that has only a 1, at `i`.
  std::vector<float> decay_;
};

void check_sections(const std::vector<Biquad>& sections) {
  if (sections.empty() || sections.size() > most_sections) {
    throw std::invalid_argument(
        fmt::format("a filter has 1 to {} sections, not {}", most_sections, sections.size()));
  }
  if (const auto found = std::ranges::find_if_not(sections, is_stable); found != sections.end()) {
    throw std::invalid_argument(
        fmt::format("section {} is unstable: it has a pole on or outside the unit circle",
                    found - sections.begin() + 1));
  }
}

}  // namespace

opencl::MetaPipeline iir_pipeline(const std::vector<Biquad>& sections,
                                  opencl::Processor processor) {
  check_sections(sections);
  const Cascade cascade(sections);
  const std::size_t order = 2 * sections.size();
  // The last piece is the one that is not whole, and may be empty.
  const std::string pieces = fmt::format("samples_width / {} + 1", iir_piece_length);
  opencl::FlowModel model{
      .name = "iir",
      .source =
          fmt::format("#define ORDER {}\n#define PIECE {}{}", order, iir_piece_length, iir_source),
      .constants = cascade.constants(),
      .inputs = {{"samples"}, {"state"}},
      .outputs = {{.name = "filtered", .shape = {"samples_width", "samples_height"}},
                  {.name = "next_state", .shape = {order, "samples_height"}}},
      .scratch = {{.name = "starts", .shape = {pieces, order, "samples_height"}, .initial = 0}},
      .launches = {{"excite", {"starts_width", "samples_height"}, {64, 1}},
                   {"carry", {"samples_height"}, {1}},
                   {"respond", {"starts_width", "samples_height"}, {64, 1}}},
      .cpu = cascade,
      .processor = processor};
  return {.name = "iir",
          .stages = {{std::move(model)}},
          .entrances = {"iir.samples"},
          .init_once = {{.from = "iir.next_state",
                         .to = "iir.state",
                         .shape = {order, "samples_height"}}},
          .exits = {"iir.filtered"}};
}

}  // namespace tagflow::flow_app
