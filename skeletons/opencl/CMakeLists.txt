find_package(OpenCL 1.2 QUIET)
# Only the headers of these two are used, and only in the sources.
find_path(TAGFLOW_OPENCL_HPP_HEADERS CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS})
find_path(TAGFLOW_TOML_HEADERS toml++/toml.h)
if(NOT OpenCL_FOUND OR NOT TAGFLOW_OPENCL_HPP_HEADERS OR NOT TAGFLOW_TOML_HEADERS)
  tagflow_skip(tagflow::opencl "an OpenCL loader, its C++ headers, and toml++")
  return()
endif()

tagflow_add_library(
  opencl
  src/arrays/any_array.cpp
  src/arrays/host_arrays.cpp
  src/arrays/memory_pool.cpp
  src/arrays/storage.cpp
  src/bodies/arbiter.cpp
  src/bodies/bound_kernel.cpp
  src/bodies/cpu_body.cpp
  src/bodies/device_body.cpp
  src/device/api.cpp
  src/device/commands.cpp
  src/device/device.cpp
  src/device/device_kind.cpp
  src/device/discovery.cpp
  src/device/fitness.cpp
  src/device/parameters.cpp
  src/files/entry.cpp
  src/files/flow_file.cpp
  src/files/model_table.cpp
  src/files/texts.cpp
  src/model/blueprint.cpp
  src/model/element.cpp
  src/model/expression.cpp
  src/model/numbers.cpp
  src/model/shape.cpp
  src/model/signature.cpp
  src/model/source_text.cpp
  src/model/variables.cpp
  src/model/wiring.cpp
  src/modules/opencl.cpp
  src/nodes/model_lowering.cpp
  src/nodes/model_runner.cpp
  src/nodes/pipeline_kernels.cpp
  src/nodes/pipeline_lowering.cpp
  src/nodes/seed.cpp)
target_include_directories(tagflow_opencl PRIVATE src)
target_include_directories(tagflow_opencl SYSTEM PRIVATE ${TAGFLOW_OPENCL_HPP_HEADERS}
                                                         ${TAGFLOW_TOML_HEADERS})
target_link_libraries(tagflow_opencl PUBLIC tagflow::tagflow PRIVATE Boost::headers fmt::fmt
                                                                     OpenCL::OpenCL)
