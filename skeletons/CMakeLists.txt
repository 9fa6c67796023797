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
  src/fields/system.cpp)
set_target_properties(tagflow_tagflow PROPERTIES OUTPUT_NAME tagflow_skeletons)
target_include_directories(tagflow_tagflow PRIVATE src)
target_link_libraries(tagflow_tagflow PUBLIC tagflow::interpreter PRIVATE fmt::fmt)
