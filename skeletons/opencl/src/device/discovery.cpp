#include "device/discovery.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/utsname.h>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <iterator>
#include <map>
#include <sstream>
#include <utility>

#include "device/device.hpp"
#include "device/fitness.hpp"
#include "device/signal_keeper.hpp"

namespace tagflow::opencl::detail {
namespace {

constexpr const char* selection_variable = "TAGFLOW_OPENCL_DEVICE";

DeviceKind kind_of(const cl::Device& device) {
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  if ((type & CL_DEVICE_TYPE_GPU) != 0) {
    return DeviceKind::gpu;
  }
  return (type & CL_DEVICE_TYPE_CPU) != 0 ? DeviceKind::cpu : DeviceKind::accelerator;
}

DeviceInfo info_of(const cl::Device& device, const cl::Platform& platform) {
  std::istringstream extensions(device.getInfo<CL_DEVICE_EXTENSIONS>());
  return {.name = boost::trim_copy(device.getInfo<CL_DEVICE_NAME>()),
          .platform = platform.getInfo<CL_PLATFORM_NAME>(),
          .version = device.getInfo<CL_DEVICE_VERSION>(),
          .kind = kind_of(device),
          .compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
          .memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
          .largest_buffer_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
          .extensions = {std::istream_iterator<std::string>(extensions), {}}};
}

bool can_build_kernels(const cl::Device& device) {
  const std::string version = device.getInfo<CL_DEVICE_VERSION>();
  return device.getInfo<CL_DEVICE_AVAILABLE>() == CL_TRUE &&
         device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_TRUE && version >= "OpenCL 1.2";
}

class Inventory {
 public:
  /// It is never destroyed: arrays may outlive `main`, and drivers are unloaded in any order.
  static Inventory& instance() {
    static Inventory& inventory = *new Inventory();
    return inventory;
  }

  DeviceChoice all() {
    DeviceChoice choice{.problem = devices_.empty() ? problem_ : ""};
    for (Device& device : devices_) {
      choice.devices.push_back(&device);
    }
    return choice;
  }

 private:
  Inventory() {
    const SignalKeeper handlers;
    cl_uint count = 0;
    if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0) {
      problem_ =
          "there is no OpenCL platform; install a GPU's driver, or pocl-opencl-icd for the CPU";
      return;
    }
    std::vector<cl::Platform> platforms;
    calling_opencl([&platforms] { cl::Platform::get(&platforms); });
    std::ranges::for_each(platforms, [this](const cl::Platform& one) { add_devices_of(one); });
  }

  /// One broken driver must not hide the devices of another.
  void add_devices_of(const cl::Platform& platform) {
    try {
      std::vector<cl::Device> found;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &found);
      for (const cl::Device& device : found) {
        if (can_build_kernels(device)) {
          devices_.emplace_back(device, info_of(device, platform));
        }
      }
    } catch (const cl::Error& error) {
      problem_ = "no OpenCL platform has a usable device: " + describe(error);
    }
  }

  std::deque<Device> devices_;
  std::string problem_ = "no OpenCL platform has a device of version 1.2 or later";
};

/// Drops the devices for which `find_lack` gives a reason.
void narrow(DeviceChoice& choice, const std::string& verdict,
            const std::function<std::string(const DeviceInfo&)>& find_lack) {
  std::vector<std::string> lacks;
  std::erase_if(choice.devices, [&](const Device* device) {
    const std::string lack = find_lack(device->info());
    if (!lack.empty()) {
      lacks.push_back(fmt::format("\"{}\" {}", device->info().name, lack));
    }
    return !lack.empty();
  });
  if (choice.devices.empty() && !lacks.empty()) {
    choice.problem = fmt::format("{}: {}", verdict, fmt::join(lacks, ", and "));
  }
}

void select(DeviceChoice& choice, const std::string& selection) {
  const std::optional<DeviceKind> kind = device_kind_named(selection);
  narrow(choice, fmt::format("{}={} matches no device", selection_variable, selection),
         [&](const DeviceInfo& info) {
           const bool matches = kind ? info.kind == kind : boost::icontains(info.name, selection);
           return matches ? "" : fmt::format("is of the kind {}", to_string(info.kind));
         });
}

/// Ranks that share a host thus take its GPUs in turn.
void put_best_first(std::vector<Device*>& devices, int place_on_host) {
  std::map<std::pair<DeviceKind, bool>, std::vector<Device*>> classes;
  for (Device* device : std::exchange(devices, {})) {
    classes[{device->info().kind, device->shares_host_memory()}].push_back(device);
  }
  for (const auto& [kind, equals] : classes) {
    const auto first = equals.begin() + (place_on_host % std::ssize(equals));
    std::ranges::rotate_copy(equals, first, std::back_inserter(devices));
  }
}

}  // namespace

DeviceChoice usable_devices(int place_on_host) {
  const char* variable = std::getenv(selection_variable);
  const std::string selection = variable != nullptr ? variable : "";
  if (selection == "none") {
    return {.problem = fmt::format("{}=none rules out every OpenCL device", selection_variable)};
  }
  DeviceChoice choice = Inventory::instance().all();
  select(choice, selection);
  put_best_first(choice.devices, place_on_host);
  return choice;
}

DeviceChoice fitting_devices(int place_on_host, const FlowModel& model) {
  DeviceChoice choice = usable_devices(place_on_host);
  narrow(choice, "no OpenCL device fits it",
         [&model](const DeviceInfo& info) { return lack_of(info, model); });
  return choice;
}

RankDevices report_devices(int place_on_host) {
  utsname system{};
  uname(&system);
  const DeviceChoice choice = usable_devices(place_on_host);
  RankDevices report{.host = system.nodename, .problem = choice.problem};
  for (const Device* device : choice.devices) {
    report.devices.push_back(device->info());
  }
  return report;
}

}  // namespace tagflow::opencl::detail
