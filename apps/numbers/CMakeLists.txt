# Reads and writes numbers as raw floats, text, sound or pictures, for tagflow-dsp and tagflow-flow.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(TAGFLOW_SNDFILE QUIET IMPORTED_TARGET sndfile>=1.1)
endif()
if(NOT TARGET tagflow_file_flags OR NOT TARGET PkgConfig::TAGFLOW_SNDFILE)
  tagflow_skip("the files of numbers" "tagflow::media, CLI11 and libsndfile")
  return()
endif()

add_library(
  tagflow_numbers STATIC
  byte_input.cpp
  kinds.cpp
  pictures.cpp
  planes.cpp
  sinks.cpp
  sound_decoder.cpp
  sound_opening.cpp
  sound_reader.cpp
  sound_writer.cpp
  source.cpp
  text.cpp)
tagflow_set_compile_options(tagflow_numbers)
target_link_libraries(tagflow_numbers PUBLIC tagflow_file_flags PkgConfig::TAGFLOW_SNDFILE
                      PRIVATE fmt::fmt)
