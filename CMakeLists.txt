cmake_minimum_required(VERSION 3.25)
project(
  tagflow
  VERSION 0.1.0
  DESCRIPTION "A tagged-token macro-dataflow interpreter"
  LANGUAGES CXX)

option(TAGFLOW_WARNINGS_AS_ERRORS "Fail the build on any compiler warning" OFF)
option(TAGFLOW_UNITY_BUILD "Compile the sources of a folder several at a time" ON)
option(TAGFLOW_REQUIRE_ALL "Fail, instead of skipping a part whose dependencies are missing" OFF)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  include(GNUInstallDirs)
  set(TAGFLOW_INSTALL_CMAKEDIR ${CMAKE_INSTALL_LIBDIR}/cmake/tagflow)
else()
  # Inside another project, build only what it links, and add nothing to what it installs.
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

include(tools/cmake/dependencies.cmake)
include(tools/cmake/kernel_program.cmake)
include(tools/cmake/opencv.cmake)
include(tools/cmake/targets.cmake)
include(tools/cmake/unity.cmake)

add_subdirectory(graph)
add_subdirectory(interpreter)
add_subdirectory(skeletons)
add_subdirectory(skeletons/opencl)
add_subdirectory(apps)
# Another project builds these only if it has a program in the kernel language.
add_subdirectory(tools/system)
add_subdirectory(tools/trace)
add_subdirectory(tools/predict)
add_subdirectory(tools/compiler)
add_subdirectory(tools/command)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(tools/bench)
  add_subdirectory(tools/cmake/package)
  if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
