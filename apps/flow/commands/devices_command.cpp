#include <fmt/core.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/skeletons/modules/opencl.hpp>

#include <algorithm>
#include <string>

#include "flags/text_output.hpp"
#include "flow/commands/commands.hpp"

namespace tagflow::flow_app {
namespace {

std::string listing_of(std::size_t number, const opencl::RankDevices& rank) {
  std::string text = fmt::format("rank {} on {}\n", number, rank.host);
  if (rank.devices.empty()) {
    text += fmt::format("  none: {}\n", rank.problem);
  }
  for (const opencl::DeviceInfo& device : rank.devices) {
    text += fmt::format("  {}: {}\n    {}, {}\n", to_string(device.kind), device.name,
                        device.platform, device.version);
    text += fmt::format("    {} compute units, {} MiB of memory, {} MiB in one array\n",
                        device.compute_units, device.memory_bytes >> 20,
                        device.largest_buffer_bytes >> 20);
  }
  return text;
}

}  // namespace

void run_devices(Runtime& runtime, const Arguments& /*arguments*/) {
  const std::vector<opencl::RankDevices> ranks = opencl::list_devices(runtime);
  std::string text;
  for (std::size_t number = 0; number < ranks.size(); ++number) {
    text += listing_of(number, ranks[number]);
  }
  if (runtime.rank() == 0) {
    flags::write_text("-", text);
  }
  if (std::ranges::all_of(ranks, [](const auto& rank) { return rank.devices.empty(); })) {
    throw Error("no rank has a device: " + ranks.front().problem);
  }
}

}  // namespace tagflow::flow_app
