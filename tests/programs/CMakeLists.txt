# These start whole programs, as a user would, alone and under mpirun.
if(NOT TARGET tagflow-mjpeg)
  return()
endif()

tagflow_add_program(test-subject subject.cpp)
target_link_libraries(test-subject PRIVATE tagflow::tagflow)

tagflow_add_suite(
  programs
  SOURCES mjpeg_failure_test.cpp mjpeg_output_test.cpp run_main_test.cpp
  LIBRARIES tagflow::media fmt::fmt)
add_dependencies(test-programs test-subject tagflow-mjpeg tagflow-bench)
target_compile_definitions(test-programs PRIVATE TAGFLOW_MPIRUN="${TAGFLOW_MPIRUN}"
                                                 TAGFLOW_PROGRAMS="$<TARGET_FILE_DIR:tagflow-mjpeg>")
tagflow_add_public_data_test(programs)
