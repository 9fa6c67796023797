# How every library and program of the project is declared.

# Applies the project's language level and warnings to one of its own targets.
function(tagflow_set_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(
    ${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wold-style-cast
                      -Wnon-virtual-dtor -Woverloaded-virtual)
  set_target_properties(
    ${target} PROPERTIES CXX_EXTENSIONS OFF COMPILE_WARNING_AS_ERROR ${TAGFLOW_WARNINGS_AS_ERRORS})
endfunction()

# Declares tagflow::<name>, an installed library of the given sources, if it has any, and the public
# headers in ./include.
function(tagflow_add_library name)
  set(target tagflow_${name})
  if(ARGN)
    set(scope PUBLIC)
    add_library(${target} STATIC ${ARGN})
    tagflow_set_compile_options(${target})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  else()
    set(scope INTERFACE)
    add_library(${target} INTERFACE)
  endif()
  add_library(tagflow::${name} ALIAS ${target})
  target_include_directories(
    ${target} ${scope} $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                       $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
endfunction()

# Declares a program that is built but not installed.
function(tagflow_add_program name)
  add_executable(${name} ${ARGN})
  tagflow_set_compile_options(${name})
endfunction()
