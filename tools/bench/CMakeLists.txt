# The tests of the filter graphs use these too, as their reference and their input.
add_library(tagflow_dsp_loops STATIC dsp/made_signals.cpp dsp/plain_loops.cpp)
tagflow_set_compile_options(tagflow_dsp_loops)
target_include_directories(tagflow_dsp_loops PUBLIC ..)
target_link_libraries(tagflow_dsp_loops PUBLIC tagflow_dsp_graphs)

if(NOT TARGET tagflow-mjpeg OR NOT TARGET tagflow-vision OR NOT TARGET tagflow-command)
  tagflow_skip(tagflow-bench "the apps and the tagflow command")
  return()
endif()

find_package(CLI11 REQUIRED)

tagflow_add_app(
  tagflow-bench
  balance/balance_bench.cpp
  balance/scale_bench.cpp
  clips.cpp
  dsp/call_bench.cpp
  dsp/graph_bench.cpp
  dsp/programs.cpp
  dsp/subjects.cpp
  fields/blocks_peer.cpp
  fields/fields_bench.cpp
  main.cpp
  mjpeg/checkpoint_bench.cpp
  mjpeg/mpi_peer.cpp
  mjpeg/size_bench.cpp
  mjpeg/speed_bench.cpp
  mjpeg/threads_peer.cpp
  on_ranks.cpp
  overhead/entrant.cpp
  overhead/flat_bench.cpp
  overhead/mpi_peers.cpp
  overhead/rank_benches.cpp
  overhead/stencil_bench.cpp
  overhead/tagflow_entrant.cpp
  overhead/thread_benches.cpp
  process.cpp
  race.cpp
  realtime/live_bench.cpp
  realtime/share_bench.cpp
  referee.cpp
  sheet.cpp
  sift/sift_bench.cpp
  sift/subject.cpp
  trace/predict_bench.cpp
  trace/subjects.cpp
  trace/trace_bench.cpp
  vision/subjects.cpp
  vision/vision_bench.cpp)
target_include_directories(tagflow-bench PRIVATE ..)
target_link_libraries(
  tagflow-bench PRIVATE tagflow_dsp_loops tagflow_internals tagflow_mjpeg_kernels
                        tagflow_sift_kernels tagflow_system tagflow_vision_kernels
                        CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(tagflow-bench mjpeg-blocks tagflow-command tagflow-mjpeg tagflow-sift)

foreach(program ages blur)
  tagflow_add_kernel_program(bench-${program} fields/${program}.p2g)
  tagflow_set_compile_options(bench-${program})
  add_dependencies(tagflow-bench bench-${program})
endforeach()

if(TARGET tagflow_flow_models)
  find_package(OpenCL REQUIRED)
  target_sources(tagflow-bench PRIVATE flow/flow_bench.cpp flow/host_programs.cpp)
  target_compile_definitions(tagflow-bench PRIVATE TAGFLOW_BENCH_FLOW)
  target_include_directories(tagflow-bench SYSTEM PRIVATE ${TAGFLOW_OPENCL_HPP_HEADERS})
  target_link_libraries(tagflow-bench PRIVATE tagflow_flow_models OpenCL::OpenCL)
endif()

# Lets a peer take part if its library has been found.
function(tagflow_add_peer name library)
  if(TARGET ${library})
    string(TOUPPER ${name} capitals)
    target_sources(tagflow-bench PRIVATE overhead/${name}_entrant.cpp)
    target_compile_definitions(tagflow-bench PRIVATE TAGFLOW_BENCH_${capitals})
    target_link_libraries(tagflow-bench PRIVATE ${library})
  else()
    message(STATUS "tagflow-bench has no peer ${name}: it needs ${library}")
  endif()
endfunction()

find_package(TBB QUIET)
find_package(OpenMP QUIET)
find_package(Taskflow 4 QUIET)
tagflow_add_peer(tbb TBB::tbb)
tagflow_add_peer(openmp OpenMP::OpenMP_CXX)
tagflow_add_peer(taskflow Taskflow::Taskflow)
if(TARGET OpenMP::OpenMP_CXX)
  target_sources(tagflow-bench PRIVATE fields/openmp_blur.cpp)
endif()

# Programs of their own, so that their memory and their start owe nothing to Tagflow's libraries.
tagflow_find_opencv(OpenCV::peer core features2d imgproc)
if(NOT TARGET OpenCV::peer)
  message(STATUS "tagflow-bench has no peer for sift and vision: it needs OpenCV's features2d")
  return()
endif()
foreach(subject sift vision)
  tagflow_add_program(bench-opencv-${subject} ${subject}/opencv_peer.cpp)
  target_include_directories(bench-opencv-${subject} PRIVATE ..)
  target_link_libraries(bench-opencv-${subject} PRIVATE OpenCV::peer Threads::Threads)
  add_dependencies(tagflow-bench bench-opencv-${subject})
endforeach()
