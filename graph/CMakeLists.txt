tagflow_add_library(
  graph
  src/archive.cpp
  src/arrays/check.cpp
  src/arrays/piece.cpp
  src/arrays/reach.cpp
  src/arrays/region.cpp
  src/arrays/shapes.cpp
  src/arrays/spreads.cpp
  src/buffer.cpp
  src/buffer_block.cpp
  src/dot.cpp
  src/error.cpp
  src/files/file_position.cpp
  src/files/open_file.cpp
  src/files/output_file.cpp
  src/files/read.cpp
  src/fingerprint.cpp
  src/firing.cpp
  src/graph.cpp
  src/loan_ends.cpp
  src/offloaded_work.cpp
  src/pins.cpp
  src/placement.cpp
  src/pooled.cpp
  src/tag.cpp
  src/timing.cpp
  src/validation/edges.cpp
  src/validation/scopes.cpp
  src/validation/streams.cpp
  src/validation/structure.cpp
  src/validation/systems.cpp
  src/validation/timing.cpp
  src/value_type.cpp)
target_include_directories(tagflow_graph PRIVATE src)
target_link_libraries(tagflow_graph PUBLIC cereal::cereal PRIVATE Boost::headers fmt::fmt)

# A fused multiply-add rounds differently, so a result could depend on how a loop was compiled.
target_compile_options(tagflow_graph PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
