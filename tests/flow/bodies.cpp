#include "flow/bodies.hpp"

#include <tagflow/opencl.hpp>

#include "support/instruction_sets.hpp"

namespace tagflow::testing {
namespace {

std::vector<Arrays> run_flow(const auto& description, const std::vector<Arrays>& items) {
  Runtime runtime(Options{.workers = 2});
  std::vector<Arrays> results;
  runtime.run(pipeline(from(items), opencl::flow(description), collect(results)));
  REQUIRE(results.size() == items.size());
  return results;
}

}  // namespace

std::vector<Arrays> results_of(const opencl::FlowModel& model, const std::vector<Arrays>& items) {
  return run_flow(model, items);
}

std::vector<Arrays> results_of(const opencl::MetaPipeline& stages,
                               const std::vector<Arrays>& items) {
  return run_flow(stages, items);
}

void on_every_body(const std::function<void(opencl::Processor)>& check) {
  on_every_target([&check] { check(opencl::Processor::cpu); });
  INFO("on the device");
  check(opencl::Processor::opencl);
}

}  // namespace tagflow::testing
