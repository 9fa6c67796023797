# Each page of the manual is a test, which must use all its blocks. See docs/CONTRIBUTING.md.
find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
foreach(needed Python3::Interpreter tagflow-bench tagflow-dsp tagflow-flow test-sift)
  if(NOT TARGET ${needed})
    tagflow_skip("the tests of the manual" ${needed})
    return()
  endif()
endforeach()

option(TAGFLOW_TEST_BY_HAND "Enable the tests labelled by-hand, which take hours" OFF)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set(blocks ${CMAKE_CURRENT_BINARY_DIR}/blocks)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages} blocks.py extract.py)
execute_process(COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/extract.py ${blocks}
                        ${pages} OUTPUT_VARIABLE programs COMMAND_ERROR_IS_FATAL ANY)

add_compile_options(-O0)

foreach(source IN LISTS programs)
  cmake_path(GET source STEM name)
  tagflow_add_program(manual-${name} ${source})
  target_link_libraries(manual-${name} PRIVATE tagflow::tagflow tagflow::media tagflow::opencl)
endforeach()

tagflow_add_program(test-manual fragments/front_ends.cpp fragments/streams.cpp)
target_include_directories(test-manual PRIVATE ${blocks})
target_link_libraries(test-manual PRIVATE tagflow_test_main tagflow::tagflow)

tagflow_add_program(test-mishaps mishaps.cpp)
target_link_libraries(test-mishaps PRIVATE tagflow::tagflow)

# tagflow_add_page_test(<test> <page> [<flag>...]) gives the page this build's compiler and mpirun.
function(tagflow_add_page_test test page)
  cmake_path(GET TAGFLOW_MPIRUN PARENT_PATH mpi_programs)
  tagflow_add_test(
    ${test}
    ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER}" "CXXFLAGS=${CMAKE_CXX_FLAGS}"
                "TAGFLOW_TEST_DATA=${TAGFLOW_TEST_DATA}"
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/check_page.py ${page}
            ${PROJECT_BINARY_DIR} ${ARGN})
  set_tests_properties(${test} PROPERTIES ENVIRONMENT_MODIFICATION
                                          "PATH=path_list_prepend:${mpi_programs}")
endfunction()

set(shortened building performance readme sift)
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  string(TOLOWER ${name} name)
  tagflow_add_page_test(manual-${name} ${page})
  if(name IN_LIST shortened)
    tagflow_add_page_test(manual-${name}-in-full ${page} --in-full)
    set_tests_properties(manual-${name}-in-full PROPERTIES LABELS by-hand RUN_SERIAL ON
                                                           TIMEOUT 14400)
    if(NOT TAGFLOW_TEST_BY_HAND)
      set_tests_properties(manual-${name}-in-full PROPERTIES DISABLED ON)
    endif()
  endif()
endforeach()
