#include "device/parameters.hpp"

#include <boost/algorithm/string/erase.hpp>

#include <string_view>

#include "model/refusal.hpp"

namespace tagflow::opencl::detail {
namespace {

Parameter::Passing passing_of(const cl::Kernel& kernel, cl_uint number, const std::string& name) {
  const auto space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(number);
  if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
    refuse("parameter \"{}\" is local memory; declare that inside the kernel", name);
  }
  if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
    return Parameter::Passing::value;
  }
  const bool is_const =
      space == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
      (kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(number) & CL_KERNEL_ARG_TYPE_CONST) != 0;
  return is_const ? Parameter::Passing::pointer_to_const : Parameter::Passing::pointer;
}

Parameter parameter_of(const cl::Kernel& kernel, cl_uint number) {
  const std::string name = name_as_written(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(number));
  const std::string spelling =
      boost::erase_all_copy(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(number), "*");
  const std::size_t digits = spelling.find_last_not_of("0123456789") + 1;
  const std::optional<ElementType> type = element_type_named(spelling.substr(0, digits));
  const std::string lanes = spelling.substr(digits);
  if (!type || (lanes.size() > 1 && lanes != "16")) {
    refuse(
        "parameter \"{}\" has the type {}; it must be one of OpenCL's own numbers or vectors, "
        "spelt out or through a #define",
        name, spelling);
  }
  return {
      name, passing_of(kernel, number, name), *type, lanes.empty() ? 1 : std::stoul(lanes),
      kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(number) == CL_KERNEL_ARG_ADDRESS_CONSTANT};
}

}  // namespace

std::string name_as_written(const std::string& name) {
  constexpr std::string_view prefix = "_cl_";
  return name.starts_with(prefix) ? name.substr(prefix.size()) : name;
}

std::vector<Parameter> parameters_of(const cl::Kernel& kernel) {
  std::vector<Parameter> parameters(kernel.getInfo<CL_KERNEL_NUM_ARGS>());
  for (cl_uint number = 0; Parameter & parameter : parameters) {
    parameter = parameter_of(kernel, number++);
  }
  return parameters;
}

}  // namespace tagflow::opencl::detail
