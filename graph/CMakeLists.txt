find_package(cereal REQUIRED)
find_package(fmt REQUIRED)

tagflow_add_library(
  graph
  src/archive.cpp
  src/buffer.cpp
  src/buffer_block.cpp)
target_link_libraries(tagflow_graph PUBLIC cereal::cereal PRIVATE fmt::fmt)

# A fused multiply-add rounds differently, so a result could depend on how a loop was compiled.
target_compile_options(tagflow_graph PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
