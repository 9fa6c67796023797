tagflow_add_suite(
  filters
  SOURCES checkpoint_test.cpp file_test.cpp items_test.cpp lanes_test.cpp limit_test.cpp
  LIBRARIES tagflow::tagflow tagflow_internals)
target_include_directories(test-filters PRIVATE ${PROJECT_SOURCE_DIR}/skeletons/src)
# A SIMD filter must give the same bits however hard the compiler tries.
set_source_files_properties(lanes_test.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
