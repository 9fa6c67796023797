#include <tagflow/opencl.hpp>

#include "trace/soundness.hpp"
#include "trace/traced.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace tagflow::trace;

namespace {

/// Three items of 256 floats, with 20 launches each. False if there is no device.
bool record_flow_model(const std::filesystem::path& path) {
  const opencl::FlowModel model{.name = "add",
                                .source =
                                    "kernel void add_one(global const float* x, global float* y) {"
                                    "  y[get_global_id(0)] = x[get_global_id(0)] + 1;"
                                    "}",
                                .inputs = {{"x"}},
                                .outputs = {{.name = "y"}},
                                .iterations = 20,
                                .swaps = {{"y", "x"}}};
  const auto check = [](const opencl::DeviceArray<float>& sums) { CHECK(sums.view()[255] == 20); };
  Runtime runtime({.workers = 2, .trace = path.string()});
  if (opencl::list_devices(runtime).front().devices.empty()) {
    return false;
  }
  runtime.run(pipeline(from(std::vector(3, std::vector<float>(256))), opencl::flow<float>(model),
                       sink("check", check)));
  return true;
}

}  // namespace

TEST_CASE("a flow-model's trace has each item's upload, launches and download, in that order") {
  const TemporaryFolder folder;
  if (!record_flow_model(folder / "run.trace")) {
    MESSAGE("Skipped for lack of an OpenCL device");
    return;
  }
  const TraceBlocks file(folder / "run.trace");
  const TracedRun run = read_run(file, file.runs() - 1);
  check_soundness(run);
  REQUIRE(run.devices.size() == 1);
  CHECK(!run.devices.front().name.empty());
  for (Age age = 0; age < 3; ++age) {
    std::vector<std::string> work;
    for (const auto& [first, end, sum] : follow_age(run, age).device_work) {
      CHECK(first.node == node_named(run, "add"));
      if (first.action != DeviceAction::fill) {
        work.push_back(std::string(name_of(first.action)) + ' ' +
                       run.device_subjects[first.subject] + ' ' + std::to_string(sum.amount));
      }
    }
    CHECK(work ==
          std::vector<std::string>{"upload x 1024", "launch add_one 5120", "download y 1024"});
  }
}
