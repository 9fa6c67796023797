# The front ends. Their target, tagflow::tagflow, is the one that users link.
tagflow_add_library(
  tagflow
  src/fields/choices.cpp
  src/fields/declaration.cpp
  src/fields/field.cpp
  src/fields/harvester.cpp
  src/fields/raw_array.cpp
  src/fields/reader.cpp
  src/fields/sweep_driver.cpp
  src/fields/system.cpp
  src/filters/compiling/balance.cpp
  src/filters/compiling/counting.cpp
  src/filters/compiling/filter_description.cpp
  src/filters/compiling/flow.cpp
  src/filters/compiling/geometry.cpp
  src/filters/compiling/network.cpp
  src/filters/compiling/partition.cpp
  src/filters/compiling/savability.cpp
  src/filters/compiling/segment.cpp
  src/filters/compiling/steady_state.cpp
  src/filters/compiling/teleports.cpp
  src/filters/compiling/wiring.cpp
  src/filters/nodes/block_kernels.cpp
  src/filters/nodes/boundary_kernels.cpp
  src/filters/nodes/cut_kernel.cpp
  src/filters/nodes/fission.cpp
  src/filters/nodes/lowering.cpp
  src/filters/nodes/serial_kernel.cpp
  src/filters/nodes/tokens.cpp
  src/filters/raw_files.cpp
  src/filters/running/block_runner.cpp
  src/filters/running/feeding.cpp
  src/filters/running/forwarding.cpp
  src/filters/running/mail.cpp
  src/filters/running/raw_items.cpp
  src/filters/running/runner.cpp
  src/filters/running/running_filter.cpp
  src/filters/running/saving.cpp
  src/filters/running/tape.cpp
  src/filters/running/transposition.cpp
  src/filters/running/width.cpp)
set_target_properties(tagflow_tagflow PROPERTIES OUTPUT_NAME tagflow_skeletons)
target_include_directories(tagflow_tagflow PRIVATE src)
target_link_libraries(tagflow_tagflow PUBLIC tagflow::interpreter PRIVATE fmt::fmt)
