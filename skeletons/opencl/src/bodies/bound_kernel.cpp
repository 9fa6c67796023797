#include "bodies/bound_kernel.hpp"

#include <boost/algorithm/string/split.hpp>

#include <algorithm>
#include <bit>
#include <utility>

#include "model/names.hpp"
#include "model/numbers.hpp"
#include "model/refusal.hpp"
#include "model/source_text.hpp"

namespace tagflow::opencl::detail {
namespace {

using Passing = Parameter::Passing;

/// By default the one with the model's name, or else the only one.
cl::Kernel find_kernel(const cl::Program& program, const std::string& named,
                       const std::string& model_name) {
  const std::string all = program.getInfo<CL_PROGRAM_KERNEL_NAMES>();
  if (all.empty()) {
    refuse("its source has no kernel");
  }
  std::vector<std::string> names;
  boost::split(names, all, [](char letter) { return letter == ';'; });
  if (named.empty() && names.size() == 1) {
    return {program, all.c_str()};
  }
  const std::string& wanted = named.empty() ? model_name : named;
  const auto found = std::ranges::find(names, wanted, name_as_written);
  if (found == names.end()) {
    refuse("its source has no kernel \"{}\"; launch one of {}", wanted, fmt::join(names, ", "));
  }
  return {program, found->c_str()};
}

cl::NDRange to_range(const Shape& shape, std::size_t dimensions) {
  if (dimensions == 1) {
    return {shape.width};
  }
  return dimensions == 2 ? cl::NDRange(shape.width, shape.height)
                         : cl::NDRange(shape.width, shape.height, shape.depth);
}

std::size_t dimensions_of(const Shape& shape) {
  if (shape.depth != 1) {
    return 3;
  }
  return shape.height != 1 ? 2 : 1;
}

Shape required_group_of(const cl::Kernel& kernel, const Device& device) {
  const auto extents = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device.handle());
  return {extents[0], extents[1], extents[2]};
}

Shape in_whole_groups(const Shape& work, const Shape& group) {
  const auto round_up = [](std::size_t extent, std::size_t step) {
    return (extent + step - 1) / step * step;
  };
  return {round_up(work.width, group.width), round_up(work.height, group.height),
          round_up(work.depth, group.depth)};
}

}  // namespace

BoundKernel::BoundKernel(const Blueprint& blueprint, const LaunchPlan& plan,
                         const cl::Program& program, Device& device, cl::CommandQueue queue)
    : plan_(plan),
      device_(device),
      queue_(std::move(queue)),
      kernel_(find_kernel(program, plan.kernel, blueprint.model().name)),
      name_(name_as_written(kernel_.getInfo<CL_KERNEL_FUNCTION_NAME>())),
      largest_group_(kernel_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.handle())),
      required_group_(required_group_of(kernel_, device)),
      constant_memory_bytes_(device.handle().getInfo<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>()),
      has_one_dimension_(has_one_dimension(blueprint.model().source)) {
  about("kernel", name_, [&] {
    check_local_memory();
    for (cl_uint number = 0; const Parameter& parameter : parameters_of(kernel_)) {
      bind(number++, parameter, blueprint);
    }
  });
}

void BoundKernel::bind(cl_uint number, const Parameter& parameter, const Blueprint& blueprint) {
  const FlowModel& model = blueprint.model();
  const std::string& name = parameter.name;
  if (const auto input = find_named(model.inputs, name)) {
    if (parameter.passing == Passing::pointer) {
      refuse("input \"{}\" must be a pointer to const, as other nodes may read it too", name);
    }
    bind_array(number, parameter, *input, model.inputs[*input].type);
  } else if (const auto product = find_named(blueprint.products(), name)) {
    if (*product == 0 && parameter.lanes > 1 && plan_.work.dimensions() == 0) {
      refuse(R"("{0}" points to vectors, so the launch needs its work, such as "{0}_size / {1}")",
             name, std::bit_ceil(parameter.lanes));
    }
    bind_array(number, parameter, model.inputs.size() + *product,
               blueprint.products()[*product].type);
  } else if (const auto constant = find_named(model.constants, name)) {
    bind_constant(number, parameter, model.constants[*constant]);
  } else if (const auto place = blueprint.variables().find(name)) {
    if (parameter.passing != Passing::value || parameter.lanes != 1) {
      refuse("parameter \"{}\" must be one number", name);
    }
    variable_arguments_.push_back({number, *place, parameter});
  } else {
    refuse(
        "parameter \"{}\" matches nothing; the inputs are {}, the outputs {} and the constants {}; "
        "a port's width is its name with _width",
        name, list_names(model.inputs), list_names(blueprint.products()),
        list_names(model.constants));
  }
}

void BoundKernel::bind_array(cl_uint number, const Parameter& parameter, std::size_t array,
                             ElementType type) {
  if (parameter.passing == Passing::value) {
    refuse("parameter \"{}\" is a port, and so must be a pointer", parameter.name);
  }
  if (parameter.type != type) {
    refuse("port \"{}\" holds {}, but the parameter points to {}", parameter.name, to_string(type),
           to_string(parameter.type));
  }
  array_arguments_.push_back({number, array, parameter});
}

void BoundKernel::bind_constant(cl_uint number, const Parameter& parameter,
                                const Constant& constant) {
  if (parameter.passing == Passing::pointer) {
    refuse("constant \"{}\" must be a pointer to const", constant.name);
  }
  std::vector<double> values = constant.values;
  if (parameter.passing == Passing::value) {
    if (values.size() != parameter.lanes) {
      refuse("constant \"{}\" has {} values, but the parameter takes {}", constant.name,
             values.size(), parameter.lanes);
    }
    // A vector of 3 has the shape of one of 4.
    values.resize(std::bit_ceil(values.size()));
  }
  Buffer elements = to_elements(values, parameter.type, constant.name);
  if (parameter.passing == Passing::value) {
    kernel_.setArg(number, elements.size(), elements.view().data());
    return;
  }
  check_buffer_limit(device_, elements.size(), constant.name);
  constant_buffers_.emplace_back(device_.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                 elements.size(), elements.edit().data());
  check_constant_memory(parameter, constant_buffers_.back());
  kernel_.setArg(number, constant_buffers_.back());
}

/// Some drivers end the process instead.
void BoundKernel::check_local_memory() const {
  const cl_ulong needed = kernel_.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device_.handle());
  if (const cl_ulong limit = device_.handle().getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(); needed > limit) {
    refuse("it needs {} bytes of local memory, but {} has {}", needed, device_.info().name, limit);
  }
}

void BoundKernel::check_constant_memory(const Parameter& parameter,
                                        const cl::Buffer& buffer) const {
  if (parameter.is_in_constant_memory && buffer.getInfo<CL_MEM_SIZE>() > constant_memory_bytes_) {
    refuse(R"("{}" is over the {} bytes of constant memory on {}; make it "global const")",
           parameter.name, constant_memory_bytes_, device_.info().name);
  }
}

BoundKernel::Range BoundKernel::range_for(const Measures& measures) const {
  const bool is_given = plan_.work.dimensions() > 0;
  const Shape work = is_given ? plan_.work.shape(measures.values) : measures.shapes.front();
  const bool is_required = plan_.group.dimensions() == 0 && element_count(required_group_) > 0;
  const Shape group = is_required ? required_group_ : plan_.group.shape(measures.values);
  if (element_count(work) == 0) {
    return {work, group, 0, false};
  }
  if (!is_given && has_one_dimension_ && dimensions_of(work) > 1) {
    refuse(
        "it would do only the first row of {}, as it asks only for get_global_id(0); for all "
        "elements in one dimension, let its work be a port's _size",
        to_string(work));
  }
  if (element_count(group) == 0 || element_count(group) > largest_group_) {
    refuse("its work-group is {}, but on {} one has 1 to {} work-items", to_string(group),
           device_.info().name, largest_group_);
  }
  return {in_whole_groups(work, group), group,
          std::max({plan_.work.dimensions(), plan_.group.dimensions(), dimensions_of(work),
                    dimensions_of(group)}),
          is_required || plan_.group.dimensions() > 0};
}

void BoundKernel::set_arguments(std::span<const DeviceMemory> arrays,
                                const VariableValues& values) {
  for (const auto& [number, array, parameter] : array_arguments_) {
    check_constant_memory(parameter, *arrays[array]);
    kernel_.setArg(number, *arrays[array]);
  }
  for (const auto& [number, place, parameter] : variable_arguments_) {
    const Buffer element =
        repeated(static_cast<double>(values[place]), 1, parameter.type, parameter.name);
    kernel_.setArg(number, element.size(), element.view().data());
  }
}

cl::Event BoundKernel::launch(std::span<const DeviceMemory> arrays, const Measures& measures,
                              const std::vector<cl::Event>& after, Commands& commands) {
  return about("kernel", name_, [&] {
    const Range range = range_for(measures);
    if (range.dimensions == 0) {
      return cl::Event();
    }
    const cl::NDRange group =
        range.has_group ? to_range(range.group, range.dimensions) : cl::NullRange;
    const std::scoped_lock lock(mutex_);
    set_arguments(arrays, measures.values);
    const Commands::Purpose purpose{device_, DeviceAction::launch, name_,
                                    element_count(range.work)};
    return commands.add(purpose, [&](cl::Event* event) {
      queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, to_range(range.work, range.dimensions),
                                  group, &after, event);
    });
  });
}

}  // namespace tagflow::opencl::detail
