find_package(hwy QUIET)
if(NOT TARGET tagflow::opencl OR NOT hwy_FOUND)
  tagflow_skip("the models of tagflow-flow" "tagflow::opencl and Highway")
  return()
endif()

# Highway has this include itself, once for each instruction set.
set_source_files_properties(vector_loops.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The flow-models, which tagflow-flow, its tests and its benchmark share.
add_library(tagflow_flow_models STATIC blend.cpp filter_design.cpp fir.cpp iir.cpp lu.cpp
                                       vector_loops.cpp wavelet.cpp)
tagflow_set_compile_options(tagflow_flow_models)
target_include_directories(tagflow_flow_models PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/../..)
target_link_libraries(tagflow_flow_models PUBLIC tagflow::opencl PRIVATE hwy::hwy fmt::fmt)
