#pragma once

#include <tagflow/skeletons/opencl/cpu_launch.hpp>
#include <tagflow/skeletons/opencl/device_info.hpp>
#include <tagflow/skeletons/opencl/element.hpp>
#include <tagflow/skeletons/opencl/formula.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tagflow::opencl {

/// One number or many, which are converted to the type of the parameter that takes them.
struct Constant {
  std::string name;
  std::vector<double> values{};
};

struct InputPort {
  std::string name;
  ElementType type = ElementType::float32;
};

struct OutputPort {
  std::string name;
  ElementType type = ElementType::float32;
  /// Its width, height and depth, from those of the inputs and the earlier outputs. By default the
  /// shape of the input that it is swapped with, or else of the first input.
  std::vector<Formula> shape{};
  /// What each element is set to before an item's first launch. Without it, an element that no
  /// launch ever writes is 0, and one that is written only for some items is unspecified for
  /// others.
  std::optional<double> initial{};
};

/// One call of a kernel, for a range of work-items.
struct Launch {
  /// By default the source's only kernel, or else the one with the model's name.
  std::string kernel{};
  /// Up to three extents; by default the shape of the first output. If one is 0, there is no call.
  /// Extents that fall with `iteration` remap a shrinking problem.
  std::vector<Formula> work{};
  /// The extents of a work-group; by default the driver chooses. `work` is rounded up to whole
  /// ones, so the kernel must then test its bounds.
  std::vector<Formula> work_group{};
};

/// After each iteration, the output becomes the input, with no copy.
struct Swap {
  std::string output;
  std::string input;
};

/// What makes a device fit. A port of doubles needs cl_khr_fp64 without being told.
struct DeviceNeeds {
  std::optional<DeviceKind> kind{};
  std::vector<std::string> extensions{};
  std::uint64_t memory_bytes = 0;
};

/// Which of a flow-model's bodies may run.
enum class Processor : std::uint8_t {
  /// Whichever it has. If both, then for each item the one that is expected to be done first.
  automatic,
  opencl,
  cpu,
};

/// OpenCL kernels with their constants and ports: a pure function from arrays to arrays, which
/// `flow` makes a skeleton of.
///
/// A kernel's parameters are matched by name, and it may leave out any. A pointer is a port or a
/// constant, and must be to const unless it is an output or scratch. A number is a constant or any
/// variable of a Formula.
struct FlowModel {
  /// That of its node.
  std::string name;
  /// In OpenCL C.
  std::string source{};
  std::vector<Constant> constants{};
  std::vector<InputPort> inputs{};
  std::vector<OutputPort> outputs{};
  /// Like outputs, but they go nowhere.
  std::vector<OutputPort> scratch{};
  /// Those of one iteration, in order. By default one, with all its defaults.
  std::vector<Launch> launches{};
  /// Outputs and scratch keep their elements from one to the next, unless they are swapped.
  Formula iterations = 1;
  std::vector<Swap> swaps{};
  DeviceNeeds needs{};
  /// Empty if it has only a device body.
  CpuBody cpu{};
  Processor processor = Processor::automatic;
};

/// Whether `device` has all that `model` needs.
bool fits(const DeviceInfo& device, const FlowModel& model);

}  // namespace tagflow::opencl
