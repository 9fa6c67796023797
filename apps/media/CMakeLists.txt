find_package(fmt REQUIRED)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(FFMPEG QUIET IMPORTED_TARGET libavformat>=59.27 libavcodec libavutil libswscale)
endif()
if(NOT FFMPEG_FOUND)
  message(STATUS "Skipping tagflow::media: it needs pkg-config, and libavformat, libavcodec and "
                 "libswscale of FFmpeg 5.1 or later")
  return()
endif()

tagflow_add_library(
  media
  src/ffmpeg/format_mapping.cpp
  src/ffmpeg/log_capture.cpp
  src/ffmpeg/pixel_converter.cpp
  src/file_descriptor.cpp
  src/frame.cpp
  src/reading/decoding_source.cpp
  src/reading/demuxer.cpp
  src/reading/input_file.cpp
  src/reading/video_reader.cpp
  src/reading/y4m_source.cpp
  src/writing/container.cpp
  src/writing/encoder.cpp
  src/writing/muxer.cpp
  src/writing/output_file.cpp
  src/writing/video_writer.cpp)
target_include_directories(tagflow_media PRIVATE src)
target_link_libraries(tagflow_media PUBLIC tagflow::graph PRIVATE PkgConfig::FFMPEG fmt::fmt)
