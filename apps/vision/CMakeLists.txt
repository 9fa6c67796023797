find_package(hwy QUIET)
if(NOT TARGET tagflow::media OR NOT TARGET tagflow_flags OR NOT hwy_FOUND)
  tagflow_skip(tagflow-vision "tagflow::media, CLI11 and Highway")
  return()
endif()

# Highway has these include themselves, once for each instruction set.
set(vector_sources operators/convolutions.cpp operators/order_statistics.cpp operators/points.cpp
                   regions/runs.cpp)
set_source_files_properties(${vector_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The sequential functions, which the program, its tests and its benchmark share.
add_library(
  tagflow_vision_kernels STATIC
  ${vector_sources}
  lanes/fitting.cpp
  lanes/follower.cpp
  lanes/search.cpp
  operators/chain.cpp
  operators/histogram.cpp
  operators/operator.cpp
  operators/padding.cpp
  operators/parsing.cpp
  operators/tiles.cpp
  regions/components.cpp
  regions/quadtree.cpp
  regions/segments.cpp
  tracking/association.cpp
  tracking/background.cpp
  tracking/sighting.cpp
  tracking/thumbnail.cpp
  tracking/track.cpp
  tracking/tracker.cpp)
tagflow_set_compile_options(tagflow_vision_kernels)
target_link_libraries(tagflow_vision_kernels PUBLIC tagflow_sketch PRIVATE hwy::hwy fmt::fmt)

tagflow_add_app(tagflow-vision arguments.cpp commands.cpp files/annotation.cpp files/json_lines.cpp
                files/sinks.cpp main.cpp)
target_link_libraries(tagflow-vision PRIVATE tagflow_file_flags tagflow_vision_kernels fmt::fmt
                                             nlohmann_json::nlohmann_json)
