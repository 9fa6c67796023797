#include "flow/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tagflow/skeletons/modules/opencl.hpp>

#include <algorithm>
#include <cstdio>
#include <map>
#include <set>

#include "flags/remarks.hpp"
#include "flags/text_output.hpp"

namespace tagflow::flow_app {
namespace {

/// By the name of the node.
using Models = std::map<std::string, const opencl::FlowModel*>;

Models models_in(const opencl::FlowModel& model) {
  return {{model.name, &model}};
}

Models models_in(const opencl::MetaPipeline& pipeline) {
  Models models;
  for (const opencl::PipelineStage& stage : pipeline.stages) {
    models.emplace(stage.name.empty() ? stage.model.name : stage.name, &stage.model);
  }
  return models;
}

std::string body_used(const opencl::RankDevices& rank, const opencl::FlowModel& model,
                      bool may_use_cpu) {
  const auto device = std::ranges::find_if(
      rank.devices, [&model](const opencl::DeviceInfo& one) { return fits(one, model); });
  if (device == rank.devices.end()) {
    return "the CPU body, without OpenCL";
  }
  return fmt::format("{} (OpenCL {}){}", device->name, to_string(device->kind),
                     may_use_cpu ? " or the CPU body, whichever was quicker" : "");
}

/// A line for each device that has worked.
std::string device_lines(const Report& report, const Models& nodes,
                         const std::vector<opencl::RankDevices>& ranks, bool may_use_cpu) {
  std::map<std::string, std::set<std::size_t>> users;
  for (const auto& [node, model] : nodes) {
    for (std::size_t rank = 0; const std::uint64_t count : firings(report, node)) {
      if (count > 0) {
        users[body_used(ranks[rank], *model, may_use_cpu)].insert(rank);
      }
      ++rank;
    }
  }
  std::string lines;
  for (const auto& [device, numbers] : users) {
    lines += fmt::format("device: {}, on rank{} {}\n", device, numbers.size() > 1 ? "s" : "",
                         fmt::join(numbers, ", "));
  }
  return lines;
}

std::string result_lines(const Arguments& arguments, const Job& job, const Summary& summary) {
  const Report& report = summary.report;
  std::string lines = fmt::format("{} in {:.3f} s{}{}\n", job.describe(summary.facts, report.ages),
                                  report.elapsed.count(), report.cancelled ? "; cancelled" : "",
                                  summary.written.empty() ? "; no output was named" : "");
  if (summary.deviation) {
    lines += fmt::format("check passed: {}\n", to_string(*summary.deviation));
  } else if (arguments.checks) {
    lines += "check: there was nothing to compare\n";
  }
  return lines;
}

}  // namespace

void print_summary(Runtime& runtime, const Arguments& arguments, const Job& job,
                   const Summary& summary) {
  const std::vector ranks =
      arguments.processor == opencl::Processor::cpu
          ? std::vector<opencl::RankDevices>(summary.report.nodes.front().firings.size())
          : opencl::list_devices(runtime);
  if (runtime.rank() != 0) {
    return;
  }
  flags::print_remarks("tagflow-flow", summary.facts.remarks);
  flags::print_remarks("tagflow-flow", summary.facts.output_remarks);
  const Models nodes = std::visit([](const auto& work) { return models_in(work); }, job.work);
  const bool may_use_cpu = arguments.processor == opencl::Processor::automatic;
  const std::string text = device_lines(summary.report, nodes, ranks, may_use_cpu) +
                           result_lines(arguments, job, summary);
  if (std::ranges::any_of(summary.written, flags::is_standard_output, &NamedFile::path)) {
    fmt::print(stderr, "{}", text);
  } else {
    flags::write_text("-", text);
  }
}

}  // namespace tagflow::flow_app
