# These start whole programs, as a user would, alone and under mpirun.
if(NOT TARGET tagflow-bench)
  tagflow_skip("the tests of whole programs" tagflow-bench)
  return()
endif()

foreach(program hoarder long_job planted subject)
  tagflow_add_program(test-${program} ${program}.cpp)
  target_link_libraries(test-${program} PRIVATE tagflow::tagflow)
endforeach()

tagflow_add_suite(
  programs
  SOURCES bench_test.cpp live_test.cpp media_resume_test.cpp memory_test.cpp mjpeg_blocks_test.cpp
          mjpeg_failure_test.cpp mjpeg_output_test.cpp run_main_test.cpp sift_failure_test.cpp
          sift_output_test.cpp trace_test.cpp vision_test.cpp
  LIBRARIES tagflow::media fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(test-programs test-hoarder test-planted test-subject tagflow-bench tagflow-command
                 tagflow-mjpeg tagflow-sift tagflow-vision)
if(TARGET tagflow-dsp)
  target_sources(test-programs PRIVATE dsp_checkpoint_test.cpp dsp_failure_test.cpp
                                       dsp_output_test.cpp dsp_picture_test.cpp dsp_sound_test.cpp)
  add_dependencies(test-programs tagflow-dsp)
endif()
if(TARGET tagflow-flow)
  set_source_files_properties(bench_test.cpp PROPERTIES COMPILE_DEFINITIONS TAGFLOW_BENCH_FLOW)
  target_sources(test-programs PRIVATE flow_failure_test.cpp flow_output_test.cpp flow_run_test.cpp)
  set_source_files_properties(
    flow_run_test.cpp
    PROPERTIES COMPILE_DEFINITIONS TAGFLOW_FLOW_EXAMPLES="${PROJECT_SOURCE_DIR}/apps/examples/flow")
  add_dependencies(test-programs tagflow-flow)
endif()

tagflow_add_suite(
  long-jobs
  SOURCES checkpoint_test.cpp inspection_test.cpp kill_test.cpp stored_checkpoint_test.cpp
  LIBRARIES fmt::fmt)
add_dependencies(test-long-jobs example-amplify example-detect example-life example-words
                 tagflow-mjpeg tagflow-vision test-long_job test-subject)
target_compile_definitions(test-long-jobs
                           PRIVATE TAGFLOW_STORED="${PROJECT_SOURCE_DIR}/tests/stored")
if(TARGET tagflow-dsp)
  target_compile_definitions(test-long-jobs PRIVATE TAGFLOW_HAS_DSP)
  add_dependencies(test-long-jobs tagflow-dsp)
endif()

set(programs $<TARGET_FILE_DIR:tagflow-mjpeg>)
foreach(suite programs long-jobs)
  target_compile_definitions(test-${suite} PRIVATE TAGFLOW_MPIRUN="${TAGFLOW_MPIRUN}"
                                                   TAGFLOW_PROGRAMS="${programs}")
endforeach()
tagflow_add_public_data_test(programs)

# These need 12 GB of memory.
tagflow_add_test(programs-large-values COMMAND test-programs --test-suite=slow)
set_tests_properties(programs-large-values PROPERTIES LABELS slow)

tagflow_add_test(three-hosts COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/hosts_test.sh ${TAGFLOW_MPIRUN}
                                     ${programs})
set_tests_properties(three-hosts PROPERTIES SKIP_RETURN_CODE 77)
