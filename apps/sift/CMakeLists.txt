find_package(hwy QUIET)
if(NOT TARGET tagflow::media OR NOT TARGET tagflow_flags OR NOT hwy_FOUND)
  tagflow_skip(tagflow-sift "tagflow::media, CLI11 and Highway")
  return()
endif()

# Highway has these include themselves, once for each instruction set.
set(vector_sources detection/descriptor.cpp detection/extrema.cpp detection/filters.cpp
                   detection/orientation.cpp matching/neighbours.cpp)
set_source_files_properties(${vector_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The sequential functions, which the program, its tests and its benchmark share.
add_library(
  tagflow_sift_kernels STATIC
  ${vector_sources}
  detection/description.cpp
  detection/feature.cpp
  detection/octave.cpp
  detection/plane.cpp
  detection/pyramid.cpp
  detection/refinement.cpp
  detection/tile.cpp
  files/drawing.cpp
  files/input.cpp
  files/output.cpp
  files/text.cpp
  matching/homography.cpp
  matching/ransac.cpp)
tagflow_set_compile_options(tagflow_sift_kernels)
target_include_directories(tagflow_sift_kernels PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(tagflow_sift_kernels PUBLIC tagflow_sketch
                      PRIVATE tagflow_file_flags hwy::hwy fmt::fmt)

tagflow_add_app(tagflow-sift arguments.cpp detect.cpp main.cpp match.cpp)
target_link_libraries(tagflow-sift PRIVATE tagflow_file_flags tagflow_sift_kernels fmt::fmt)
