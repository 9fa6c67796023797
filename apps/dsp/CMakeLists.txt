find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(TAGFLOW_SNDFILE QUIET IMPORTED_TARGET sndfile>=1.1)
endif()
if(NOT TARGET tagflow_file_flags OR NOT TARGET tagflow_dsp_graphs
   OR NOT TARGET PkgConfig::TAGFLOW_SNDFILE)
  tagflow_skip(tagflow-dsp "tagflow::media, CLI11 and libsndfile")
  return()
endif()

# The readers and writers, which tagflow-flow shares.
add_library(
  tagflow_dsp_files STATIC
  files/byte_input.cpp
  files/kinds.cpp
  files/pictures.cpp
  files/planes.cpp
  files/sinks.cpp
  files/sound_decoder.cpp
  files/sound_opening.cpp
  files/sound_reader.cpp
  files/sound_writer.cpp
  files/source.cpp
  files/text.cpp)
tagflow_set_compile_options(tagflow_dsp_files)
target_link_libraries(tagflow_dsp_files PUBLIC tagflow_file_flags PkgConfig::TAGFLOW_SNDFILE
                      PRIVATE fmt::fmt)

tagflow_add_app(tagflow-dsp arguments.cpp commands.cpp main.cpp plane_run.cpp signal_run.cpp)
target_link_libraries(tagflow-dsp PRIVATE tagflow_dsp_files tagflow_dsp_graphs fmt::fmt)
