if(NOT TARGET tagflow-mjpeg)
  tagflow_skip(tagflow-bench tagflow-mjpeg)
  return()
endif()

find_package(CLI11 REQUIRED)

tagflow_add_app(
  tagflow-bench
  balance/balance_bench.cpp
  balance/scale_bench.cpp
  main.cpp
  process.cpp
  race.cpp
  mjpeg/clips.cpp
  mjpeg/mpi_peer.cpp
  mjpeg/size_bench.cpp
  mjpeg/speed_bench.cpp
  mjpeg/threads_peer.cpp)
target_include_directories(tagflow-bench PRIVATE ..)
target_link_libraries(tagflow-bench PRIVATE tagflow_internals tagflow_mjpeg_kernels CLI11::CLI11 fmt::fmt)
add_dependencies(tagflow-bench tagflow-mjpeg)
