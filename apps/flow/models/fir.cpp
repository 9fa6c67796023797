#include "flow/models/fir.hpp"

#include <fmt/core.h>

#include "flow/models/vector_loops.hpp"

namespace tagflow::flow_app {
namespace {

constexpr const char* fir_source = R"(
#pragma OPENCL FP_CONTRACT OFF

// A work-item does 8 samples, since a driver for the CPU may not vectorise by itself.
kernel void fir(global const float* samples, global float* filtered, constant float* taps,
                long samples_width, long filtered_width) {
  const long time = 8 * get_global_id(0);
  const long channel = get_global_id(1);
  global const float* newest = samples + channel * samples_width + time + TAPS - 1;
  global float* results = filtered + channel * filtered_width + time;
  if (time + 8 <= filtered_width) {
    float8 sums = 0;
#pragma unroll 16
    for (int tap = 0; tap < TAPS; ++tap) {
      sums += taps[tap] * vload8(0, newest - tap);
    }
    vstore8(sums, 0, results);
    return;
  }
  for (int rest = 0; time + rest < filtered_width; ++rest) {
    float sum = 0;
    for (int tap = 0; tap < TAPS; ++tap) {
      sum += taps[tap] * newest[rest - tap];
    }
    results[rest] = sum;
  }
}
)";

void fir_on_cpu(const opencl::CpuLaunch& launch) {
  const std::span<const double> exact_taps = launch.constant("taps");
  const std::vector<float> taps(exact_taps.begin(), exact_taps.end());
  const std::span samples = launch.input<float>("samples");
  const std::span filtered = launch.output<float>("filtered");
  const opencl::Shape shape = launch.shape("filtered");
  for (std::size_t channel = 0; channel < shape.height; ++channel) {
    convolve(samples.data() + (channel * launch.shape("samples").width), taps,
             filtered.subspan(channel * shape.width, shape.width));
  }
}

}  // namespace

opencl::FlowModel fir_model(const std::vector<double>& taps, opencl::Processor processor) {
  return {.name = "fir",
          // With a fixed count, the compiler can unroll the loop.
          .source = fmt::format("#define TAPS {}{}", taps.size(), fir_source),
          .constants = {{"taps", taps}},
          .inputs = {{"samples"}},
          .outputs = {{.name = "filtered",
                       .shape = {"max(samples_width - taps_width + 1, 0)", "samples_height"}}},
          .launches = {{.work = {"(filtered_width + 7) / 8", "filtered_height"},
                        .work_group = {256, 1}}},
          .cpu = fir_on_cpu,
          .processor = processor};
}

}  // namespace tagflow::flow_app
