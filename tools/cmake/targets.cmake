# How every library and program of the project is declared.

# Applies the project's language level and warnings to one of its own targets.
function(tagflow_set_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(
    ${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wold-style-cast
                      -Wnon-virtual-dtor -Woverloaded-virtual)
  # From fmt 12.2 on, <fmt/core.h> has fmt::format only with this. In fmt 9 it is the faster header.
  target_compile_definitions(${target} PRIVATE FMT_DEPRECATED_HEAVY_CORE)
  set_target_properties(
    ${target} PROPERTIES CXX_EXTENSIONS OFF COMPILE_WARNING_AS_ERROR ${TAGFLOW_WARNINGS_AS_ERRORS})
  tagflow_build_in_units(${target})
endfunction()

# Declares tagflow::<name>, an installed library of the given sources, if it has any, and the public
# headers in ./include. Each library is exported on its own, so that tagflow-config.cmake can leave
# out one whose dependencies a user lacks.
function(tagflow_add_library name)
  set(target tagflow_${name})
  if(ARGN)
    set(scope PUBLIC)
    add_library(${target} STATIC ${ARGN})
    tagflow_set_compile_options(${target})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    # Without this, position-independent code inlines no function that has external linkage.
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  else()
    set(scope INTERFACE)
    add_library(${target} INTERFACE)
  endif()
  add_library(tagflow::${name} ALIAS ${target})
  target_include_directories(
    ${target} ${scope} $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

  if(PROJECT_IS_TOP_LEVEL)
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS ${target} EXPORT ${name}-targets
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${name}-targets NAMESPACE tagflow:: DESTINATION ${TAGFLOW_INSTALL_CMAKEDIR})
    install(DIRECTORY include/ TYPE INCLUDE)
  endif()
endfunction()

# Declares a program that is built but not installed.
function(tagflow_add_program name)
  add_executable(${name} ${ARGN})
  tagflow_set_compile_options(${name})
endfunction()

# Declares a program that is installed.
function(tagflow_add_app name)
  tagflow_add_program(${name} ${ARGN})
  # Once installed, it must still load the MPI that it was linked to, wherever that lies.
  set_target_properties(${name} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${name} EXPORT ${name}-targets)
endfunction()

# Reports that <part> is left out for lack of <needs>. The caller then returns.
function(tagflow_skip part needs)
  if(TAGFLOW_REQUIRE_ALL)
    message(SEND_ERROR "Cannot build ${part}: it needs ${needs}")
  else()
    message(STATUS "Skipping ${part}: it needs ${needs}")
  endif()
endfunction()
