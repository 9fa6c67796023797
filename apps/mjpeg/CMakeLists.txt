# libjpeg-turbo reads a thread-local several times a block, which in a shared library is a call.
# The system's static one must not win over that of an earlier prefix, whose headers are used.
find_library(JPEG_LIBRARY NAMES libjpeg.a jpeg NAMES_PER_DIR)
find_package(JPEG QUIET)
find_package(hwy QUIET)
if(NOT TARGET tagflow::media OR NOT TARGET tagflow_flags OR NOT JPEG_FOUND OR NOT hwy_FOUND)
  tagflow_skip(tagflow-mjpeg "tagflow::media, CLI11, libjpeg-turbo and Highway")
  return()
endif()

# The sequential functions, which the program, its tests and its benchmark share.
add_library(
  tagflow_mjpeg_kernels STATIC
  band_reader.cpp
  blocks/blocks.cpp
  coefficient_feed.cpp
  compressor.cpp
  flat_quantiser.cpp
  jpeg_encoder.cpp
  jpeg_geometry.cpp
  jpeg_parameters.cpp
  libjpeg_context.cpp
  pattern.cpp
  range_expansion.cpp
  strips.cpp)
# Highway has these include themselves, once for each instruction set.
set_source_files_properties(flat_quantiser.cpp range_expansion.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
tagflow_set_compile_options(tagflow_mjpeg_kernels)
target_include_directories(tagflow_mjpeg_kernels PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
# The static libjpeg must come before the shared one, which tagflow::media brings.
target_link_libraries(tagflow_mjpeg_kernels PRIVATE JPEG::JPEG hwy::hwy fmt::fmt
                      PUBLIC tagflow::media)

tagflow_add_app(tagflow-mjpeg arguments.cpp main.cpp summary.cpp)
target_link_libraries(tagflow-mjpeg PRIVATE tagflow_mjpeg_kernels tagflow_file_flags fmt::fmt)

if(PROJECT_IS_TOP_LEVEL)
  tagflow_add_kernel_program(mjpeg-blocks blocks/mjpeg_blocks.p2g)
  tagflow_set_compile_options(mjpeg-blocks)
  target_link_libraries(mjpeg-blocks PRIVATE tagflow_mjpeg_kernels)
endif()
