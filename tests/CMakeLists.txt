find_package(doctest REQUIRED)

set(TAGFLOW_TEST_DATA "${PROJECT_SOURCE_DIR}/../shared/data"
    CACHE PATH "The folder of public videos and pictures; tests that need it skip without it")

add_library(tagflow_test_main STATIC support/main.cpp)
tagflow_set_compile_options(tagflow_test_main)
target_include_directories(tagflow_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tagflow_test_main PUBLIC doctest::doctest)

# tagflow_add_suite(<name> SOURCES ... LIBRARIES ...) builds test-<name> and has CTest run it.
function(tagflow_add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 suite "" "" "SOURCES;LIBRARIES")
  tagflow_add_program(test-${name} ${suite_SOURCES})
  target_link_libraries(test-${name} PRIVATE tagflow_test_main ${suite_LIBRARIES})
  add_test(NAME ${name} COMMAND test-${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endfunction()

add_subdirectory(graph)
