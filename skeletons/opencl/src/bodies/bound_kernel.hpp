#pragma once

#include <cstddef>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "arrays/memory_pool.hpp"
#include "device/commands.hpp"
#include "device/parameters.hpp"
#include "model/blueprint.hpp"

namespace tagflow::opencl::detail {

/// The kernel of one launch, with each parameter matched to a port, a constant or a variable.
/// Thread-safe.
class BoundKernel {
 public:
  /// Throws std::runtime_error if the kernel is missing, or a parameter matches nothing.
  BoundKernel(const Blueprint& blueprint, const LaunchPlan& plan, const cl::Program& program,
              Device& device, cl::CommandQueue queue);

  /// Enqueues it, and returns its event, which is null if there is no work. `arrays` are numbered
  /// as for Variables.
  cl::Event launch(std::span<const DeviceMemory> arrays, const Measures& measures,
                   const std::vector<cl::Event>& after, Commands& commands);

 private:
  struct ArrayArgument {
    cl_uint number;
    std::size_t array;
    Parameter parameter;
  };

  struct VariableArgument {
    cl_uint number;
    std::size_t place;
    Parameter parameter;
  };

  struct Range {
    Shape work;
    Shape group;
    std::size_t dimensions;
    bool has_group;
  };

  void bind(cl_uint number, const Parameter& parameter, const Blueprint& blueprint);
  void bind_array(cl_uint number, const Parameter& parameter, std::size_t array, ElementType type);
  void bind_constant(cl_uint number, const Parameter& parameter, const Constant& constant);
  void check_local_memory() const;
  void check_constant_memory(const Parameter& parameter, const cl::Buffer& buffer) const;
  Range range_for(const Measures& measures) const;
  void set_arguments(std::span<const DeviceMemory> arrays, const VariableValues& values);

  const LaunchPlan& plan_;
  Device& device_;
  cl::CommandQueue queue_;
  cl::Kernel kernel_;
  std::string name_;
  std::size_t largest_group_;
  /// If the source prescribes one, and else empty.
  Shape required_group_;
  std::size_t constant_memory_bytes_;
  bool has_one_dimension_;
  std::vector<ArrayArgument> array_arguments_;
  std::vector<VariableArgument> variable_arguments_;
  std::vector<cl::Buffer> constant_buffers_;
  /// A kernel's arguments are its state, until it has been enqueued.
  std::mutex mutex_;
};

}  // namespace tagflow::opencl::detail
