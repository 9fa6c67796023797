# The filter graphs, which tagflow-dsp, its tests and its benchmark share.
add_library(
  tagflow_dsp_graphs STATIC
  audio_beam.cpp
  basic_filters.cpp
  dct.cpp
  fft.cpp
  filter_bank.cpp
  fm_radio.cpp
  predictor.cpp
  rgb_to_yuv.cpp
  sizes.cpp)
tagflow_set_compile_options(tagflow_dsp_graphs)
target_include_directories(tagflow_dsp_graphs PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/../..)
target_link_libraries(tagflow_dsp_graphs PUBLIC tagflow::tagflow)
