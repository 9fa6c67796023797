#include "flow/models/blend.hpp"

#include <cstdint>

#include "flow/models/vector_loops.hpp"

namespace tagflow::flow_app {
namespace {

constexpr const char* blend_source = R"(
#pragma OPENCL FP_CONTRACT OFF

kernel void blend(global const uchar* first, global const uchar* second, global uchar* mixed,
                  float alpha, long first_width, long first_height, long second_width,
                  long second_height, long mixed_width, long mixed_height) {
  const long x = get_global_id(0);
  const long y = get_global_id(1);
  const long z = get_global_id(2);
  if (x < mixed_width && y < mixed_height) {
    const float from = first[x + first_width * (y + first_height * z)];
    const float to = second[x + second_width * (y + second_height * z)];
    mixed[x + mixed_width * (y + mixed_height * z)] = (uchar)(from + alpha * (to - from) + 0.5f);
  }
}
)";

void blend_on_cpu(const opencl::CpuLaunch& launch) {
  const auto alpha = static_cast<float>(launch.constant("alpha").front());
  const std::uint8_t* first = launch.input<std::uint8_t>("first").data();
  const std::uint8_t* second = launch.input<std::uint8_t>("second").data();
  const std::span mixed = launch.output<std::uint8_t>("mixed");
  const opencl::Shape first_shape = launch.shape("first");
  const opencl::Shape second_shape = launch.shape("second");
  const opencl::Shape shape = launch.shape("mixed");
  for (std::size_t z = 0; z < shape.depth; ++z) {
    for (std::size_t y = 0; y < shape.height; ++y) {
      const auto row_in = [y, z](const opencl::Shape& array) {
        return array.width * (y + array.height * z);
      };
      mix_levels(first + row_in(first_shape), second + row_in(second_shape), alpha,
                 mixed.subspan(row_in(shape), shape.width));
    }
  }
}

}  // namespace

opencl::FlowModel blend_model(double alpha, opencl::Processor processor) {
  constexpr opencl::ElementType bytes = opencl::ElementType::uint8;
  return {.name = "blend",
          .source = blend_source,
          .constants = {{"alpha", {alpha}}},
          .inputs = {{"first", bytes}, {"second", bytes}},
          .outputs = {{"mixed",
                       bytes,
                       {"min(first_width, second_width)", "min(first_height, second_height)",
                        "min(first_depth, second_depth)"}}},
          .launches = {{.work_group = {64, 4, 1}}},
          .cpu = blend_on_cpu,
          .processor = processor};
}

}  // namespace tagflow::flow_app
