# tagflow_add_kernel_program(<target> <program.p2g> [<source>...]) declares an executable that is
# compiled from a program in the kernel language, and from any further sources.
function(tagflow_add_kernel_program target program)
  if(NOT TARGET tagflow::kernel_language)
    message(FATAL_ERROR "Cannot build ${target}: Tagflow was built without CLI11, and so without "
                        "its kernel language")
  endif()
  cmake_path(ABSOLUTE_PATH program NORMALIZE)
  cmake_path(GET program PARENT_PATH folder)
  set(translation ${CMAKE_CURRENT_BINARY_DIR}/${target}.p2g.cpp)
  add_custom_command(
    OUTPUT ${translation}
    COMMAND tagflow::command compile ${program} -o ${translation}
    DEPENDS ${program} tagflow::command
    VERBATIM)
  add_executable(${target} ${translation} ${ARGN})
  # So that `#include "name.hpp"` finds what lies beside the program.
  target_compile_options(${target} PRIVATE -iquote${folder})
  target_link_libraries(${target} PRIVATE tagflow::kernel_language)
endfunction()
