# These run programs in the kernel language, and the commands that build them, as a user would.
if(NOT TARGET tagflow::kernel_language)
  tagflow_skip("the tests of the kernel language" tagflow::kernel_language)
  return()
endif()

foreach(program faults spellings)
  tagflow_add_kernel_program(test-${program} ${program}.p2g)
  tagflow_set_compile_options(test-${program})
endforeach()

tagflow_add_suite(
  kernel-language
  SOURCES command_test.cpp example_test.cpp fault_test.cpp file_test.cpp flag_test.cpp
          support_test.cpp
  LIBRARIES tagflow::kernel_language fmt::fmt)
add_dependencies(test-kernel-language example-kernels tagflow-command test-faults test-spellings)
target_compile_definitions(
  test-kernel-language
  PRIVATE TAGFLOW_CHECKOUT="${PROJECT_SOURCE_DIR}" TAGFLOW_MPIRUN="${TAGFLOW_MPIRUN}"
          TAGFLOW_PROGRAMS="$<TARGET_FILE_DIR:tagflow-command>")
