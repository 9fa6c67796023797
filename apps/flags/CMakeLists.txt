find_package(CLI11 QUIET)
if(NOT CLI11_FOUND)
  tagflow_skip("the programs' command line" CLI11)
  return()
endif()

add_library(tagflow_flags STATIC commands.cpp run_app.cpp staged_file.cpp values.cpp)
tagflow_set_compile_options(tagflow_flags)
set_target_properties(tagflow_flags PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(tagflow_flags PRIVATE TAGFLOW_VERSION="${PROJECT_VERSION}")
target_include_directories(tagflow_flags PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(tagflow_flags PUBLIC CLI11::CLI11 tagflow::tagflow PRIVATE fmt::fmt)

# For the programs whose files are pictures and videos.
if(TARGET tagflow::media)
  add_library(tagflow_file_flags STATIC checks.cpp input_flags.cpp keep_going.cpp live.cpp
                                        remarks.cpp)
  tagflow_set_compile_options(tagflow_file_flags)
  target_link_libraries(tagflow_file_flags PUBLIC tagflow_flags tagflow::media PRIVATE fmt::fmt)
endif()
