if(NOT TARGET tagflow_flags)
  tagflow_skip(tagflow::kernel_language CLI11)
  return()
endif()

# What a program from `tagflow compile` links. It holds the command line's objects itself, so that
# its users need no CLI11.
tagflow_add_library(
  kernel_language
  src/arithmetic.cpp
  src/channels.cpp
  src/input_stream.cpp
  src/program.cpp
  src/timer.cpp
  $<TARGET_OBJECTS:tagflow_flags>)
target_link_libraries(tagflow_kernel_language PUBLIC tagflow::tagflow
                      PRIVATE fmt::fmt $<BUILD_INTERFACE:tagflow_flags>)
