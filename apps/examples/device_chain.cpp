// Two flow-models in a row. What passes between them stays on the device.

#include <tagflow/opencl.hpp>

#include <cstdio>
#include <vector>

int main(int argc, char** argv) {
  using namespace tagflow;
  using namespace tagflow::opencl;
  const FlowModel slope{
      .name = "slope",
      .source = R"(kernel void slope(global const float* x, global float* y, float gain) {
                     const int i = get_global_id(0);
                     y[i] = gain * (x[i + 1] - x[i]);
                   })",
      .constants = {{"gain", {10}}},
      .inputs = {{"x"}},
      .outputs = {{.name = "y", .shape = {"x_width - 1"}}}};
  const std::vector<std::vector<float>> signals{{0, 1, 4, 9}, {0, 1, 8, 27}};
  const auto print = [](const DeviceArray<float>& bends) {
    std::printf("%g %g\n", bends.view()[0], bends.view()[1]);
  };
  return run_main(argc, argv, [&](Runtime& runtime) {
    runtime.run(pipeline(from(signals), flow<float>(slope), flow<float>(slope), print));
  });
}
