find_package(doctest REQUIRED)

set(TAGFLOW_TEST_DATA "${PROJECT_SOURCE_DIR}/../shared/data"
    CACHE PATH "The folder of public videos and pictures; tests that need it skip without it")

# Tests ask for more ranks than a small machine has cores, and may run as root in a container.
# Choosing ob1 saves each launch a fifth of a second of looking for fast networks.
set(TAGFLOW_MPIRUN ${MPIEXEC_EXECUTABLE})
set(TAGFLOW_TEST_ENVIRONMENT
    OMPI_ALLOW_RUN_AS_ROOT=1
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_pml=ob1)

# The tests' own code is run once and compiled often. The libraries keep their optimisation.
add_compile_options($<$<CONFIG:Release>:-O1>)

add_library(tagflow_test_main STATIC support/main.cpp)
tagflow_set_compile_options(tagflow_test_main)
target_include_directories(tagflow_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tagflow_test_main PUBLIC doctest::doctest)

# tagflow_add_test(<name> [ENVIRONMENT ...] COMMAND ...) has CTest run a command, which may use MPI.
function(tagflow_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "ENVIRONMENT;COMMAND")
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
  set_property(TEST ${name} PROPERTY ENVIRONMENT ${TAGFLOW_TEST_ENVIRONMENT} ${test_ENVIRONMENT})
endfunction()

# tagflow_add_suite(<name> SOURCES ... LIBRARIES ...) builds test-<name> and has CTest run it.
function(tagflow_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 suite "" "" "SOURCES;LIBRARIES")
  tagflow_add_program(test-${name} ${suite_SOURCES})
  target_link_libraries(test-${name} PRIVATE tagflow_test_main ${suite_LIBRARIES})
  tagflow_add_test(${name} COMMAND test-${name} "--test-suite-exclude=public data,slow")
endfunction()

# Runs the cases of the suite <name> that need public files, as the test <name>-public-data.
# Without the folder no case runs, and CTest shows the test as skipped.
function(tagflow_add_public_data_test name)
  tagflow_add_test(${name}-public-data ENVIRONMENT "TAGFLOW_TEST_DATA=${TAGFLOW_TEST_DATA}"
                   COMMAND test-${name} "--test-suite=public data")
  set_tests_properties(${name}-public-data PROPERTIES SKIP_REGULAR_EXPRESSION "test cases: +0 ")
endfunction()

add_subdirectory(layers)
add_subdirectory(graph)
add_subdirectory(interpreter)
add_subdirectory(conformance)
add_subdirectory(simulator)
add_subdirectory(fields)
add_subdirectory(filters)
add_subdirectory(opencl)
add_subdirectory(trace)
add_subdirectory(allocation)
add_subdirectory(misuse)
add_subdirectory(examples)
add_subdirectory(compiler)
add_subdirectory(kernel_language)
add_subdirectory(media)
add_subdirectory(mjpeg)
add_subdirectory(sift)
add_subdirectory(vision)
add_subdirectory(dsp)
add_subdirectory(flow)
add_subdirectory(programs)
add_subdirectory(viewer)
add_subdirectory(manual)
add_subdirectory(package)
